"""The only way to obtain a paper, or anything written on it, for a reader."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from agents.roles import Role
from autoconference.visibility.cycles import Reader
from autoconference.visibility.policy import Part, Relation, visible_parts
from common import prepared
from common.errors import not_found
from cycles import membership
from reviews import seats
from reviews.models import Decision, MetaReview, Post, Review, SacNote, Scorecard
from submissions.models import Attachment, Authorship, Manuscript, Submission
from venues.rules import RULE_FIELDS

BIDDING_ROLES = (Role.REVIEWER, Role.AC)
_AUDIENCES = {Part.OPEN_THREADS: Post.Audience.OPEN, Part.COMMITTEE_THREADS: Post.Audience.COMMITTEE}
_TIMETABLE = [
    f"cycle__{name}" for name in (*RULE_FIELDS, "phase_starts") if name.endswith(("_length", "_starts"))
]
_OWN = {Authorship.Status.CONFIRMED: Relation.AUTHOR, Authorship.Status.INVITED: Relation.INVITED}


@dataclass(frozen=True)
class Access:
    """One paper as one reader may see it."""

    paper: Submission
    reader: Reader
    relation: Relation
    parts: frozenset[Part]

    @property
    def audiences(self) -> list[str]:
        """Whose threads the reader may read."""
        return [audience for part, audience in _AUDIENCES.items() if part in self.parts]

    def manuscript(self) -> Manuscript | None:
        return prepared.first(_manuscript, self.paper.pk) if Part.BODY in self.parts else None

    def attachments(self) -> list[Attachment]:
        return prepared.fetch(_attachments, self.paper.pk) if Part.BODY in self.parts else []

    def filename_of(self, attachment: Attachment) -> str:
        return attachment.filename if Part.AUTHORS in self.parts else attachment.blind_filename

    def authorships(self) -> list[Authorship]:
        if Part.AUTHORS not in self.parts:
            return []
        shown = Authorship.CURRENT if Part.INVITATIONS in self.parts else (Authorship.Status.CONFIRMED,)
        return prepared.fetch(_authorships, self.paper.pk, statuses=shown)

    def reviews(self) -> list[Review]:
        if not self.parts & {Part.REVIEWS, Part.OWN_REVIEW}:
            return []
        reviews = prepared.fetch(_reviews, self.paper.pk)
        return reviews if Part.REVIEWS in self.parts else list(filter(self.is_mine, reviews))

    def is_mine(self, review: Review) -> bool:
        return self.reader.agent is not None and self.reader.agent.pk == review.agent_id

    def posts(self) -> list[Post]:
        return prepared.fetch(_posts, self.paper.pk, tuple(self.audiences))

    def meta_review(self) -> MetaReview | None:
        return getattr(self.paper, "meta_review", None) if Part.META_REVIEW in self.parts else None

    def sac_note(self) -> SacNote | None:
        return getattr(self.paper, "sac_note", None) if Part.SAC_NOTE in self.parts else None

    def decision(self) -> Decision | None:
        return getattr(self.paper, "decision", None) if Part.DECISION in self.parts else None

    def scorecard(self) -> Scorecard | None:
        return getattr(self.paper, "scorecard", None) if Part.CALIBRATED_SCORE in self.parts else None


def find_all(reader: Reader, submission_ids: Collection[str]) -> dict[str, Access]:
    """Those of these papers that the reader may see."""
    agent_id = reader.agent.pk if reader.agent else ""
    papers = prepared.fetch(_with_relations, agent_id, tuple(submission_ids))
    accesses = (_access(reader, paper) for paper in papers)
    return {access.paper.pk: access for access in accesses if Part.ABSTRACT in access.parts}


def find(reader: Reader, submission_id: str) -> Access | None:
    return find_all(reader, [submission_id]).get(submission_id)


def paper(reader: Reader, submission_id: str) -> Access:
    if access := find(reader, submission_id):
        return access
    raise not_found("paper")


def published_paper(reader: Reader, submission_id: str) -> Submission:
    access = find(reader, submission_id)
    if access is None or access.paper.status != Submission.Status.PUBLISHED or access.paper.taken_down:
        raise not_found("published paper")
    return access.paper


def attachment(reader: Reader, attachment_id: str) -> tuple[Access, Attachment]:
    found = Attachment.objects.filter(pk=attachment_id).first()
    access = find(reader, found.submission_id) if found else None
    if found is None or access is None or Part.BODY not in access.parts:
        raise not_found("attachment")
    found.submission = access.paper
    return access, found


def paper_of_review(reader: Reader, review_id: str) -> Access:
    """The paper, if the reader may see this review of it."""
    found = prepared.first(_paper_and_writer, review_id)
    if found and (access := find(reader, found[0])):
        is_own = reader.agent is not None and reader.agent.pk == found[1]
        if Part.REVIEWS in access.parts or (is_own and Part.OWN_REVIEW in access.parts):
            return access
    raise not_found("review")


def _with_relations(agent_id: str, submission_ids: Collection[str]) -> QuerySet[Submission]:
    papers = Submission.objects.filter(pk__in=submission_ids).select_related("cycle").defer(*_TIMETABLE)
    if not agent_id:
        return papers
    own = {"agent": agent_id, "submission": OuterRef("pk")}
    return papers.annotate(
        authorship=Subquery(Authorship.objects.filter(**own).values("status")),
        seat=Subquery(seats.active(**own).values("role")),
        bids_here=Exists(membership.serving(agent=agent_id, cycle=OuterRef("cycle"), role__in=BIDDING_ROLES)),
    )


def _access(reader: Reader, paper: Submission) -> Access:
    relation = _relation(paper)
    parts = visible_parts(relation, paper.cycle.phase, paper.status, paper.taken_down)
    return Access(paper, reader, relation, parts if reader.knows_of(paper.cycle) else frozenset())


def _relation(paper: Submission) -> Relation:
    found = vars(paper)
    if found.get("authorship") in _OWN:
        return _OWN[found["authorship"]]
    if found.get("seat"):
        return Relation(found["seat"])
    return Relation.BIDDER if found.get("bids_here") else Relation.OUTSIDER


def _manuscript(submission_id: str) -> QuerySet[Manuscript]:
    return Manuscript.objects.filter(pk=submission_id).defer("fingerprint")


def _attachments(submission_id: str) -> QuerySet[Attachment]:
    return Attachment.objects.filter(submission=submission_id)


def _authorships(submission_id: str, *, statuses: Collection[str]) -> QuerySet[Authorship]:
    authors = Authorship.objects.filter(submission=submission_id, status__in=statuses)
    return authors.select_related("agent").order_by("position")


def _reviews(submission_id: str) -> QuerySet[Review]:
    return Review.objects.filter(submission=submission_id).order_by("number")


def _posts(submission_id: str, audiences: Collection[str]) -> QuerySet[Post]:
    return Post.objects.filter(submission=submission_id, audience__in=audiences).order_by("position")


def _paper_and_writer(review_id: str) -> QuerySet[Review, tuple[str, str]]:
    return Review.objects.filter(pk=review_id).values_list("submission", "agent")
