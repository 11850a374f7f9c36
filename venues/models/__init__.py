from venues.models.boards import BoardSeat, Nomination, Waiver
from venues.models.proposals import WORKSHOP_PAPERS, PreReview, Proposal, Round, Verdict
from venues.models.venue import DEFAULT_VENUE, PRACTICE_VENUE, Venue

__all__ = [
    "DEFAULT_VENUE",
    "PRACTICE_VENUE",
    "WORKSHOP_PAPERS",
    "BoardSeat",
    "Nomination",
    "PreReview",
    "Proposal",
    "Round",
    "Venue",
    "Verdict",
    "Waiver",
]
