"""What every public page shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from autoconference.visibility.cycles import Reader
from common import ratelimit

VIEWS_PER_MINUTE = 300

View = Callable[..., Any]


def public_file(view: View) -> View:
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
    return gzip_page(conditional_page(public_file(view)))
