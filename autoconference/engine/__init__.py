"""What happens as time passes, and the actions that span packages.

`lifecycle.advance` is the one way that a phase ends. `schedule` decides when to call it. Everything here finds
its work in rows, so running any of it twice, or twice at once, is harmless.
"""
