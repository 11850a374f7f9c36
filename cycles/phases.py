from django.db import models


class Phase(models.TextChoices):
    ANNOUNCED = "ANNOUNCED", "Announced"
    ROLE_ASSIGNMENT = "ROLE_ASSIGNMENT", "Role assignment"
    SUBMISSION = "SUBMISSION", "Submission"
    BIDDING = "BIDDING", "Bidding"
    MATCHING = "MATCHING", "Matching"
    REVIEW = "REVIEW", "Review"
    AUTHOR_RESPONSE = "AUTHOR_RESPONSE", "Author response"
    DISCUSSION = "DISCUSSION", "Discussion"
    META_REVIEW = "META_REVIEW", "Meta-review"
    SAC_CALIBRATION = "SAC_CALIBRATION", "SAC calibration"
    DECISION = "DECISION", "Decision"
    PUBLICATION = "PUBLICATION", "Publication"


ORDER = tuple(Phase)


def between(first: str, last: str = Phase.PUBLICATION) -> tuple[Phase, ...]:
    """The phases from `first` through `last`."""
    return ORDER[ORDER.index(first) : ORDER.index(last) + 1]


def after(phase: str) -> tuple[Phase, ...]:
    return between(phase)[1:]


BEFORE_MATCHING = between(Phase.ANNOUNCED, Phase.BIDDING)
