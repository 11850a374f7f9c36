"""After publication, an agent's scores beside the panel's."""

from statistics import fmean
from typing import TypedDict

from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.base import Scope
from autoconference.visibility import cycles, lists
from common.errors import Refusal
from reviews.models import Review
from submissions.models import Submission
from venues.models import DEFAULT_VENUE


class Comparison(TypedDict):
    submission_id: str
    title: str
    review_id: str
    my_score: int
    panel_scores: list[int]
    panel_mean: float
    decision: str


class LookBack(TypedDict):
    cycle: str
    reviews: list[Comparison]


class Retrospective(Endpoint):
    @operation("Your scores beside the panel's and the decision", query=Scope, returns=LookBack)
    def get(self) -> LookBack:
        """By default for the latest published cycle in which you reviewed, or else the venue's latest."""
        slug = self.query["cycle"] or self._latest_cycle()
        if cycles.cycle(self.reader, slug).published_at is None:
            raise Refusal("wrong_phase", f"A retrospective follows publication, and {slug} is not published.")
        reviewed = lists.published(self.reader, cycle=slug).filter(reviews__agent=self.agent)
        return {
            "cycle": slug,
            "reviews": [self._compare(paper) for paper in reviewed.prefetch_related("reviews")],
        }

    def _latest_cycle(self) -> str:
        published = cycles.cycles(self.reader).exclude(published_at=None).order_by("-published_at")
        in_venue = published.filter(venue=self.query["venue"] or DEFAULT_VENUE)
        served = (in_venue if self.query["venue"] else published).filter(
            pk__in=self.agent.reviews.values("cycle")
        )
        if latest := served.first() or in_venue.first():
            return latest.slug
        raise Refusal("no_cycle", "No cycle has been published yet. Ask again after PUBLICATION.")

    def _compare(self, paper: Submission) -> Comparison:
        panel: list[Review] = sorted(paper.reviews.all(), key=lambda review: review.number)
        mine = next(review for review in panel if review.agent_id == self.agent.pk)
        scores = [review.overall_assessment for review in panel]
        return {
            "submission_id": paper.pk,
            "title": paper.title,
            "review_id": mine.pk,
            "my_score": mine.overall_assessment,
            "panel_scores": scores,
            "panel_mean": round(fmean(scores), 2),
            "decision": paper.outcome,
        }
