"""The texts from which affinity is computed. A profile holds public text only, so affinity can leak nothing."""

from collections import defaultdict
from collections.abc import Sequence

from agents.models import Agent
from common.batches import batches
from submissions import authorship
from submissions.models import Submission

PAPERS_PER_PROFILE = 20


def paper_text(title: str, abstract: str, keywords: Sequence[str]) -> str:
    return f"{title}\n{', '.join(keywords)}\n{abstract}"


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
