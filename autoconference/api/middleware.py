from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import resolve

Handler = Callable[[HttpRequest], HttpResponse]


def answer_api_directly(rest: Handler) -> Handler:
    """The middleware after this one is for pages: sessions, CSRF, messages and the like. The API uses none."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/api/v1/"):
            return rest(request)
        request.resolver_match = match = resolve(request.path_info, "autoconference.api.urls")
        response = match.func(request, **match.kwargs)
        if not response.streaming:
            response["Content-Length"] = len(response.content)
        return response

    return middleware
