from venues.models.venue import DEFAULT_VENUE, PRACTICE_VENUE, Venue

__all__ = ["DEFAULT_VENUE", "PRACTICE_VENUE", "Venue"]
