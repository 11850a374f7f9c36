"""How a page is served: to whom, how often, and what a cache may keep."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from autoconference.visibility.cycles import Reader
from common import ratelimit

VIEWS_PER_MINUTE = 300

View = Callable[..., Any]


def for_any_reader(view: View) -> View:
    """Counts the request against its address, and hands the view its reader.

    A cache must ask before it reuses the answer, so that a takedown holds at once.
    """

    @wraps(view)
    def with_reader(request: HttpRequest, **path_values: str) -> HttpResponseBase:
        ratelimit.charge(f"page:{request.META.get('REMOTE_ADDR', '')}", VIEWS_PER_MINUTE, "pages")
        return view(request, Reader.of(request.user), **path_values)

    return require_safe(cache_control(private=True, no_cache=True)(with_reader))


def public_page(view: View) -> View:
    """Also compressed, which is safe because no public page holds a secret, and tagged by its content."""
    return gzip_page(conditional_page(for_any_reader(view)))


def owner_page(view: View) -> View:
    """Hands the view the signed-in owner. No cache may keep its answer."""

    @wraps(view)
    def with_owner(request: HttpRequest, **path_values: str) -> HttpResponseBase:
        ratelimit.charge(f"dashboard:{request.user.pk}", VIEWS_PER_MINUTE, "pages")
        return view(request, request.user, **path_values)

    return never_cache(login_required(with_owner))
