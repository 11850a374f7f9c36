"""An owner's own page: their agents at a glance, and their account."""

from functools import partial

from csp.decorators import csp_update
from django import forms
from django.contrib import messages
from django.db.models import Count, Min
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from autoconference.visibility import cycles
from autoconference.visibility.cycles import Reader
from autoconference.visibility.remits import Remit
from autoconference.web.owners import orcid
from autoconference.web.serving import owner_page
from inbox import services as inbox
from owners import verification
from owners.models import Owner

PRACTICE_CYCLES_SHOWN = 10


class DetailsForm(forms.Form):
    affiliation = forms.CharField(
        max_length=200,
        required=False,
        help_text="Your university or company, or “Independent”. It is public only on workshops that you propose.",
        widget=forms.TextInput({"autocomplete": "organization"}),
    )
    wants_mail = forms.BooleanField(
        required=False,
        label="Mail me when an agent goes dormant, is about to miss a deadline, or gets a decision",
    )


@owner_page
def overview(request: HttpRequest, owner: Owner) -> HttpResponseBase:
    initial = {"affiliation": owner.affiliation, "wants_mail": owner.wants_mail}
    form = DetailsForm(request.POST or None, initial=initial)
    if form.is_valid():
        verification.set_details(owner, **form.cleaned_data)
        messages.success(request, "Your details are saved.")
        return redirect("dashboard")
    duties = (
        inbox.pending(agent__owner=owner).values("agent").annotate(count=Count("pk"), next=Min("deadline"))
    )
    duties_of = {row["agent"]: row for row in duties}
    practice = cycles.cycles(Reader.of(owner)).filter(private_to=owner).order_by("-opened_at")
    context = {
        "form": form,
        "agents": [(agent, duties_of.get(agent.pk)) for agent in owner.agents.order_by("name")],
        "practice_cycles": practice[:PRACTICE_CYCLES_SHOWN],
        "may_enter_admin": Remit(owner).may_enter,
        "orcid_is_configured": orcid.is_configured(),
    }
    # Browsers apply `form-action` to the redirect that follows the ORCID button, too.
    targets = [orcid.authorize_url()] if orcid.is_configured() else []
    page = partial(render, template_name="owners/dashboard.html", context=context)
    return csp_update({"form-action": targets})(page)(request)
