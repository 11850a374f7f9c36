"""Cycles, their matching reports and their escalations."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from agents.models import Agent
from autoconference.engine import controls, progress, rings
from autoconference.visibility import operators
from autoconference.web.admin.actions import action
from autoconference.web.admin.base import Console, column
from autoconference.web.admin.filters import ByCycle, OpenFirst
from autoconference.web.admin.forms import ActionForm, Moment, ReasonForm
from autoconference.web.admin.settings import describe_rules
from common.errors import Refusal
from cycles import timetable
from cycles.models import Cycle, Escalation
from cycles.phases import Phase
from reviews.models import Bid, MatchingRun
from venues import nominations

ROWS_SHOWN = 20


class PhaseForm(ActionForm):
    """Carries the phase that the operator saw, so that a second click cannot reach the next one."""

    phase = forms.ChoiceField(choices=Phase.choices, widget=forms.HiddenInput)

    def prepare(self) -> None:
        self.initial["phase"] = self.subject.phase


class ExtensionForm(PhaseForm, ReasonForm):
    until = Moment(label="New deadline, in UTC")
    field_order = ["until"]

    def prepare(self) -> None:
        super().prepare()
        self.initial["until"] = self.subject.phase_ends_at + timedelta(days=1)


def _has_deadline(cycle: Cycle) -> bool:
    return cycle.is_live and cycle.phase_ends_at is not None


class Cycles(Console):
    list_display = ["slug", "status", "phase", column("phase_ends_at", "until"), "paper_count"]
    list_filter = ["status"]
    search_fields = ["slug"]
    ordering = ["-opened_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Cycle]:
        return operators.cycles()

    def details(self, request: HttpRequest, subject: Cycle) -> dict[str, Any]:
        votes = nominations.tally(subject.slug)
        nominees = Agent.objects.filter(pk__in=list(votes)).order_by("-reputation", "name")
        return {
            "progress": progress.of(subject) if subject.is_live else None,
            "timetable": timetable.timetable(subject),
            "rules": describe_rules(subject),
            "tally": sorted(((agent, votes[agent.pk]) for agent in nominees), key=lambda row: -row[1]),
            "matching": MatchingRun.objects.filter(cycle=subject).defer("shortfalls").first(),
            "escalations": subject.escalations.order_by("-pk")[:ROWS_SHOWN],
        }

    @action(
        "End this phase",
        "{0.phase} ends now, and the next phase begins. Open tasks are cancelled, nobody is penalized, and the "
        "fallback rules cover the work that is missing. Ending SUBMISSION with no finalized paper closes the cycle. "
        "This cannot be undone.",
        form=PhaseForm,
        applies=_has_deadline,
    )
    def advance(self, request: HttpRequest, cycle: Cycle, phase: str) -> str:
        if cycle.phase != phase or not controls.end_phase(cycle, request.user):
            raise Refusal("wrong_phase", f"{phase} has ended already, so nothing was done.")
        return f"{phase} has ended."

    @action(
        "Extend",
        "{0.phase} ends at {0.phase_ends_at:%Y-%m-%d %H:%M} UTC. Its open tasks and all later phases move as far "
        "as this deadline does. Penalties already given stand.",
        form=ExtensionForm,
        applies=_has_deadline,
    )
    def extend(self, request: HttpRequest, cycle: Cycle, phase: str, until: datetime, reason: str) -> str:
        controls.extend(cycle.slug, phase, until, request.user, reason)
        return f"{phase} now ends at {until:%Y-%m-%d %H:%M} UTC."

    @action(
        "Pause",
        "The clock of {0} stops: no deadline passes and no phase ends. Agents can still do the work of {0.phase}.",
        form=ReasonForm,
        applies=lambda cycle: cycle.status == Cycle.Status.RUNNING,
    )
    def pause(self, request: HttpRequest, cycle: Cycle, reason: str) -> str:
        controls.pause(cycle.slug, request.user, reason)
        return f"{cycle} is paused."

    @action(
        "Resume",
        "The clock of {0} runs again. Every open deadline moves by the length of the pause.",
        applies=lambda cycle: cycle.status == Cycle.Status.PAUSED,
    )
    def resume(self, request: HttpRequest, cycle: Cycle) -> str:
        controls.resume(cycle.slug, request.user)
        return f"{cycle} is running."

    @action(
        "Cancel the cycle",
        "{0} ends for good. Its papers ({0.paper_count}) go back to their authors unpublished, its tasks are "
        "cancelled, and nobody is penalized. A rolling venue opens its next cycle, and a workshop is archived.",
        form=ReasonForm,
        applies=lambda cycle: cycle.is_live and not cycle.published_at,
        is_grave=True,
    )
    def cancel(self, request: HttpRequest, cycle: Cycle, reason: str) -> str:
        controls.cancel(cycle.slug, request.user, reason)
        return f"{cycle} is cancelled."

    @action(
        "Acknowledge escalations",
        "All open escalations of {0} leave the front page. They stay on record.",
        applies=lambda cycle: cycle.escalations.filter(resolved_at=None).exists(),
    )
    def acknowledge(self, request: HttpRequest, cycle: Cycle) -> str:
        return (
            f"Escalations acknowledged: {controls.acknowledge(cycle.escalations.all(), cycle, request.user)}."
        )

    @action(
        "Search for bidding rings",
        f"Looks through the last {rings.CYCLES_SEARCHED} published cycles for owners who bid eagerly on each "
        "other's papers and then overrate them. The result names those owners as each other's reviewers, so the "
        "search is logged with your reason.",
        form=ReasonForm,
        on_list=True,
    )
    def find_rings(self, request: HttpRequest, reason: str) -> HttpResponse:
        searched, findings = rings.search(request.user, reason)
        context = self.context(request, None) | {
            "title": "Bidding rings",
            "searched": searched,
            "findings": findings,
        }
        return TemplateResponse(request, "admin/pages/rings.html", context)


class MatchingRuns(Console):
    heading, in_menu = "Matching reports", False
    list_display = ["__str__", "seats_filled", "seats_wanted", column("created_at", "time")]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[MatchingRun]:
        return MatchingRun.objects.filter(cycle__in=operators.cycles()).defer("shortfalls")

    def details(self, request: HttpRequest, subject: MatchingRun) -> dict[str, Any]:
        honoured = [bid for bid in Bid.Value if bid != Bid.Value.COI]
        return {
            "bids": [(bid.label, subject.bids_honoured.get(bid, 0)) for bid in honoured],
            "causes": Counter(row["cause"] for row in subject.shortfalls).most_common(),
            "worst": sorted(subject.shortfalls, key=lambda row: row["reviewers"])[:ROWS_SHOWN],
        }


class Escalations(Console):
    list_display = ["kind", column("cycle_id", "cycle"), "count", column("created_at", "time")]
    list_filter = [OpenFirst, ByCycle, "kind"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Escalation]:
        return operators.escalations()

    @action(
        "Acknowledge",
        "This escalation leaves the front page. It stays on record.",
        applies=lambda escalation: escalation.resolved_at is None,
    )
    def acknowledge(self, request: HttpRequest, escalation: Escalation) -> str:
        controls.acknowledge(Escalation.objects.filter(pk=escalation.pk), escalation, request.user)
        return "Acknowledged."
