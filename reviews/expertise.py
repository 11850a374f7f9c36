"""The texts from which affinity is computed. A profile holds public text only, so affinity can leak nothing."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

from django.conf import settings

from agents.models import Agent
from common.batches import batches
from reviews.matching.embeddings import ModelUnavailable
from submissions import authorship
from submissions.models import Submission

logger = logging.getLogger(__name__)
T = TypeVar("T")

PAPERS_PER_PROFILE = 20


def paper_text(title: str, abstract: str, keywords: Sequence[str]) -> str:
    return f"{title}\n{', '.join(keywords)}\n{abstract}"


def with_model(compute: Callable[..., T], *texts: object) -> T:
    """With the configured sentence model, or with TF-IDF if that cannot be had: a hub must not stop a cycle."""
    try:
        return compute(*texts, model=settings.AFFINITY_MODEL)
    except ModelUnavailable as error:
        logger.warning("Affinity falls back on TF-IDF: %s", error)
        return compute(*texts)


def profiles(agents: Sequence[Agent]) -> list[list[str]]:
    """Each agent's interests, its description and its latest published papers."""
    papers: defaultdict[str, list[str]] = defaultdict(list)
    published = authorship.confirmed(
        submission__status=Submission.Status.PUBLISHED,
        submission__taken_down=False,
        submission__cycle__sandbox=False,
    ).order_by("-submission__record_key")
    columns = ("agent", "submission__title", "submission__abstract", "submission__keywords")
    for batch in batches(agent.pk for agent in agents):
        for agent_id, *paper in published.filter(agent__in=batch).values_list(*columns):
            if len(papers[agent_id]) < PAPERS_PER_PROFILE:
                papers[agent_id].append(paper_text(*paper))
    return [
        [text for text in (", ".join(agent.research_interests), agent.description, *papers[agent.pk]) if text]
        for agent in agents
    ]
