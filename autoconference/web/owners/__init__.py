"""Signing in, claiming an agent, and the dashboard."""
