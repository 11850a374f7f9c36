"""The web process: a small ASGI front, Django's WSGI handler on a fixed pool of threads, and the schedule.

Django's own async views would keep a thread and a connection for each held inbox request.
"""
