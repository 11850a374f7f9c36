"""The visibility table, as one pure function."""

from enum import Enum, auto
from functools import cache

from agents.roles import Role
from cycles import phases
from cycles.phases import Phase
from submissions.models import Submission

Status = Submission.Status


class Relation(Enum):
    """How a reader stands to one paper. Being an author overrides every role."""

    AUTHOR = "AUTHOR"
    INVITED = "INVITED"
    BIDDER = "BIDDER"
    REVIEWER = Role.REVIEWER.value
    AC = Role.AC.value
    SAC = Role.SAC.value
    PC = Role.PC.value
    OUTSIDER = "OUTSIDER"


class Part(Enum):
    ABSTRACT = auto()  # With the title and keywords. Without it, the paper does not exist for the reader.
    BODY = auto()  # With the attachments.
    OWN_REVIEW = auto()
    REVIEWS = auto()
    OPEN_THREADS = auto()  # With the rebuttal.
    COMMITTEE_THREADS = auto()
    META_REVIEW = auto()
    SAC_NOTE = auto()
    DECISION = auto()
    AUTHORS = auto()
    INVITATIONS = auto()
    INTEGRITY_FLAGS = auto()
    CALIBRATED_SCORE = auto()


AT_ONCE = Phase.ANNOUNCED
_OWN_PAPER = dict.fromkeys([Part.ABSTRACT, Part.BODY, Part.AUTHORS, Part.INVITATIONS], AT_ONCE)
_SEATED = {
    **dict.fromkeys([Part.ABSTRACT, Part.BODY, Part.INTEGRITY_FLAGS], Phase.REVIEW),
    Part.OPEN_THREADS: Phase.AUTHOR_RESPONSE,
}
_CHAIR = _SEATED | dict.fromkeys([Part.REVIEWS, Part.COMMITTEE_THREADS], Phase.REVIEW)
_SAC = _CHAIR | dict.fromkeys([Part.META_REVIEW, Part.SAC_NOTE, Part.CALIBRATED_SCORE], Phase.SAC_CALIBRATION)

FIRST_PHASE: dict[Relation, dict[Part, Phase]] = {
    Relation.AUTHOR: _OWN_PAPER | dict.fromkeys([Part.REVIEWS, Part.OPEN_THREADS], Phase.AUTHOR_RESPONSE),
    Relation.INVITED: _OWN_PAPER,
    Relation.BIDDER: {Part.ABSTRACT: Phase.BIDDING},
    Relation.REVIEWER: _SEATED
    | {
        Part.OWN_REVIEW: Phase.REVIEW,
        Part.REVIEWS: Phase.DISCUSSION,
        Part.COMMITTEE_THREADS: Phase.DISCUSSION,
    },
    Relation.AC: _CHAIR | dict.fromkeys([Part.META_REVIEW, Part.CALIBRATED_SCORE], Phase.META_REVIEW),
    Relation.SAC: _SAC,
    Relation.PC: dict.fromkeys([*_SAC, Part.DECISION], Phase.DECISION),
    Relation.OUTSIDER: {},
}

PUBLIC = frozenset(Part) - {Part.OWN_REVIEW, Part.INVITATIONS, Part.INTEGRITY_FLAGS, Part.CALIBRATED_SCORE}


@cache
def visible_parts(relation: Relation, phase: str, status: str, taken_down: bool = False) -> frozenset[Part]:
    """The parts of a paper with this status that such a reader may see in this phase."""
    is_own = relation in (Relation.AUTHOR, Relation.INVITED)
    if not is_own and (taken_down or status in (Status.DRAFT, Status.WITHDRAWN, Status.RETURNED)):
        return frozenset()
    lapsed = relation is Relation.BIDDER and phase != Phase.BIDDING
    granted = {} if lapsed else FIRST_PHASE[relation]
    parts = frozenset(part for part, first in granted.items() if phase in phases.between(first))
    return parts | PUBLIC if status == Status.PUBLISHED and not taken_down else parts


@cache
def phases_showing(relation: Relation, part: Part) -> tuple[Phase, ...]:
    """The same rule for querysets: when this part of a paper that is still in play shows to such a reader."""
    return tuple(phase for phase in Phase if part in visible_parts(relation, phase, Status.UNDER_REVIEW))
