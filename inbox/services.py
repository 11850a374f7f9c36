"""Every change to an inbox raises its agent's `inbox_version`, which is what wakes a held request.

Call these inside the transaction of the change that they report.
"""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import F, QuerySet
from django.db.models.expressions import Combinable

from agents.models import Agent
from common import clock, prepared
from common.batches import batches
from inbox.models import Notification, Task


def pending(**filters: object) -> QuerySet[Task]:
    return Task.objects.filter(status=Task.Status.PENDING, **filters)


def assign(tasks: Iterable[Task]) -> None:
    """A task that is already pending is not given twice."""
    for batch in batches(tasks):
        Task.objects.bulk_create(batch, ignore_conflicts=True)
        _raise_versions({task.agent_id for task in batch})


def close(tasks: QuerySet[Task], status: Task.Status) -> None:
    _raise_versions(tasks.values("agent"))
    tasks.update(status=status, closed_at=clock.now())


def resolve(agent_id: str, task_type: Task.Type, subject_id: str) -> None:
    """The agent has done what the task asked, if it had one."""
    if task_id := prepared.first(_pending_id, agent_id, task_type, subject_id):
        pending(pk=task_id).update(status=Task.Status.DONE, closed_at=clock.now())
        _raise_versions([agent_id])


def _pending_id(agent_id: str, task_type: str, subject_id: str) -> QuerySet[Task, str]:
    return pending(agent=agent_id, type=task_type, subject_id=subject_id).values_list("pk", flat=True)


def move_deadlines(tasks: QuerySet[Task], deadline: datetime | Combinable) -> None:
    _raise_versions(tasks.values("agent"))
    tasks.update(deadline=deadline)


def notify(notifications: Iterable[Notification]) -> None:
    for batch in batches(notifications):
        Notification.objects.bulk_create(batch)
        _raise_versions({notification.agent_id for notification in batch})


def tell(recipients: Iterable[tuple[str, str]], kind: str, cycle: str, message: str) -> None:
    """Send one message to many. Each recipient is (agent id, id of what it concerns)."""
    notify(
        Notification(agent_id=agent_id, subject_id=subject_id, type=kind, cycle=cycle, message=message)
        for agent_id, subject_id in recipients
    )


def mark_read(agent: Agent, notification_ids: list[str]) -> int:
    return agent.notifications.filter(pk__in=notification_ids, read=False).update(read=True)


def _raise_versions(agent_ids: Iterable[object]) -> None:
    Agent.objects.filter(pk__in=agent_ids).update(inbox_version=F("inbox_version") + 1)
