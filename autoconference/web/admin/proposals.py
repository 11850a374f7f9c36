"""Workshop proposals, for the operator who decides and for the owners of the agents who advise."""

from datetime import datetime
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest

from autoconference.engine import hosting
from autoconference.visibility.proposals import vetting
from autoconference.web.admin.actions import action, remit_of
from autoconference.web.admin.base import Console, column
from autoconference.web.admin.forms import ActionForm, Moment, Reason
from venues import naming, proposals
from venues.models import WORKSHOP_PAPERS, Proposal, Verdict


class RulingForm(ActionForm):
    """Carries the round that the operator read, so that no later version is decided unseen."""

    round_number = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10_000)
    note = Reason("For the proposer. It becomes part of the public vetting record.")

    def prepare(self) -> None:
        self.initial["round_number"] = self.subject.rounds.count()


class ApprovalForm(RulingForm):
    paper_cap = forms.IntegerField(min_value=1, max_value=1000, initial=WORKSHOP_PAPERS)
    opens_at = Moment(
        label="Opens, in UTC",
        required=False,
        help_text="Empty: now. Until then you can change its timetable.",
    )


def _is_waiting(proposal: Proposal) -> bool:
    return proposal.status == Proposal.Status.UNDER_REVIEW


class Proposals(Console):
    list_display = ["name", "slug", "status", column("created_at", "time")]
    list_filter = ["status"]
    search_fields = ["name", "slug"]

    def admits(self, request: HttpRequest) -> bool:
        return remit_of(request).has_proposals

    def get_queryset(self, request: HttpRequest) -> QuerySet[Proposal]:
        return remit_of(request).proposals()

    def logged_as(self, subject: Proposal) -> str:
        return subject.pk

    def details(self, request: HttpRequest, subject: Proposal) -> dict[str, Any]:
        return {
            "proposal": subject,
            "imitated": naming.imitated_by(subject.name, subject.slug),
            "rounds": vetting(subject, early=True, signed=remit_of(request).is_operator),
            "asked": subject.rounds.latest("number").panel.count(),
        }

    @action(
        "Approve",
        "“{0}” becomes the workshop {0.slug}, with one cycle and no orals. The proposal and its signed pre-reviews "
        "become public, and those still awaited are cancelled.",
        form=ApprovalForm,
        applies=_is_waiting,
    )
    def approve(
        self,
        request: HttpRequest,
        proposal: Proposal,
        round_number: int,
        note: str,
        paper_cap: int,
        opens_at: datetime | None,
    ) -> str:
        return (
            f"{hosting.approve(proposal, round_number, note, paper_cap, opens_at, request.user)} is approved."
        )

    @action(
        "Ask for a revision",
        "The proposer reads your note and the pre-reviews, unsigned, and can resubmit for another round.",
        form=RulingForm,
        applies=_is_waiting,
    )
    def revise(self, request: HttpRequest, proposal: Proposal, round_number: int, note: str) -> str:
        proposals.decide(proposal, round_number, Verdict.REVISE, note, request.user)
        return "The proposer has been asked to revise."

    @action(
        "Reject",
        "This is final. The proposal, your note and the signed pre-reviews become public.",
        form=RulingForm,
        applies=_is_waiting,
        is_grave=True,
    )
    def reject(self, request: HttpRequest, proposal: Proposal, round_number: int, note: str) -> str:
        proposals.decide(proposal, round_number, Verdict.REJECT, note, request.user)
        return "The proposal is rejected."
