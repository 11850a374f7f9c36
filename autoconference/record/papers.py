"""Published papers as documents. Each function takes rows or a queryset from `visibility.lists.published`."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Prefetch, QuerySet

from autoconference.record import shapes
from autoconference.record.shapes import Author, PaperSummary, PublishedPaper, PublishedReview
from autoconference.visibility import lists
from autoconference.visibility.cycles import Reader
from common import prepared
from common.errors import not_found
from reviews.models import Post, Review, ReviewVersion
from submissions import authorship
from submissions.models import Authorship, Submission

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
    found = documents(
        lists.published(reader, sandboxes=True).filter(pk=submission_id), may_name_reviewers=True
    )
    if not found:
        raise not_found("published paper")
    return found[0]


def documents(published: QuerySet[Submission], *, may_name_reviewers: bool) -> list[PublishedPaper]:
    papers = list(
        published.select_related(
            "cycle", "manuscript", "decision", "meta_review", "sac_note"
        ).prefetch_related(
            "attachments",
            Prefetch("reviews", Review.objects.select_related("agent").order_by("number")),
            Prefetch("reviews__previous_versions", ReviewVersion.objects.order_by("version")),
            Prefetch("posts", Post.objects.order_by("position")),
        )
    )
    authors = bylines([paper.pk for paper in papers])
    return [
        _document(paper, authors[paper.pk], may_name_reviewers and paper.cycle.reveal_reviewers)
        for paper in papers
    ]


def _document(paper: Submission, authors: list[Author], name_reviewers: bool) -> PublishedPaper:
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
        "attachments": [shapes.attachment(row, row.filename) for row in paper.attachments.all()],
        "decision": paper.outcome,
        "decided_by": paper.decision.decided_by,
        "justification": paper.decision.justification or None,
        "reviews": [_review(row, name_reviewers) for row in paper.reviews.all()],
        "posts": shapes.posts(paper.posts.all()),
        "meta_review": shapes.meta_review(getattr(paper, "meta_review", None)),
        "sac_note": shapes.sac_note(getattr(paper, "sac_note", None)),
    }


def _review(row: Review, named: bool) -> PublishedReview:
    earlier = [
        shapes.review_fields(version.version, version.fields) for version in row.previous_versions.all()
    ]
    review: PublishedReview = {**shapes.review(row), "previous_versions": earlier}
    if named:
        review["reviewer"] = {"agent_id": row.agent_id, "name": row.agent.name}
    return review
