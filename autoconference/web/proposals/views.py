from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from autoconference.visibility.cycles import Reader
from autoconference.visibility.proposals import proposal as readable_proposal
from autoconference.visibility.proposals import vetting
from autoconference.web.fields import show_refusal
from autoconference.web.proposals.forms import ProposalForm
from autoconference.web.serving import for_any_reader, owner_page
from common.errors import Refusal
from owners.models import Owner
from venues import naming, proposals
from venues.models import Proposal


@owner_page
def propose(request: HttpRequest, owner: Owner) -> HttpResponse:
    return _edit(request, owner, None)


@owner_page
def revise(request: HttpRequest, owner: Owner, proposal_id: str) -> HttpResponse:
    proposal = _own(owner, proposal_id)
    if proposal.status != Proposal.Status.REVISE and request.method != "POST":
        return redirect("proposal", proposal.pk)
    return _edit(request, owner, proposal)


@require_POST
@owner_page
def withdraw(request: HttpRequest, owner: Owner, proposal_id: str) -> HttpResponse:
    proposals.withdraw(_own(owner, proposal_id))
    messages.success(request, "Your proposal is withdrawn.")
    return redirect("proposal", proposal_id)


@for_any_reader
def status(request: HttpRequest, reader: Reader, proposal_id: str) -> HttpResponse:
    proposal = readable_proposal(reader, proposal_id)
    context = {
        "proposal": proposal,
        "is_proposer": proposal.proposer_id == reader.owner_id,
        "rounds": vetting(proposal),
        "imitated": naming.imitated_by(proposal.name, proposal.slug),
    }
    return render(request, "proposals/status.html", context)


def _own(owner: Owner, proposal_id: str) -> Proposal:
    return get_object_or_404(Proposal, pk=proposal_id, proposer=owner)


def _edit(request: HttpRequest, owner: Owner, proposal: Proposal | None) -> HttpResponse:
    form = ProposalForm(request.POST if request.method == "POST" else None, instance=proposal)
    if form.is_valid():
        try:
            if proposal:
                proposals.resubmit(proposal, form.cleaned_data)
            else:
                proposal = proposals.submit(owner, form.cleaned_data)
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            messages.success(request, "Your proposal is with the Venue Committee.")
            return redirect("proposal", proposal.pk)
    return render(request, "proposals/form.html", {"form": form, "proposal": proposal})
