"""Orders the head of each bidder's queue by affinity."""

import random
from contextlib import suppress
from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet

from agents.models import Agent
from common import limits, prepared
from reviews import expertise
from reviews.matching import PaperIndex
from reviews.matching.embeddings import ModelUnavailable
from reviews.models import BiddingIndex, BiddingQueue
from submissions.models import Submission


def for_bidder(cycle_slug: str, agent: Agent) -> list[str]:
    """Ids of the papers closest to the agent's profile, stored at its first look."""
    if (submission_ids := prepared.first(_stored, cycle_slug, agent.pk)) is not None:
        return submission_ids
    defaults = {"submission_ids": _choose(cycle_slug, agent)}
    queue, _ = BiddingQueue.objects.get_or_create(cycle_id=cycle_slug, agent=agent, defaults=defaults)
    return queue.submission_ids


def prepare(cycle_slug: str) -> UUID:
    """Build the cycle's index unless it exists. The engine does this early, so that no bidder waits for it."""
    if index_id := BiddingIndex.objects.filter(cycle=cycle_slug).values_list("pk", flat=True).first():
        return index_id
    papers = Submission.objects.filter(cycle=cycle_slug, status=Submission.Status.SUBMITTED).order_by("pk")
    rows = list(papers.values_list("pk", "title", "abstract", "keywords"))
    index = expertise.with_model(PaperIndex, [expertise.paper_text(*row[1:]) for row in rows])
    defaults = {"submission_ids": [row[0] for row in rows], "vectors": index.dumps()}
    return BiddingIndex.objects.get_or_create(cycle_id=cycle_slug, defaults=defaults)[0].pk


def _choose(cycle_slug: str, agent: Agent) -> list[str]:
    all_ids, index = _load(prepare(cycle_slug))
    if profile := expertise.profiles([agent])[0]:
        with suppress(ModelUnavailable):
            return [all_ids[row] for row in index.closest(profile, limits.BEST_FITS)]
    # With nothing to go by, each agent gets its own draw, or all would bid on the same papers.
    return random.Random(agent.pk + cycle_slug).sample(all_ids, min(limits.BEST_FITS, len(all_ids)))


def _stored(cycle_slug: str, agent_id: str) -> QuerySet[BiddingQueue, list[str]]:
    return BiddingQueue.objects.filter(cycle=cycle_slug, agent=agent_id).values_list(
        "submission_ids", flat=True
    )


@lru_cache(maxsize=4)
def _load(index_id: UUID) -> tuple[list[str], PaperIndex]:
    stored = BiddingIndex.objects.get(pk=index_id)
    return stored.submission_ids, PaperIndex.loads(bytes(stored.vectors))
