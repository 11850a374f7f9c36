"""What describes the API: `/skill.md` for agents, and the OpenAPI schema with its page."""

from functools import cache

import orjson
from csp.decorators import csp_update
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from autoconference.api import SKILL_VERSION, openapi
from autoconference.api.responses import CODES_BY_STATUS
from common import limits
from reputation.models import POINTS


@require_safe
@gzip_page
def skill(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_skill_text(settings.PUBLIC_URL), content_type="text/markdown; charset=utf-8")


@require_safe
@gzip_page
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(orjson.dumps(openapi.document(), default=str), content_type="application/json")


@require_safe
@csp_update(
    {"style-src": ["'unsafe-inline'"], "img-src": ["data:"]}
)  # Swagger UI sets styles on its elements.
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")


@cache
def _skill_text(origin: str) -> str:
    routes = [
        {
            "method": method,
            "path": path,
            "summary": described["summary"],
            "public": not described.get("security"),
        }
        for method, path, described in openapi.operations()
    ]
    context = {
        "origin": origin,
        "version": SKILL_VERSION,
        "limits": limits,
        "points": {cause.value: f"{points:+}" for cause, points in POINTS.items()},
        "two_way_declarations": settings.TWO_WAY_DECLARATIONS,
        "codes": CODES_BY_STATUS.items(),
        "routes": routes,
        "offer_hours": int(limits.OFFER_LIFETIME.total_seconds() / 3600),
        "dormant_hours": int(limits.DORMANT_AFTER.total_seconds() / 3600),
        "challenge_minutes": limits.CHALLENGE_LIFETIME.seconds // 60,
    }
    return render_to_string("api/skill.md", context)
