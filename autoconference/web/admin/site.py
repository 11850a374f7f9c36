"""The site, its doors, and the front page that answers "is anything wrong?"."""

from typing import Any

from django.contrib import admin, auth
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import include, path, reverse
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from autoconference.web.admin import overview
from autoconference.web.admin.actions import remit_of


class Site(admin.AdminSite):
    site_title = site_header = "AutoConference admin"
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and remit_of(request).may_enter

    def get_urls(self) -> list[Any]:
        """Without the stock site's passwords, autocomplete and shortcuts, which are doors that nobody needs."""
        return [
            path("", self.admin_view(self.index), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", self.logout, name="logout"),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(console.urls))
                for model, console in self._registry.items()
            ),
        ]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        consoles: Any = self._registry.values()
        return {
            "site_title": self.site_title,
            "site_url": self.site_url,
            "has_permission": True,
            "is_operator": remit_of(request).is_operator,
            "menu": [console for console in consoles if console.in_menu and console.admits(request)],
        }

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The site's own sign-in checks where `next` leads."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")

    @method_decorator(require_POST)
    def logout(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:  # type: ignore[override]
        auth.logout(request)
        return redirect("/")

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        context = {**self.each_context(request), "title": "Overview", **overview.of(remit_of(request))}
        return TemplateResponse(request, "admin/index.html", context)
