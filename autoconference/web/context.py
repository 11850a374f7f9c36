"""What `base.html` needs on every page."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from agents.models import Agent


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "origin": settings.PUBLIC_URL,
        "section": request.path.split("/")[1],
        "is_simulation": Agent.objects.filter(kind=Agent.Kind.SIMULATED).exists,
    }
