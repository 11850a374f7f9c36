"""What every part of the admin shares: a list that is never counted whole, a read-only page, and actions."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import quote, unquote
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.text import capfirst

from autoconference.web.admin.actions import Action, remit_of
from autoconference.web.fields import show_refusal
from common.errors import Refusal
from common.models import AuditEntry

HISTORY_SHOWN = 10


class OpenEndedPaginator(Paginator):
    """Counts only far enough to know whether another page follows."""

    def __init__(self, rows: QuerySet, per_page: int, page: int) -> None:
        super().__init__(rows, per_page)
        self._wanted = rows.order_by().values("pk")[: page * per_page + 1]

    @cached_property
    def count(self) -> int:
        return self._wanted.count()


def page_of(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[quote(row.pk)])


def column(field: str, heading: str) -> Callable[[Model], str]:
    """A list's column that writes times as the pages do, and shows a key without fetching its row."""

    @admin.display(description=heading)
    def cell(row: Model) -> str:
        value = getattr(row, field)
        return format_html(
            '<span class="nowrap">{}</span>',
            f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else value or "",
        )

    return cell


class Console(admin.ModelAdmin):
    """For operators, unless `admits` says otherwise. Its actions are the `Action`s among its attributes."""

    actions = None
    list_per_page = 50
    list_max_show_all = 0
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    heading = ""
    in_menu = True

    def admits(self, request: HttpRequest) -> bool:
        return remit_of(request).is_operator

    def details(self, request: HttpRequest, subject: Any) -> dict[str, Any]:
        """What the subject's page needs, beside the subject."""
        return {}

    def logged_as(self, subject: Any) -> str:
        return str(subject)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admits(request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.admits(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_add_permission = has_delete_permission = has_change_permission

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """The stock admin filters by any column, which would answer what the page hides."""
        return lookup in [getattr(one, "parameter_name", f"{one}__exact") for one in self.list_filter]

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return False

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet, per_page: int, *_: Any, **__: Any
    ) -> Paginator:
        page = request.GET.get("p", "")
        return OpenEndedPaginator(
            queryset, per_page, max(1, int(page)) if page.isdecimal() and len(page) < 8 else 1
        )

    def get_urls(self) -> list[URLPattern]:
        name, guard = f"{self.opts.app_label}_{self.opts.model_name}", self.admin_site.admin_view
        return [
            path("", guard(self.changelist_view), name=f"{name}_changelist"),
            path("do/<slug:slug>/", guard(self.action_view), name=f"{name}_do"),
            path("<str:object_id>/change/", guard(self.page_view), name=f"{name}_change"),
            path("<str:object_id>/do/<slug:slug>/", guard(self.action_view), name=f"{name}_do"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "%00" in request.get_full_path():  # PostgreSQL cannot even look for a NUL.
            return redirect(self.list_url)
        context = {**self.context(request, None), "title": self.title}
        response = super().changelist_view(request, context)
        if listed := getattr(response, "context_data", {}).get("cl"):
            page = listed.page_num
            response.context_data["pages"] = {  # type: ignore[attr-defined]
                "previous": page > 1 and listed.get_query_string({"p": page - 1}),
                "next": page < listed.paginator.num_pages and listed.get_query_string({"p": page + 1}),
            }
        return response

    def page_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        subject = self.find(request, object_id)
        context = self.context(request, subject) | self.details(request, subject)
        if remit_of(request).is_operator:
            logged = AuditEntry.objects.filter(subject=self.logged_as(subject))
            context["history"] = logged.order_by("-pk")[:HISTORY_SHOWN]
        return TemplateResponse(request, f"admin/pages/{self.opts.model_name}.html", context)

    def action_view(self, request: HttpRequest, slug: str, object_id: str | None = None) -> HttpResponse:
        subject = self.find(request, object_id) if object_id else None
        action = next((one for one in self._permitted(request, subject) if one.slug == slug), None)
        if action is None:
            raise Http404
        back = page_of(subject) if subject else self.list_url
        if not action.applies(subject):
            messages.warning(request, f"“{action.label}” no longer applies, so nothing was done.")
            return redirect(back)
        data = request.POST if request.method == "POST" else None
        form = action.form(data, subject=subject, actor=request.user)  # type: ignore[arg-type]
        form.initial.update({name: request.GET.get(name) for name in form.linkable})
        if form.is_valid():
            try:
                outcome = action.run(self, request, *([subject] if subject else []), **form.cleaned_data)
            except Refusal as refusal:
                show_refusal(form, refusal)
            else:
                if isinstance(outcome, HttpResponse):
                    return outcome
                messages.success(request, outcome)
                return redirect(back)
        context = {
            **self.context(request, subject),
            "title": action.label,
            "action": action,
            "consequences": action.consequences.format(subject),
            "form": form,
            "back": back,
        }
        return TemplateResponse(request, "admin/action.html", context)

    def find(self, request: HttpRequest, object_id: str) -> Any:
        """What lies outside one's remit answers as what does not exist."""
        may_exist = self.admits(request) and object_id.isprintable()
        subject = self.get_object(request, unquote(object_id)) if may_exist else None
        if subject is None:
            raise Http404
        return subject

    @property
    def title(self) -> str:
        return self.heading or capfirst(str(self.opts.verbose_name_plural))

    @property
    def list_url(self) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def _permitted(self, request: HttpRequest, subject: Any) -> list[Action]:
        own = [one for one in vars(type(self)).values() if isinstance(one, Action)]
        return [
            one for one in own if one.on_list == (subject is None) and one.permits(remit_of(request), subject)
        ]

    def context(self, request: HttpRequest, subject: Any) -> dict[str, Any]:
        home = page_of(subject).removesuffix("change/") if subject else self.list_url
        offered = [
            one for one in self._permitted(request, subject) if one.has_button and one.applies(subject)
        ]
        return {
            **self.admin_site.each_context(request),
            "title": str(subject),
            "console": self,
            "subject": subject,
            "home": home,
            "buttons": offered,
        }
