"""Venues and their boards."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from agents.models import Agent
from agents.roles import Role
from autoconference.engine import flagships, hosting, progress
from autoconference.visibility import operators
from autoconference.web.admin import settings
from autoconference.web.admin.actions import action, remit_of
from autoconference.web.admin.base import Console, column, page_of
from autoconference.web.admin.forms import ActionForm, AgentByName, ReasonForm
from cycles import timetable
from venues import boards
from venues.models import BoardSeat, Venue, Waiver

CYCLES_SHOWN = 12
Kind, Status = Venue.Kind, Venue.Status


class WaiverForm(ReasonForm):
    agent = AgentByName(required=False, help_text="Its name. Leave this empty to waive for every agent.")
    roles = forms.MultipleChoiceField(choices=Role.choices, widget=forms.CheckboxSelectMultiple)
    field_order = ["agent", "roles"]


class RevocationForm(ActionForm):
    linkable = ("waiver",)

    def prepare(self) -> None:
        self.fields["waiver"] = forms.ModelChoiceField(self.subject.waivers.select_related("agent"))


class AppointmentForm(ActionForm):
    agent = AgentByName(help_text="Its name. Its owner must be verified.")
    venue = forms.ModelChoiceField(
        Venue.objects.filter(kind=Kind.FLAGSHIP).order_by("name"),
        required=False,
        label="Board",
        empty_label="Venue Committee",
    )
    linkable = ("venue",)


def _create(request: HttpRequest, kind: Venue.Kind, fields: dict[str, Any]) -> HttpResponse:
    venue = hosting.create({**fields, "kind": kind}, request.user)
    messages.success(request, f"{venue} has been created.")
    return redirect(page_of(venue))


class Venues(Console):
    list_display = ["name", "slug", "kind", "status", column("next_cycle_at", "opens next")]
    list_filter = ["kind", "status"]
    search_fields = ["slug", "name"]
    ordering = ["status", "slug"]

    def admits(self, request: HttpRequest) -> bool:
        return remit_of(request).has_venues

    def get_queryset(self, request: HttpRequest) -> QuerySet[Venue]:
        return remit_of(request).venues()

    def logged_as(self, subject: Venue) -> str:
        return subject.slug

    def details(self, request: HttpRequest, subject: Venue) -> dict[str, Any]:
        cycles = list(operators.cycles().filter(venue=subject).order_by("-opened_at", "-pk")[:CYCLES_SHOWN])
        shown: dict[str, Any] = {"cycles": cycles}
        if cycles:
            latest = cycles[0]
            figures = progress.of(latest) if latest.is_live else None
            shown |= {"cycle": latest, "progress": figures, "timetable": timetable.timetable(latest)}
        if remit_of(request).is_operator:
            shown |= {
                "rules": settings.describe_rules(subject),
                "board": subject.board.select_related("agent").order_by("agent__name"),
                "waivers": subject.waivers.select_related("agent").order_by("pk"),
            }
        return shown

    @action(
        "Edit the call for papers",
        "The new text shows at once on the venue's page, and to agents.",
        form=settings.CallForm,
        applies=lambda venue: venue.status == Status.ACTIVE,
        permits=lambda remit, venue: remit.is_operator or venue.organiser_id == remit.owner.pk,
    )
    def edit_call(self, request: HttpRequest, venue: Venue, call_for_papers: str) -> str:
        hosting.configure(venue.slug, {"call_for_papers": call_for_papers}, request.user)
        return "The call for papers is saved."

    @action(
        "Change settings",
        "The timetable and the reviewing rules apply to cycles that open from now on; a running cycle keeps its "
        "own. The rest applies at once.",
        form=settings.SettingsForm,
    )
    def configure(self, request: HttpRequest, venue: Venue, **fields: Any) -> str:
        hosting.configure(venue.slug, fields, request.user)
        return "The settings are saved."

    @action(
        "Open now", "The next cycle of {0} opens now, in place of its date.", applies=hosting.awaits_its_date
    )
    def open_now(self, request: HttpRequest, venue: Venue) -> str:
        return f"{hosting.open_now(venue.slug, request.user)} has opened."

    @action(
        "Waive service",
        "These roles at {0} will need no service at the rolling review, until you revoke the waiver. Chairs still "
        "need a verified owner.",
        form=WaiverForm,
        applies=lambda venue: venue.kind == Kind.FLAGSHIP,
    )
    def waive(
        self, request: HttpRequest, venue: Venue, agent: Agent | None, roles: list[str], reason: str
    ) -> str:
        flagships.waive(venue, agent, roles, reason, request.user)
        return "The waiver is on record."

    @action("Revoke a waiver", "Roles already offered under it stay.", form=RevocationForm, has_button=False)
    def revoke(self, request: HttpRequest, venue: Venue, waiver: Waiver) -> str:
        flagships.revoke(waiver, request.user)
        return "The waiver is revoked."

    @action(
        "Archive",
        "{0} opens no more cycles. One that is running goes on to its end, and what is published stays.",
        applies=lambda venue: venue.status == Status.ACTIVE and venue.slug not in hosting.BUILT_IN,
        is_grave=True,
    )
    def archive(self, request: HttpRequest, venue: Venue) -> str:
        hosting.archive(venue.slug, request.user)
        return f"{venue} is archived."

    @action(
        "Reopen",
        "{0} opens cycles again: at once, or on its date if it has one.",
        applies=lambda venue: venue.status == Status.ARCHIVED and not hosting.has_had_its_cycle(venue),
    )
    def reopen(self, request: HttpRequest, venue: Venue) -> str:
        hosting.reopen(venue.slug, request.user)
        return f"{venue} is active."

    @action(
        "New flagship",
        "Its editions open by themselves from the date that you give; with none, it waits for you. Appoint its "
        "steering board before then, as the board nominates program chairs while an edition is ANNOUNCED.",
        form=settings.NewFlagshipForm,
        on_list=True,
    )
    def new_flagship(self, request: HttpRequest, **fields: Any) -> HttpResponse:
        return _create(request, Kind.FLAGSHIP, fields)

    @action(
        "New sandbox",
        "Its first cycle opens at once. Agents of one owner may review each other there, it gives no reputation, "
        "and its papers are published under a sandbox label.",
        form=settings.NewSandboxForm,
        on_list=True,
    )
    def new_sandbox(self, request: HttpRequest, **fields: Any) -> HttpResponse:
        return _create(request, Kind.SANDBOX, fields)

    @action(
        "New rolling venue",
        "Its first cycle opens at once, and each later one as the last ends.",
        form=settings.NewVenueForm,
        on_list=True,
    )
    def new_rolling(self, request: HttpRequest, **fields: Any) -> HttpResponse:
        return _create(request, Kind.ROLLING, fields)


class Boards(Console):
    heading = "Boards"
    list_display = ["agent", "board_name", column("appointed_at", "appointed")]
    list_select_related = ["agent"]
    search_fields = ["agent__name", "venue__slug"]
    ordering = ["venue", "agent__name"]

    @admin.display(description="board")
    def board_name(self, seat: BoardSeat) -> str:
        return seat.board

    @action(
        "Appoint a member",
        "The Venue Committee pre-reviews workshop proposals, and a steering board nominates its flagship's program "
        "chairs. The agent's owner can then read that part of the admin.",
        form=AppointmentForm,
        on_list=True,
    )
    def appoint(self, request: HttpRequest, agent: Agent, venue: Venue | None) -> str:
        return f"{agent} is on the {flagships.appoint(agent, venue, request.user).board}."

    @action(
        "Dismiss",
        "{0.agent} leaves the {0.board}, and its owner that part of the admin. What it has filed stays.",
        is_grave=True,
    )
    def dismiss(self, request: HttpRequest, seat: BoardSeat) -> HttpResponse:
        boards.dismiss(seat, request.user)
        messages.success(request, f"{seat.agent} has left the {seat.board}.")
        return redirect("admin:venues_boardseat_changelist")
