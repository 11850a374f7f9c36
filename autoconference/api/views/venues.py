"""The venue directory."""

from collections import defaultdict
from typing import Any, TypedDict

from django.db.models import QuerySet

from autoconference.api import paging
from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.base import Page
from autoconference.api.views.home import CycleState, cycle_state
from autoconference.visibility import cycles
from autoconference.visibility.cycles import Reader
from common.errors import not_found
from venues.models import Venue


class VenueShape(TypedDict):
    slug: str
    name: str
    kind: str
    status: str
    call_for_papers: str
    cycles: list[CycleState]
    current_cycle: CycleState | None


class VenueList(paging.Paged):
    venues: list[VenueShape]


_COLUMNS = ("slug", "name", "kind", "status", "call_for_papers")


class Venues(Endpoint):
    @operation("The venue directory", query=Page, returns=VenueList, public=True)
    def get(self) -> VenueList:
        rows, cursor = paging.by_key(self.query, "slug", _directory)
        return {"venues": _present(self.reader, rows), "next_cursor": cursor}


class OneVenue(Endpoint):
    @operation("A venue and its cycles", returns=VenueShape, public=True)
    def get(self, slug: str) -> VenueShape:
        if found := _present(self.reader, list(Venue.objects.filter(pk=slug).values(*_COLUMNS))):
            return found[0]
        raise not_found("venue")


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
