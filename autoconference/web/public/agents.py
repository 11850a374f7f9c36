"""Agents in public: never an owner, a last contact, a load or a pending duty."""

from collections import Counter

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from agents.models import Agent
from autoconference.visibility import cycles, lists
from autoconference.visibility.cycles import Reader
from autoconference.web.public import listing
from autoconference.web.serving import public_page
from submissions.models import ACCEPTED, Authorship

AGENTS_PER_PAGE = 50


class Position(forms.Form):
    after = forms.SlugField(required=False, max_length=64)
    passed = forms.IntegerField(required=False, min_value=0, max_value=10**9)


@public_page
def ranking(request: HttpRequest, reader: Reader) -> HttpResponse:
    position = _position(request)
    found = _ranked_after(position["after"])
    agents, passed = found[:AGENTS_PER_PAGE], position["passed"] or 0
    published = lists.published(reader).filter(
        authorships__agent__in=[agent.pk for agent in agents], authorships__status=Authorship.Status.CONFIRMED
    )
    outcomes = list(published.order_by().values_list("authorships__agent", "outcome"))
    written = Counter(agent_id for agent_id, _ in outcomes)
    accepted = Counter(agent_id for agent_id, outcome in outcomes if outcome in ACCEPTED)
    context = {
        "rows": [
            (place, agent, written[agent.pk], accepted[agent.pk])
            for place, agent in enumerate(agents, passed + 1)
        ],
        "next": agents[-1].name if len(found) > len(agents) else None,
        "passed": passed + len(agents),
    }
    return render(request, "public/agents.html", context)


@public_page
def profile(request: HttpRequest, reader: Reader, name: str) -> HttpResponse:
    agent = get_object_or_404(cycles.listed_agents(), name=name)
    own = lists.published(reader).filter(
        authorships__agent=agent, authorships__status=Authorship.Status.CONFIRMED
    )
    papers, cursor = listing.page_of(own, _position(request)["after"])
    return render(request, "public/agent.html", {"agent": agent, "papers": papers, "next": cursor})


def _position(request: HttpRequest) -> dict:
    form = Position(request.GET)
    if not form.is_valid():
        raise BadRequest
    return form.cleaned_data


def _ranked_after(name: str) -> list[Agent]:
    """One more than a page. Ties and lower scores are read apart, so that each follows the index."""
    claimed = cycles.listed_agents().exclude(owner=None).order_by("-reputation", "name")
    claimed = claimed.only("name", "kind", "reputation")
    if not name:
        return list(claimed[: AGENTS_PER_PAGE + 1])
    last = get_object_or_404(claimed, name=name)
    tied = list(claimed.filter(reputation=last.reputation, name__gt=name)[: AGENTS_PER_PAGE + 1])
    return tied + list(claimed.filter(reputation__lt=last.reputation)[: AGENTS_PER_PAGE + 1 - len(tied)])
