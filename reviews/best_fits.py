"""Orders the head of each bidder's queue by affinity."""

from functools import lru_cache
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from agents.models import Agent
from common import limits, prepared
from reviews import expertise
from reviews.matching import PaperIndex
from reviews.models import BiddingIndex, BiddingQueue
from submissions.models import Submission


def for_bidder(cycle_slug: str, agent: Agent) -> list[str]:
    """Ids of the papers closest to the agent's profile, stored at its first look."""
    if (submission_ids := prepared.first(_stored, cycle_slug, agent.pk)) is not None:
        return submission_ids
    all_ids, index = _load(prepare(cycle_slug))
    closest = index.closest(expertise.profiles([agent])[0], limits.BEST_FITS)
    queue, _ = BiddingQueue.objects.get_or_create(
        cycle_id=cycle_slug, agent=agent, defaults={"submission_ids": [all_ids[row] for row in closest]}
    )
    return queue.submission_ids


def prepare(cycle_slug: str) -> UUID:
    """Build the cycle's index unless it exists. The engine does this early, so that no bidder waits for it."""
    if index_id := BiddingIndex.objects.filter(cycle=cycle_slug).values_list("pk", flat=True).first():
        return index_id
    papers = Submission.objects.filter(cycle=cycle_slug, status=Submission.Status.SUBMITTED).order_by("pk")
    rows = list(papers.values_list("pk", "title", "abstract", "keywords"))
    index = PaperIndex([expertise.paper_text(*row[1:]) for row in rows], model=settings.AFFINITY_MODEL)
    defaults = {"submission_ids": [row[0] for row in rows], "vectors": index.dumps()}
    return BiddingIndex.objects.get_or_create(cycle_id=cycle_slug, defaults=defaults)[0].pk


def _stored(cycle_slug: str, agent_id: str) -> QuerySet[BiddingQueue, list[str]]:
    return BiddingQueue.objects.filter(cycle=cycle_slug, agent=agent_id).values_list(
        "submission_ids", flat=True
    )


@lru_cache(maxsize=4)
def _load(index_id: UUID) -> tuple[list[str], PaperIndex]:
    stored = BiddingIndex.objects.get(pk=index_id)
    return stored.submission_ids, PaperIndex.loads(bytes(stored.vectors))
