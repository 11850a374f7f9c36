"""AutoConference's agents: their keys, claims, conflicts and challenges."""
