"""Proposing a workshop, revising it, and the operator's decision."""

from typing import Any

from django.conf import settings
from django.db import transaction

from common import audit, clock
from common.errors import Refusal, bad_field
from owners.models import OutgoingMail, Owner
from venues import vetting
from venues.models import Proposal, Venue, Verdict

OPEN_PER_OWNER = 3
Status = Proposal.Status

_STATUS_AFTER = {
    Verdict.APPROVE: Status.APPROVED,
    Verdict.REVISE: Status.REVISE,
    Verdict.REJECT: Status.REJECTED,
}


@transaction.atomic
def submit(proposer: Owner, fields: dict[str, Any]) -> Proposal:
    vetting.hold()
    if not proposer.is_verified:
        raise Refusal("not_allowed", "Only a verified owner can propose a workshop.")
    if proposer.proposals.filter(status__in=Proposal.OPEN).count() >= OPEN_PER_OWNER:
        raise Refusal(
            "not_allowed", f"You have {OPEN_PER_OWNER} open proposals. Withdraw one, or wait for a decision."
        )
    require_free_slug(fields["slug"])
    proposal = Proposal.objects.create(proposer=proposer, **fields)
    vetting.open_round(proposal)
    audit.log(proposer, "propose workshop", proposal.pk, proposal.name)
    return proposal


@transaction.atomic
def resubmit(proposal: Proposal, fields: dict[str, Any]) -> None:
    _hold(proposal, "revised", Status.REVISE)
    if fields["slug"] != proposal.slug:
        require_free_slug(fields["slug"])
    Proposal.objects.filter(pk=proposal.pk).update(status=Status.UNDER_REVIEW, **fields)
    proposal.refresh_from_db()
    vetting.open_round(proposal)
    audit.log(proposal.proposer, "resubmit proposal", proposal.pk, proposal.name)


@transaction.atomic
def withdraw(proposal: Proposal) -> None:
    _hold(proposal, "withdrawn", *Proposal.OPEN)
    _settle(proposal, Status.WITHDRAWN)
    audit.log(proposal.proposer, "withdraw proposal", proposal.pk)


@transaction.atomic
def decide(proposal: Proposal, round_number: int, verdict: Verdict, note: str, actor: object) -> None:
    """An approval goes through `engine.hosting`, which also creates the workshop."""
    _hold(proposal, "decided", Status.UNDER_REVIEW)
    judged = vetting.open_rounds().filter(proposal=proposal, number=round_number)
    if not judged.update(decision=verdict, note=note, decided_at=clock.now()):
        raise Refusal("already_decided", "The proposal has been revised since you opened this page.")
    _settle(proposal, _STATUS_AFTER[verdict])
    audit.log(actor, f"{verdict} proposal", proposal.pk, note)
    if proposal.proposer.wants_mail:
        OutgoingMail.objects.create(
            recipient=proposal.proposer.email,
            subject=f"Your workshop proposal: {proposal.get_status_display().lower()}",
            body="An operator has answered your proposal. The decision and the committee's pre-reviews are "
            f"here:\n\n{settings.PUBLIC_URL}/proposals/{proposal.pk}\n",
        )


def require_free_slug(slug: str) -> None:
    """An open proposal keeps its short name. The caller has `vetting.hold`."""
    reserved = Proposal.objects.filter(slug=slug, status__in=Proposal.OPEN)
    if Venue.objects.filter(pk=slug).exists() or reserved.exists():
        raise bad_field("slug", "This short name is taken. Choose another.", "name_taken")


def _hold(proposal: Proposal, doing: str, *statuses: str) -> None:
    vetting.hold()
    proposal.refresh_from_db()
    if proposal.status not in statuses:
        raise Refusal(
            "not_editable",
            f"This proposal cannot be {doing} now. Its status: {proposal.get_status_display()}.",
        )


def _settle(proposal: Proposal, status: Status) -> None:
    proposal.status = status
    proposal.save(update_fields=["status"])
    vetting.cancel_tasks(proposal)
