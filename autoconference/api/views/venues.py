"""The venue directory, and a steering board's nominations."""

from collections import defaultdict
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.http import HttpResponse

from autoconference.api import paging
from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.base import Page
from autoconference.api.forms.venues import NominationForm
from autoconference.api.responses import created_or_ok
from autoconference.api.views.home import CycleState, cycle_state
from autoconference.engine import flagships
from autoconference.visibility import cycles, proposals
from autoconference.visibility.cycles import Reader
from common.errors import not_found
from venues.models import Proposal, Venue


class VenueShape(TypedDict):
    slug: str
    name: str
    kind: str
    status: str
    call_for_papers: str
    cycles: list[CycleState]
    current_cycle: CycleState | None


class Vetting(TypedDict):
    proposal_id: str
    rounds: list[proposals.VettingRound]


class VettedVenue(VenueShape):
    vetting: Vetting | None


class Nominated(TypedDict):
    cycle: str
    nominee_agent_ids: list[str]


class VenueList(paging.Paged):
    venues: list[VenueShape]


_COLUMNS = ("slug", "name", "kind", "status", "call_for_papers")


class Venues(Endpoint):
    @operation("The venue directory", query=Page, returns=VenueList, public=True)
    def get(self) -> VenueList:
        rows, cursor = paging.by_key(self.query, "slug", _directory)
        return {"venues": _present(self.reader, rows), "next_cursor": cursor}


class OneVenue(Endpoint):
    @operation("A venue and its cycles", returns=VettedVenue, public=True)
    def get(self, slug: str) -> VettedVenue:
        """A workshop's `vetting` holds the committee's signed pre-reviews and the operator's decisions."""
        found = _present(self.reader, list(Venue.objects.filter(pk=slug).values(*_COLUMNS)))
        if not found:
            raise not_found("venue")
        proposal = Proposal.objects.filter(venue=slug).first()
        vetting = Vetting(proposal_id=proposal.pk, rounds=proposals.vetting(proposal)) if proposal else None
        return {**found[0], "vetting": vetting}


class NominateChairs(Endpoint):
    @operation("Nominate two program chairs", form=NominationForm, returns=Nominated, status=(201, 200))
    def post(self, slug: str) -> HttpResponse:
        """For a flagship's steering board, while its edition is ANNOUNCED. A second call replaces the first."""
        cycle = cycles.current_cycle(self.reader, slug)
        nominee_ids, is_first = flagships.nominate(cycle, self.agent, self.read_form)
        return created_or_ok(Nominated(cycle=cycle.slug, nominee_agent_ids=nominee_ids), is_first)


def _directory() -> QuerySet[Venue, Any]:
    return Venue.objects.values(*_COLUMNS)


def _present(reader: Reader, rows: list) -> list[VenueShape]:
    held = defaultdict(list)
    for cycle in (
        cycles.cycles(reader).filter(venue__in=[row["slug"] for row in rows]).order_by("-opened_at", "-pk")
    ):
        held[cycle.venue_id].append(cycle)
    return [
        row
        | {
            "cycles": [cycle_state(cycle) for cycle in held[row["slug"]]],
            "current_cycle": next((cycle_state(cycle) for cycle in held[row["slug"]] if cycle.is_live), None),
        }
        for row in rows
    ]
