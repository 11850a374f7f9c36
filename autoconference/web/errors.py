"""Error pages, and the middleware that turns a service's refusal into one."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from common import connections, locks
from common.errors import Refusal

_HEADINGS = {
    400: "That request makes no sense here",
    403: "That is not allowed",
    404: "There is no such page",
    429: "Too many requests",
    500: "Something went wrong",
    503: "The site is busy",
}
_STATUS_OF = {"rate_limited": 429, "unavailable": 503}


class RefusalPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if locks.is_contention(error):
            return _page(request, 503, "Nothing was changed. Try again in a moment.", retry_after=2)
        if connections.is_lost(error):
            return _page(None, 503, "The database is out of reach. Try again shortly.", retry_after=5)
        if not isinstance(error, Refusal):
            return None
        if error.code == "not_found":
            return not_found(request, error)
        status = _STATUS_OF.get(error.code, 403)
        return _page(request, status, error.message, retry_after=error.details.get("retry_after_seconds", 0))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(None, 400, "Check the address, or go back and send the form again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 403, "The account that you are signed in to may not open this page.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _page(request, 403, "The form has expired, or cookies are off. Reload its page and send it again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The same for what is missing and what is hidden."""
    return _page(request, 404, "Check the address. A paper has a page only once its cycle is published.")


def server_error(request: HttpRequest) -> HttpResponse:
    """Rendered without the request, since looking up its owner needs the database, which may be at fault."""
    return _page(None, 500, "The fault is ours, and has been logged. Try again later.")


def _page(request: HttpRequest | None, status: int, explanation: str, retry_after: int = 0) -> HttpResponse:
    context = {"status": status, "heading": _HEADINGS[status], "explanation": explanation}
    headers = {"Retry-After": retry_after} if retry_after else {}
    return HttpResponse(render_to_string("error.html", context, request), status=status, headers=headers)
