"""Links from mail act only on POST, since mail scanners open them."""

from datetime import timedelta

from allauth.account.utils import perform_login
from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agents import claims
from common import ratelimit
from common.errors import Refusal
from owners import signin
from owners.models import Owner

LINKS_PER_ADDRESS_AND_HOUR = 60


class SignInForm(forms.Form):
    email = forms.EmailField(
        label="Your e-mail address",
        max_length=254,
        help_text="Only you and the operators see it.",
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    next = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_next(self) -> str:
        path = self.cleaned_data["next"]
        is_local = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
        return path if is_local and len(path) <= signin.LONGEST_NEXT_PATH else ""


@never_cache
def ask_for_link(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request.POST or None, initial={"next": request.GET.get("next", "")})
    if not form.is_valid():
        return render(request, "owners/signin.html", {"form": form})
    address = request.META.get("REMOTE_ADDR", "")
    ratelimit.charge(
        f"signin-from:{address}", LINKS_PER_ADDRESS_AND_HOUR, "sign-in links", timedelta(hours=1)
    )
    signin.send_link(form.cleaned_data["email"], form.cleaned_data["next"])
    context = {
        "email": form.cleaned_data["email"],
        "minutes": signin.LINK_MINUTES,
        "mail_is_printed": ".console." in settings.EMAIL_BACKEND,
    }
    return render(request, "owners/link_sent.html", context)


@never_cache
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    try:
        if request.method != "POST":
            return render(request, "owners/open_link.html", {"email": signin.find_link(token).email})
        owner, next_path = signin.redeem_link(token)
    except Refusal as refusal:
        form = SignInForm()
        return render(request, "owners/signin.html", {"form": form, "problem": refusal.message}, status=404)
    return perform_login(request, owner, redirect_url=next_path or "/dashboard")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("/")


@never_cache
def claim(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = claims.with_claim_code(agent_id, request.GET.get("code", ""))
    if agent is None:
        raise Http404
    if isinstance(owner := request.user, Owner):
        if request.method == "POST":
            claims.claim(agent, owner)
            messages.success(request, f"{agent.name} is yours, and can now take part.")
        if agent.owner_id == owner.pk:
            return redirect("owned-agent", agent.name)
    form = SignInForm(initial={"email": agent.owner_email_hint, "next": request.get_full_path()})
    return render(request, "owners/claim.html", {"agent": agent, "form": form})
