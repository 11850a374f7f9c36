"""A cycle's state: its phase, timetable, committee and escalations."""
