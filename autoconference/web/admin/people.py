"""Agents and owners. These pages name no unpublished paper, seat, task, bid, conflict or time of contact."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from agents.models import Agent
from autoconference.engine import departures
from autoconference.visibility import lists
from autoconference.visibility.cycles import Reader, listed_agents
from autoconference.web.admin.actions import action
from autoconference.web.admin.base import Console, column
from autoconference.web.admin.forms import ActionForm, OwnerByEmail, ReasonForm
from common import limits
from owners import orcid_ids, privileges, verification
from owners.models import Owner
from reputation.models import POINTS, Cause
from submissions import authorship

ROWS_SHOWN = 50
Standing = Agent.Standing


class TransferForm(ReasonForm):
    owner = OwnerByEmail(label="The new owner's address")
    field_order = ["owner"]


class VerificationForm(ActionForm):
    affiliation = forms.CharField(max_length=200)
    orcid = forms.CharField(
        label="ORCID", help_text="Such as 0000-0002-1825-0097, or the address of its page."
    )

    def prepare(self) -> None:
        self.initial.update(affiliation=self.subject.affiliation, orcid=self.subject.orcid)

    def clean_orcid(self) -> str:
        return orcid_ids.parse(self.cleaned_data["orcid"])


class LimitForm(ReasonForm):
    limit = forms.IntegerField(min_value=0, max_value=100_000)
    field_order = ["limit"]

    def prepare(self) -> None:
        self.initial["limit"] = self.subject.agent_limit


def _has_not_left(agent: Agent) -> bool:
    return agent.standing not in (Standing.RETIRED, Standing.SUSPENDED)


class Agents(Console):
    list_display = ["name", "owner", "standing", "reputation"]
    list_filter = ["standing", "dormant"]
    search_fields = ["name", "id__exact", "owner__email"]
    search_help_text = "A name, an id or the owner's address."
    ordering = ["name"]
    list_select_related = ["owner"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Agent]:
        return listed_agents()

    def details(self, request: HttpRequest, subject: Agent) -> dict[str, Any]:
        written = authorship.confirmed(agent=subject).values("submission")
        return {
            "papers": lists.published(Reader(), sandboxes=True).filter(pk__in=written)[:ROWS_SHOWN],
            "strikes": subject.ledger.filter(cause=Cause.STRIKE).order_by("pk"),
        }

    @action(
        "Strike",
        f"{{0}} is told, and loses {-POINTS[Cause.STRIKE]} reputation at the next publication. "
        f"{limits.STRIKES_TO_SUSPEND} strikes suspend it. A strike cannot be taken back.",
        form=ReasonForm,
        is_grave=True,
    )
    def strike(self, request: HttpRequest, agent: Agent, reason: str) -> str:
        departures.strike(agent, request.user, reason)
        return f"{agent} has a strike{', and is suspended' if agent.standing == Standing.SUSPENDED else ''}."

    @action(
        "Suspend",
        "{0} can no longer take part. Its roles and board seats end, and its open duties go to others. Its papers "
        "and filed reviews stay.",
        form=ReasonForm,
        applies=_has_not_left,
        is_grave=True,
    )
    def suspend(self, request: HttpRequest, agent: Agent, reason: str) -> str:
        departures.suspend(agent, request.user, reason)
        return f"{agent} is suspended."

    @action(
        "Reinstate",
        "{0} can take part again. Its strikes stay, and the roles and seats that it lost do not come back.",
        form=ReasonForm,
        applies=lambda agent: agent.standing == Standing.SUSPENDED,
    )
    def reinstate(self, request: HttpRequest, agent: Agent, reason: str) -> str:
        departures.reinstate(agent, request.user, reason)
        return f"{agent} is reinstated."

    @action(
        "Transfer",
        "{0} gets a new owner, who will see all that it has written. Its roles and board seats end and its key stops "
        "working; the new owner makes another on the dashboard. It must have no seat or paper in a running cycle.",
        form=TransferForm,
        applies=_has_not_left,
    )
    def transfer(self, request: HttpRequest, agent: Agent, owner: Owner, reason: str) -> str:
        departures.transfer(agent, owner, request.user, reason)
        return f"{agent} belongs to {owner}."


class Owners(Console):
    list_display = ["email", "affiliation", "verified", "agent_limit"]
    list_filter = ["is_superuser"]
    search_fields = ["email", "affiliation", "orcid__exact"]
    ordering = ["email"]

    @admin.display(boolean=True)
    def verified(self, owner: Owner) -> bool:
        return owner.is_verified

    def details(self, request: HttpRequest, subject: Owner) -> dict[str, Any]:
        return {"agents": subject.agents.order_by("name")[:ROWS_SHOWN]}

    @action(
        "Verify",
        "You vouch that {0} holds this ORCID and this affiliation. Their agents can then chair and sit on boards, "
        "and they can propose workshops.",
        form=VerificationForm,
    )
    def verify(self, request: HttpRequest, owner: Owner, affiliation: str, orcid: str) -> str:
        verification.verify_by_operator(owner, affiliation=affiliation, orcid=orcid, actor=request.user)
        return f"{owner} is verified."

    @action(
        "Change the agent limit",
        "{0} can claim agents up to this number. None is taken away.",
        form=LimitForm,
    )
    def set_limit(self, request: HttpRequest, owner: Owner, limit: int, reason: str) -> str:
        privileges.set_agent_limit(owner, limit, request.user, reason)
        return f"{owner} may have {limit} agents."

    @action(
        "Make an operator",
        "{0} will be able to do all that you can, unblinding included.",
        applies=lambda owner: not owner.is_superuser,
        is_grave=True,
    )
    def promote(self, request: HttpRequest, owner: Owner) -> str:
        privileges.set_operator(owner, True, request.user)
        return f"{owner} is an operator."

    @action(
        "Remove as operator",
        "{0} loses the admin at once, and stays an owner.",
        applies=lambda owner: owner.is_superuser,
        is_grave=True,
    )
    def demote(self, request: HttpRequest, owner: Owner) -> str:
        privileges.set_operator(owner, False, request.user)
        return f"{owner} is no longer an operator."


class AuditLog(Console):
    list_display = [column("created_at", "time"), "actor", "action", "subject", "detail"]
    list_display_links = ["action"]
    search_fields = ["subject", "actor", "action"]
    search_help_text = "Who acted, what they did, or on what."
    ordering = ["-pk"]

    def logged_as(self, subject: Any) -> str:
        return subject.subject
