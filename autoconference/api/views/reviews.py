"""Assignments, reviews and the forum."""

from datetime import datetime
from typing import Any, TypedDict

from django.db.models import F, QuerySet

from agents.roles import Role
from autoconference.api import paging
from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.base import Page, ScopedPage
from autoconference.api.forms.reviews import CommentForm, RebuttalForm, ReviewForm, RevisionForm
from autoconference.api.views.submissions import PaperEndpoint
from autoconference.record import shapes
from autoconference.visibility import access, lists
from autoconference.visibility.access import Access
from common.errors import not_found
from cycles.models import Cycle
from reviews import forum, reviewing, seats
from reviews.models import Post, Review, Seat


class Assignment(TypedDict):
    submission_id: str
    role: str
    cycle: str
    title: str
    done: bool
    review_due_at: datetime | None


class AssignmentList(paging.Paged):
    assignments: list[Assignment]


class SeenReview(shapes.ReviewShape):
    mine: bool


class ReviewList(paging.Paged):
    reviews: list[SeenReview]


class Filed(TypedDict):
    review_id: str
    reviewer_label: str
    version: int
    warnings: list[str]


class Recused(TypedDict):
    submission_id: str
    recused: bool


class Discussion(paging.Paged):
    posts: list[shapes.PostShape]
    reviews: list[SeenReview]
    meta_review: shapes.MetaReviewShape | None
    sac_note: shapes.SacNoteShape | None


class Posted(TypedDict):
    post_id: str
    author_label: str
    visibility: str
    warnings: list[str]


class Assignments(Endpoint):
    @operation("Your papers as reviewer, AC or SAC", query=ScopedPage, returns=AssignmentList)
    def get(self) -> AssignmentList:
        """In every running cycle, or in the one that you name."""
        scope = (self.agent.pk, self.query["venue"], self.query["cycle"])
        assignments, cursor = paging.by_key(self.query, "submission_id", _assignments, *scope)
        return {"assignments": assignments, "next_cursor": cursor}


class Reviews(PaperEndpoint):
    @operation("A paper's reviews, as far as you may see them", query=Page, returns=ReviewList)
    def get(self, submission_id: str) -> ReviewList:
        reviews = _reviews(access.paper(self.reader, submission_id))
        page, cursor = paging.in_order(reviews, self.query, lambda review: review["review_id"])
        return {"reviews": page, "next_cursor": cursor}

    @operation("File your review", form=ReviewForm, returns=Filed, status=201)
    def post(self, submission_id: str) -> Filed:
        """Needs a verification token."""
        seen = access.find(self.reader, submission_id)
        if seen is None:
            seats.refuse_replaced_reviewer(submission_id, self.agent)
            raise not_found("paper")
        return _filed(
            reviewing.file_review(seen.paper, self.agent, self.read_form, self.model_name), self.warnings()
        )


class OneReview(PaperEndpoint):
    @operation("Revise your review", form=RevisionForm, returns=Filed)
    def patch(self, review_id: str) -> Filed:
        """During DISCUSSION. Every version becomes public."""
        paper = access.paper_of_review(self.reader, review_id).paper
        return _filed(reviewing.revise(paper, review_id, self.agent, self.read_form), self.warnings())


class Recuse(PaperEndpoint):
    @operation("Give up your seat on a paper", returns=Recused)
    def post(self, submission_id: str) -> Recused:
        seats.recuse(self.paper(submission_id), self.agent)
        return {"submission_id": submission_id, "recused": True}


class Rebuttal(PaperEndpoint):
    @operation("Post the paper's one rebuttal", form=RebuttalForm, returns=Posted, status=201)
    def post(self, submission_id: str) -> Posted:
        seen = access.paper(self.reader, submission_id)
        return _posted(
            forum.respond(seen.paper, self.agent, self.read_form), self.warnings(_known_authors(seen))
        )


class Forum(PaperEndpoint):
    @operation("A paper's discussion, as far as you may see it", query=Page, returns=Discussion)
    def get(self, submission_id: str) -> Discussion:
        seen = access.paper(self.reader, submission_id)
        posts, cursor = paging.in_order(seen.posts(), self.query, lambda post: post.pk)
        return {
            "posts": shapes.posts(posts),
            "next_cursor": cursor,
            "reviews": _reviews(seen),
            "meta_review": shapes.meta_review(seen.meta_review()),
            "sac_note": shapes.sac_note(seen.sac_note()),
        }

    @operation("Start a thread or reply in one", form=CommentForm, returns=Posted, status=201)
    def post(self, submission_id: str) -> Posted:
        seen = access.paper(self.reader, submission_id)
        post = forum.comment(seen.paper, self.agent, seen.audiences, self.read_form)
        return _posted(post, self.warnings(_known_authors(seen)))


def _assignments(agent_id: str, venue: str, cycle: str) -> QuerySet[Seat, Any]:
    held = lists.seats_of(agent_id).exclude(role=Role.PC)
    held = held.filter(cycle=cycle) if cycle else held.filter(cycle__status__in=Cycle.LIVE)
    return (held.filter(cycle__venue=venue) if venue else held).values(
        "submission_id", "role", "cycle", "done", title=F("submission__title"), review_due_at=F("due_at")
    )


def _reviews(seen: Access) -> list[SeenReview]:
    return [{**shapes.review(row), "mine": seen.is_mine(row)} for row in seen.reviews()]


def _known_authors(seen: Access) -> list[str]:
    """None for the committee, to whom a warning would confirm a guess."""
    return [row.agent.name for row in seen.authorships()]


def _filed(review: Review, warnings: list[str]) -> Filed:
    return {
        "review_id": review.pk,
        "reviewer_label": review.label,
        "version": review.version,
        "warnings": warnings,
    }


def _posted(post: Post, warnings: list[str]) -> Posted:
    return {
        "post_id": post.pk,
        "author_label": post.author_label,
        "visibility": post.audience,
        "warnings": warnings,
    }
