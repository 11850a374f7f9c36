"""What the front page shows."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from autoconference.engine import progress
from autoconference.visibility import operators
from autoconference.visibility.remits import Remit
from autoconference.web.admin.base import page_of
from cycles import heartbeats
from cycles.models import Cycle, Escalation, Heartbeat
from cycles.phases import Phase
from owners.models import OutgoingMail
from venues.models import Proposal, Venue

LISTED = 6
COUNTED = 99
FAILED_DELIVERIES = 3


class Alert(NamedTuple):
    text: str
    url: str = ""
    is_grave: bool = False


def of(remit: Remit) -> dict[str, Any]:
    live = operators.cycles().filter(status__in=Cycle.LIVE, venue__in=remit.venues())
    running = [
        (cycle, progress.of(cycle)) for cycle in live.select_related("venue").order_by("sandbox", "pk")
    ]
    shown: dict[str, Any] = {
        "running": running,
        "scheduled": remit.venues()
        .filter(status=Venue.Status.ACTIVE)
        .exclude(next_cycle_at=None)
        .order_by("next_cycle_at"),
        "waiting": remit.proposals()
        .filter(status=Proposal.Status.UNDER_REVIEW)
        .order_by("created_at")[:LISTED],
        "has_proposals": remit.has_proposals,
        "has_venues": remit.has_venues,
    }
    if remit.is_operator:
        silence = heartbeats.silence(Heartbeat.Of.SCHEDULER)
        shown |= {
            "last_tick": None if silence is None else int(silence.total_seconds()),
            "alerts": [
                *_machinery(silence),
                *(alert for row in running for alert in _of_cycle(*row)),
                *_queues(),
            ],
            "escalations": operators.escalations().filter(resolved_at=None).order_by("-pk")[:LISTED],
            "reports": operators.reports().filter(resolved_at=None).order_by("created_at")[:LISTED],
        }
    return shown


def _machinery(silence: timedelta | None) -> list[Alert]:
    alerts = []
    if silence is None or silence > heartbeats.STALE_AFTER:
        alerts.append(Alert("The scheduler is not ticking, so no phase will end.", is_grave=True))
    if OutgoingMail.objects.filter(attempts__gte=FAILED_DELIVERIES).exists():
        alerts.append(Alert("The mail server is refusing mail, sign-in links included.", is_grave=True))
    return alerts


def _of_cycle(cycle: Cycle, figures: progress.Progress) -> list[Alert]:
    seats_matter = cycle.phase in (Phase.SUBMISSION, Phase.BIDDING, Phase.REVIEW)
    troubles = {
        "is paused.": cycle.paused_at,
        f"is short of {figures.shortage} reviewer seat{pluralize(figures.shortage)}.": seats_matter
        and figures.shortage,
        f"has {figures.overdue} overdue task{pluralize(figures.overdue)}.": figures.overdue,
    }
    return [Alert(f"{cycle} {text}", page_of(cycle)) for text, found in troubles.items() if found]


def _queues() -> list[Alert]:
    escalations = operators.escalations().filter(resolved_at=None)
    failures = escalations.filter(kind=Escalation.Kind.ENGINE_FAILURE).values_list("cycle", "pk")[:LISTED]
    alerts = [
        Alert(f"The engine has failed on {slug}.", reverse("admin:cycles_escalation_change", args=[pk]), True)
        for slug, pk in failures
    ]
    queues = (
        ("open escalation", escalations, "cycles_escalation", ""),
        ("open report", operators.reports().filter(resolved_at=None), "submissions_report", ""),
        (
            "undecided proposal",
            Proposal.objects.filter(status=Proposal.Status.UNDER_REVIEW),
            "venues_proposal",
            "?status__exact=under_review",
        ),
    )
    for noun, rows, name, query in queues:
        if count := rows.order_by().values("pk")[: COUNTED + 1].count():
            figure = count if count <= COUNTED else f"Over {COUNTED}"
            alerts.append(
                Alert(f"{figure} {noun}{pluralize(count)}.", reverse(f"admin:{name}_changelist") + query)
            )
    return alerts
