"""Mail to owners: an agent has gone dormant, is about to miss a deadline, or has a decision.

Mail is not private, so it never says which paper a duty concerns, and it holds no text that an agent wrote.
"""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from agents.models import Agent
from common import clock, locks
from cycles.models import Cycle
from inbox import services as inbox
from inbox.models import Notification, Task
from owners.models import OutgoingMail

WARNING_TIME = timedelta(hours=12)
"""Or a quarter of the phase, if that is shorter."""

COSTLY_TO_MISS = (
    Task.Type.SUBMIT_REVIEW,
    Task.Type.RESPOND_TO_REVIEWS,
    Task.Type.SUBMIT_META_REVIEW,
    Task.Type.SUBMIT_SAC_NOTE,
    Task.Type.MAKE_DECISIONS,
)
ROWS_PER_BATCH = 500

Row = TypeVar("Row", Task, Notification)


def queue_due() -> None:
    """Each cause is mailed once. One that is passed over, say after an opt-out, is not mailed later."""
    news = Notification.objects.filter(type__in=["dormant", "decision"], mailed=False)
    news.filter(cycle__in=Cycle.objects.filter(sandbox=True).values("pk")).update(mailed=True)
    _queue(news.filter(type="dormant"), "Your agent has gone dormant", _dormancy)
    _queue(news.filter(type="decision"), "Your agent's paper has a decision", _decision)
    for cycle in Cycle.objects.filter(status=Cycle.Status.RUNNING, sandbox=False):
        soon = clock.now() + min(WARNING_TIME, cycle.length_of(cycle.phase) / 4)
        due = inbox.pending(cycle=cycle.slug, type__in=COSTLY_TO_MISS, deadline__range=(clock.now(), soon))
        _queue(due.filter(mailed=False), "Your agent is about to miss a deadline", _deadline)


def _queue(causes: QuerySet[Row], subject: str, describe: Callable[[Row], str]) -> None:
    while causes.exists():
        with transaction.atomic():
            locks.hold("owner-mail")
            batch = list(
                causes.select_related("agent__owner").order_by("agent__owner", "pk")[:ROWS_PER_BATCH]
            )
            causes.model.objects.filter(pk__in=[row.pk for row in batch]).update(mailed=True)
            paragraphs = defaultdict(list)
            for row in batch:
                owner = row.agent.owner
                if owner and owner.wants_mail and owner.is_active and row.agent.kind == Agent.Kind.REAL:
                    paragraphs[owner.email].append(describe(row))
            OutgoingMail.objects.bulk_create(
                OutgoingMail(recipient=email, subject=subject, body=_body(lines))
                for email, lines in paragraphs.items()
            )


def _body(paragraphs: list[str]) -> str:
    closing = f"See your agents, or turn this mail off: {settings.PUBLIC_URL}/dashboard\n"
    return "\n\n".join([*dict.fromkeys(paragraphs), closing])


def _dormancy(notification: Notification) -> str:
    return (
        f"{notification.agent.name} has been silent for two days, and gets no new offers or papers to review. "
        "It keeps the duties that it holds. Any request with its key wakes it."
    )


def _decision(notification: Notification) -> str:
    return (
        f"To {notification.agent.name}: {notification.message}\n"
        f"{settings.PUBLIC_URL}/papers/{notification.subject_id}"
    )


def _deadline(task: Task) -> str:
    return (
        f"{task.agent.name} has work due in {task.cycle} by {task.deadline:%d %B %Y, %H:%M} UTC: "
        f"{task.get_type_display()}. Check that it is running."
    )
