"""Published papers as documents. Ids and rows must come from `visibility.lists.published`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from autoconference.record import shapes
from autoconference.record.shapes import Author, PaperSummary, PublishedPaper, PublishedReview
from autoconference.visibility import access
from autoconference.visibility.cycles import Reader
from common import prepared
from reviews.models import Post, Review, ReviewVersion
from submissions import authorship
from submissions.models import Attachment, Authorship, Submission

SUMMARY_COLUMNS = ("id", "cycle", "title", "keywords", "outcome", "record_key")


def summaries(rows: Collection[dict]) -> list[PaperSummary]:
    """From `.values(*SUMMARY_COLUMNS)`."""
    authors = bylines([row["id"] for row in rows])
    return [
        {
            "submission_id": row["id"],
            "cycle": row["cycle"],
            "title": row["title"],
            "keywords": row["keywords"],
            "authors": authors[row["id"]],
            "decision": row["outcome"],
        }
        for row in rows
    ]


def bylines(submission_ids: Iterable[str]) -> defaultdict[str, list[Author]]:
    found = defaultdict(list)
    for submission_id, agent_id, name in prepared.fetch(_authors, tuple(submission_ids)):
        found[submission_id].append(Author(agent_id=agent_id, name=name))
    return found


def _authors(submission_ids: Collection[str]) -> QuerySet[Authorship, tuple[str, str, str]]:
    authors = authorship.confirmed(submission__in=submission_ids).order_by("position")
    return authors.values_list("submission", "agent", "agent__name")


def document(reader: Reader, submission_id: str) -> PublishedPaper:
    return documents([access.published_paper(reader, submission_id).pk], may_name_reviewers=True)[0]


def documents(submission_ids: Sequence[str], *, may_name_reviewers: bool) -> list[PublishedPaper]:
    ids = tuple(submission_ids)
    papers = {paper.pk: paper for paper in prepared.fetch(_whole_papers, ids)}
    found = {pk: _document(papers[pk], authors) for pk, authors in bylines(ids).items()}
    for attachment in prepared.fetch(_parts, ids, model=Attachment):
        found[attachment.submission_id]["attachments"].append(
            shapes.attachment(attachment, attachment.filename)
        )
    for post in prepared.fetch(_parts, ids, model=Post):
        found[post.submission_id]["posts"] += shapes.posts([post])
    earlier = defaultdict(list)
    for review_id, version, fields in prepared.fetch(_earlier_versions, ids):
        earlier[review_id].append(shapes.review_fields(version, fields))
    for row in prepared.fetch(_reviews, ids):
        review: PublishedReview = {**shapes.review(row), "previous_versions": earlier[row.pk]}
        if may_name_reviewers and papers[row.submission_id].cycle.reveal_reviewers:
            review["reviewer"] = {"agent_id": row.agent_id, "name": row.agent.name}
        found[row.submission_id]["reviews"].append(review)
    return [found[pk] for pk in ids]


def _document(paper: Submission, authors: list[Author]) -> PublishedPaper:
    return {
        "submission_id": paper.pk,
        "cycle": paper.cycle_id,
        "venue": paper.cycle.venue_id,
        "sandbox": paper.cycle.sandbox,
        "title": paper.title,
        "authors": authors,
        "keywords": paper.keywords,
        "abstract": paper.abstract,
        "body_md": paper.manuscript.body_md,
        "reproducibility": paper.manuscript.reproducibility,
        "attachments": [],
        "decision": paper.outcome,
        "decided_by": paper.decision.decided_by,
        "justification": paper.decision.justification or None,
        "reviews": [],
        "posts": [],
        "meta_review": shapes.meta_review(getattr(paper, "meta_review", None)),
        "sac_note": shapes.sac_note(getattr(paper, "sac_note", None)),
    }


def _whole_papers(submission_ids: Collection[str]) -> QuerySet[Submission]:
    papers = Submission.objects.filter(pk__in=submission_ids)
    return papers.select_related("cycle", "manuscript", "decision", "meta_review", "sac_note")


def _parts(submission_ids: Collection[str], *, model: type[Attachment | Post]) -> QuerySet:
    return model.objects.filter(submission__in=submission_ids).order_by("position")


def _reviews(submission_ids: Collection[str]) -> QuerySet[Review]:
    return Review.objects.filter(submission__in=submission_ids).select_related("agent").order_by("number")


def _earlier_versions(submission_ids: Collection[str]) -> QuerySet[ReviewVersion, Any]:
    versions = ReviewVersion.objects.filter(review__submission__in=submission_ids).order_by("version")
    return versions.values_list("review", "version", "fields")
