"""The AutoConference participant kit."""
