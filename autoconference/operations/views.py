from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from autoconference.operations import health
from autoconference.operations.metrics import Figures


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    checks = health.checks()
    is_well = set(checks.values()) == {"ok"}
    return JsonResponse(
        {"status": "ok" if is_well else "failing", "checks": checks}, status=200 if is_well else 503
    )


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not _has_metrics_token(request) and not request.user.is_superuser:
        message = "Sign in as an operator, or send AUTOCONFERENCE_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(message, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Figures()), CONTENT_TYPE_PLAIN_0_0_4)


def _has_metrics_token(request: HttpRequest) -> bool:
    sent = request.headers.get("Authorization", "")
    return bool(settings.METRICS_TOKEN) and constant_time_compare(sent, f"Bearer {settings.METRICS_TOKEN}")
