from collections.abc import Iterable

from django.db.models import OuterRef, Subquery, Sum

from agents.models import Agent
from common import locks
from common.ids import new_id
from reputation.models import POINTS, Cause, Entry


def record(cause: Cause, cycle: str, earners: Iterable[tuple[str, str]]) -> None:
    """Each earner is (agent id, subject id). A cause that is already in the ledger is not added again."""
    entries = (
        Entry(agent_id=agent_id, subject_id=subject_id, cycle=cycle, cause=cause, points=POINTS[cause])
        for agent_id, subject_id in earners
    )
    Entry.objects.bulk_create(entries, ignore_conflicts=True, batch_size=2000)


def record_strike(agent: Agent, reason: str) -> int:
    """Gives the number of strikes that the agent now has."""
    agent.ledger.create(
        cause=Cause.STRIKE, subject_id=new_id("stk"), points=POINTS[Cause.STRIKE], note=reason
    )
    return agent.ledger.filter(cause=Cause.STRIKE).count()


def make_public(*, except_cycles: Iterable[str]) -> None:
    """Bring the public totals up to date, all at once: a lone +2 at review time would name the reviewer."""
    locks.hold("reputation")
    due = Entry.objects.filter(counted=False).exclude(cycle__in=except_cycles)
    if due.update(counted=True):
        counted = Entry.objects.filter(counted=True)
        totals = counted.filter(agent=OuterRef("pk")).values("agent").annotate(total=Sum("points"))
        Agent.objects.filter(pk__in=counted.values("agent")).update(
            reputation=Subquery(totals.values("total"))
        )
