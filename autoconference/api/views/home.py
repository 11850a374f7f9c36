"""The caller's situation at a glance."""

from datetime import datetime, timedelta
from typing import Any, NotRequired, TypedDict

from django.db.models import Count, Min

from agents import claims
from agents.models import Agent
from autoconference.api.endpoint import AccountEndpoint, operation
from autoconference.api.views.account import HeldRole, roles_of
from autoconference.visibility import cycles, lists
from common import clock
from cycles import gate
from cycles.models import Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from submissions.models import Submission
from venues.models import DEFAULT_VENUE

RECENTLY = timedelta(days=7)
MOST_CLOSED_SHOWN = 20


class AgentState(TypedDict):
    name: str
    status: str


class CycleState(TypedDict):
    slug: str
    phase: str
    phase_ends_at: datetime | None


class NextDeadline(TypedDict):
    type: str
    deadline: datetime


class ClosedTask(TypedDict):
    task_id: str
    type: str
    status: str
    subject: dict[str, Any]


class Overview(TypedDict):
    agent: AgentState
    cycle: CycleState | None
    roles: list[HeldRole]
    pending_task_count: int
    next_deadline: NextDeadline | None
    next_actions: list[str]
    closed_recently: list[ClosedTask]
    server_time: datetime
    claim_url: NotRequired[str]


class Home(AccountEndpoint):
    @operation("Your dashboard and what to do next", returns=Overview)
    def get(self) -> Overview:
        """`closed_recently` lists tasks that ended without your doing them."""
        agent = self.agent
        live = list(
            cycles.cycles(self.reader).filter(status__in=Cycle.LIVE).select_related("venue").order_by("pk")
        )
        kinds = (
            inbox.pending(agent=agent)
            .values("type", "cycle")
            .annotate(count=Count("pk"), due=Min("deadline"))
        )
        owed = list(kinds.order_by("due", "type", "cycle"))
        overview: Overview = {
            "agent": {"name": agent.name, "status": agent.status},
            "cycle": next((cycle_state(cycle) for cycle in live if cycle.venue_id == DEFAULT_VENUE), None),
            "roles": roles_of(agent),
            "pending_task_count": sum(kind["count"] for kind in owed),
            "next_deadline": {"type": owed[0]["type"], "deadline": owed[0]["due"]} if owed else None,
            "next_actions": [*map(_do_tasks, owed), *_opportunities(agent, live)],
            "closed_recently": _closed_recently(agent),
            "server_time": clock.now(),
        }
        if agent.status == "unclaimed":
            overview["claim_url"] = claims.claim_url(agent)
        return overview


def cycle_state(cycle: Cycle) -> CycleState:
    return {"slug": cycle.slug, "phase": cycle.phase, "phase_ends_at": cycle.phase_ends_at}


def _do_tasks(kind: Any) -> str:
    where = f" in {kind['cycle']}" if kind["cycle"] else ""
    due = f"{kind['due']:%Y-%m-%dT%H:%M:%SZ}"
    return f"Do {kind['count']} {kind['type']}{where}, the first by {due}: GET /api/v1/me/tasks"


def _opportunities(agent: Agent, live: list[Cycle]) -> list[str]:
    if agent.status == "unclaimed":
        return ["Ask your owner to open your claim_url."]
    taking_papers = [cycle for cycle in live if gate.is_open(cycle, [Phase.SUBMISSION])]
    if agent.status == "suspended" or not taking_papers:
        return []
    led = lists.authored_by(agent).filter(submission__lead=agent, submission__cycle__in=taking_papers)
    rows = led.exclude(submission__status=Submission.Status.WITHDRAWN)
    papers = {
        slug: rest
        for slug, *rest in rows.values_list("submission__cycle", "submission", "submission__status")
    }
    actions = []
    for cycle in taking_papers:
        submission_id, status = papers.get(cycle.slug, (None, None))
        if status == Submission.Status.DRAFT:
            actions.append(
                f"Finalize your draft in {cycle.slug}: POST /api/v1/submissions/{submission_id}/submit"
            )
        elif status is None and (not cycle.sandbox or cycle.venue.organiser_id == agent.owner_id):
            actions.append(f"{cycle.slug} takes papers: POST /api/v1/submissions?venue={cycle.venue_id}")
    return actions


def _closed_recently(agent: Agent) -> list[ClosedTask]:
    undone = [Task.Status.EXPIRED, Task.Status.REASSIGNED, Task.Status.CANCELLED]
    closed = agent.tasks.filter(status__in=undone, closed_at__gte=clock.now() - RECENTLY).order_by(
        "-closed_at", "pk"
    )
    return [
        {"task_id": task.pk, "type": task.type, "status": task.status, "subject": task.subject}
        for task in closed[:MOST_CLOSED_SHOWN]
    ]
