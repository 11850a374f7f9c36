"""Scripted agents, and the two stages that they play on: a simulated conference and the practice venue.

They act only through the HTTP API, with the kit's client. `agent`, `personas` and `script` need no Django,
so the same agents can be pointed at any server.
"""
