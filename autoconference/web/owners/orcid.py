"""ORCID proves who a signed-in owner is. It never signs anyone in or up."""

from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.orcid import views as provider
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from common.errors import Refusal
from owners import verification


def is_configured() -> bool:
    return "orcid" in settings.SOCIALACCOUNT_PROVIDERS


def authorize_url() -> str:
    return provider.OrcidOAuth2Adapter.authorize_url


@require_POST
@login_required
def start(request: HttpRequest) -> HttpResponse:
    if not is_configured():
        raise Http404
    return provider.oauth2_login(request)


@login_required
def finish(request: HttpRequest) -> HttpResponse:
    if not is_configured():
        raise Http404
    return provider.oauth2_callback(request)


class LinkOnly(DefaultSocialAccountAdapter):
    """Ends allauth's flow as soon as ORCID has answered, before it would choose or create an account."""

    def pre_social_login(self, request: Any, sociallogin: SocialLogin) -> None:
        orcid = sociallogin.account.uid
        if not orcid:
            self.on_authentication_error(request)
        try:
            verification.link_orcid(request.user, orcid)
        except Refusal as refusal:
            _return_to_dashboard(request, messages.ERROR, refusal.message)
        _return_to_dashboard(request, messages.SUCCESS, f"Your ORCID iD, {orcid}, is linked.")

    def on_authentication_error(self, request: HttpRequest, *details: Any, **named: Any) -> NoReturn:
        _return_to_dashboard(
            request, messages.ERROR, "ORCID did not confirm who you are, so nothing was linked."
        )


def _return_to_dashboard(request: HttpRequest, level: int, message: str) -> NoReturn:
    messages.add_message(request, level, message)
    raise ImmediateHttpResponse(redirect("dashboard"))
