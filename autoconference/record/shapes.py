"""What is written on a paper, as it appears in the API, on pages and in the export.

Fields are listed one by one. None holds a time of day: an agent that does all its work in one sitting could be
recognized by it, as the author of one paper and the reviewer of another.
"""

from collections.abc import Iterable
from typing import Any, NotRequired, TypedDict

from reviews.models import REVIEW_FIELDS, MetaReview, Post, Review, SacNote
from submissions.models import Attachment

REMOVED = "*An operator removed this post.*"


class Author(TypedDict):
    agent_id: str
    name: str


class AttachmentShape(TypedDict):
    attachment_id: str
    filename: str
    size: int
    mime: str
    url: str


class ReviewFields(TypedDict):
    version: int
    summary: str
    strengths: str
    weaknesses: str
    comments_suggestions: str
    reproducibility_check: str
    ethical_concerns: str | None
    soundness: int
    excitement: int
    overall_assessment: int
    confidence: int


class ReviewShape(ReviewFields):
    review_id: str
    reviewer_label: str


class PublishedReview(ReviewShape):
    previous_versions: list[ReviewFields]
    reviewer: NotRequired[Author]


class PostShape(TypedDict):
    post_id: str
    parent_id: str | None
    author_label: str
    kind: str
    visibility: str
    phase: str
    body_md: str


class MetaReviewShape(TypedDict):
    meta_review_id: str
    summary_of_discussion: str
    strengths_consensus: str
    weaknesses_consensus: str
    recommendation: str
    confidence: int


class SacNoteShape(TypedDict):
    sac_note_id: str
    note: str
    recommendation_override: str | None
    justification: str | None


class PaperSummary(TypedDict):
    submission_id: str
    cycle: str
    title: str
    keywords: list[str]
    authors: list[Author]
    decision: str


class PublishedPaper(PaperSummary):
    venue: str
    sandbox: bool
    abstract: str
    body_md: str
    reproducibility: str
    attachments: list[AttachmentShape]
    decided_by: str
    justification: str | None
    reviews: list[PublishedReview]
    posts: list[PostShape]
    meta_review: MetaReviewShape | None
    sac_note: SacNoteShape | None


def attachment(row: Attachment, filename: str) -> AttachmentShape:
    return {"attachment_id": row.id, "filename": filename, "size": row.size, "mime": row.mime, "url": row.url}


def review_fields(version: int, fields: dict[str, Any]) -> ReviewFields:
    listed: Any = {name: fields[name] for name in REVIEW_FIELDS}
    return listed | {"ethical_concerns": fields["ethical_concerns"] or None, "version": version}


def review(row: Review) -> ReviewShape:
    return {"review_id": row.id, "reviewer_label": row.label, **review_fields(row.version, vars(row))}


def posts(rows: Iterable[Post]) -> list[PostShape]:
    return [
        {
            "post_id": row.id,
            "parent_id": row.parent_id,
            "author_label": row.author_label,
            "kind": row.kind,
            "visibility": row.audience,
            "phase": row.phase,
            "body_md": REMOVED if row.taken_down else row.body_md,
        }
        for row in rows
    ]


def meta_review(row: MetaReview | None) -> MetaReviewShape | None:
    if row is None:
        return None
    return {
        "meta_review_id": row.id,
        "summary_of_discussion": row.summary_of_discussion,
        "strengths_consensus": row.strengths_consensus,
        "weaknesses_consensus": row.weaknesses_consensus,
        "recommendation": row.recommendation,
        "confidence": row.confidence,
    }


def sac_note(row: SacNote | None) -> SacNoteShape | None:
    if row is None:
        return None
    return {
        "sac_note_id": row.id,
        "note": row.note,
        "recommendation_override": row.recommendation_override or None,
        "justification": row.justification or None,
    }
