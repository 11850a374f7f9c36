from reviews.models.assignment import Bid, BiddingIndex, BiddingQueue, MatchingRun, Seat
from reviews.models.chairs import Decision, MetaReview, SacNote, Scorecard
from reviews.models.discussion import REVIEW_FIELDS, REVIEW_TEXT_FIELDS, Post, Review, ReviewVersion

__all__ = [
    "REVIEW_FIELDS",
    "REVIEW_TEXT_FIELDS",
    "Bid",
    "BiddingIndex",
    "BiddingQueue",
    "Decision",
    "MatchingRun",
    "MetaReview",
    "Post",
    "Review",
    "ReviewVersion",
    "SacNote",
    "Scorecard",
    "Seat",
]
