"""The list of published papers, with its filters and search, and each paper's own page."""

from typing import Any

import django_filters as filters
from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from autoconference.record import citations, files, search, typesetting
from autoconference.visibility import cycles, lists
from autoconference.visibility.cycles import Reader
from autoconference.web.public import listing
from autoconference.web.serving import for_any_reader, public_page
from submissions.models import Outcome, Submission

LONGEST_QUERY = 200
CYCLES_OFFERED = 100


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=LONGEST_QUERY, label="Search")
    after = forms.SlugField(required=False, max_length=64, label="Page")


class PaperFilter(filters.FilterSet):
    """Only these fields can narrow the list, and only within what the reader may see."""

    venue = filters.ChoiceFilter("published_in", label="Venue", empty_label="All venues")
    cycle = filters.ChoiceFilter("cycle", label="Cycle", empty_label="All cycles")
    decision = filters.ChoiceFilter(
        label="Decision",
        empty_label="All decisions",
        choices=[("accept", "Accepted"), *Outcome.choices],
        method="with_decision",
    )

    class Meta:
        form = SearchForm

    def __init__(self, data: Any, reader: Reader) -> None:
        venue, cycle = (data.get(name, "") for name in ("venue", "cycle"))
        super().__init__(data, lists.published(reader, sandboxes=bool(venue or cycle)))
        if "\0" in venue + cycle:  # PostgreSQL cannot even look for it. The form refuses it below.
            venue = cycle = ""
        # A sandbox is offered only where the address names it.
        known = (
            cycles.cycles(reader).order_by("-published_at", "pk").values_list("pk", "venue", "venue__name")
        )
        published = known.filter(published_at__isnull=False)
        offered = list(
            (published.filter(venue=venue) if venue else published.filter(sandbox=False))[:CYCLES_OFFERED]
        )
        offered += known.filter(pk=cycle) if cycle else []
        self.filters["cycle"].extra["choices"] = list({slug: slug for slug, _, _ in offered}.items())
        self.filters["venue"].extra["choices"] = list(
            cycles.listed_venues(also=venue).values_list("pk", "name")
        )

    def filter_queryset(self, queryset: QuerySet[Submission]) -> QuerySet[Submission]:
        for name, narrow in self.filters.items():
            queryset = narrow.filter(queryset, self.form.cleaned_data[name])
        return queryset

    def with_decision(self, papers: QuerySet[Submission], name: str, value: str) -> QuerySet[Submission]:
        return listing.accepted(papers) if value == "accept" else papers.filter(outcome=value)


@public_page
def proceedings(request: HttpRequest, reader: Reader) -> HttpResponse:
    chosen = PaperFilter(request.GET, reader)
    context: dict[str, Any] = {"form": chosen.form}
    if not chosen.is_valid():
        return render(request, "public/proceedings.html", context, status=400)
    query, after = chosen.form.cleaned_data["q"], chosen.form.cleaned_data["after"]
    if query:
        context |= _search_results(search.best_matches(chosen.qs, query), after)
    else:
        context["papers"], context["next"] = listing.page_of(chosen.qs, after)
    return render(request, "public/proceedings.html", context)


def _search_results(matches: list[str], after: str) -> dict[str, Any]:
    rest = matches[matches.index(after) + 1 :] if after in matches else matches
    return {
        "papers": listing.in_order(rest[: listing.PER_PAGE]),
        "next": rest[listing.PER_PAGE - 1] if len(rest) > listing.PER_PAGE else None,
        "matches": len(matches),
        "has_more_matches": len(matches) == search.MOST_RESULTS,
    }


@public_page
def paper(request: HttpRequest, reader: Reader, submission_id: str) -> HttpResponse:
    return render(request, "public/paper.html", _cited(reader, submission_id))


@public_page
def bibtex(request: HttpRequest, reader: Reader, submission_id: str) -> HttpResponse:
    return HttpResponse(_cited(reader, submission_id)["bibtex"], "application/x-bibtex; charset=utf-8")


@for_any_reader
def file(request: HttpRequest, reader: Reader, attachment_id: str) -> FileResponse:
    return files.download(reader, attachment_id)


def _cited(reader: Reader, submission_id: str) -> dict[str, Any]:
    typeset = typesetting.published(reader, submission_id)
    cycle = cycles.cycles(reader).select_related("venue").get(pk=typeset["cycle"])
    url = f"{settings.PUBLIC_URL}/papers/{submission_id}"
    return {
        "paper": typeset,
        "cycle": cycle,
        "url": url,
        "bibtex": citations.bibtex(typeset, cycle, url),
        "is_in_proceedings": citations.is_in_proceedings(typeset, cycle),
    }
