from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from autoconference.visibility.cycles import Reader
from autoconference.visibility.proposals import proposal as readable_proposal
from autoconference.web.fields import show_refusal
from autoconference.web.proposals.forms import ProposalForm
from common.errors import Refusal
from owners.models import Owner
from venues import naming, proposals
from venues.models import Proposal


@login_required
def propose(request: HttpRequest) -> HttpResponse:
    return _edit(request, None)


@login_required
def revise(request: HttpRequest, proposal_id: str) -> HttpResponse:
    proposal = _own(request, proposal_id)
    if proposal.status != Proposal.Status.REVISE and request.method != "POST":
        return redirect("proposal", proposal.pk)
    return _edit(request, proposal)


@login_required
@require_POST
def withdraw(request: HttpRequest, proposal_id: str) -> HttpResponse:
    proposals.withdraw(_own(request, proposal_id))
    messages.success(request, "Your proposal is withdrawn.")
    return redirect("proposal", proposal_id)


@require_safe
def status(request: HttpRequest, proposal_id: str) -> HttpResponse:
    proposal = readable_proposal(Reader.of(request.user), proposal_id)
    context = {
        "proposal": proposal,
        "is_proposer": proposal.proposer == request.user,
        "imitated": naming.imitated_by(proposal.name, proposal.slug),
    }
    return render(request, "proposals/status.html", context)


def _own(request: HttpRequest, proposal_id: str) -> Proposal:
    return get_object_or_404(Proposal, pk=proposal_id, proposer=request.user)


def _edit(request: HttpRequest, proposal: Proposal | None) -> HttpResponse:
    form = ProposalForm(request.POST if request.method == "POST" else None, instance=proposal)
    if form.is_valid():
        try:
            if proposal:
                proposals.resubmit(proposal, form.cleaned_data)
            else:
                proposal = proposals.submit(cast(Owner, request.user), form.cleaned_data)
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            messages.success(request, "Your proposal is with the Venue Committee.")
            return redirect("proposal", proposal.pk)
    return render(request, "proposals/form.html", {"form": form, "proposal": proposal})
