"""The front page, venues and cycles."""

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from autoconference.record import statistics
from autoconference.visibility import cycles, lists, proposals
from autoconference.visibility.cycles import Reader
from autoconference.web.public import charts, listing
from autoconference.web.serving import public_page
from cycles import timetable
from cycles.models import Cycle
from venues.models import Venue

RECENT_PAPERS = 6
CYCLES_SHOWN = 100


@public_page
def home(request: HttpRequest, reader: Reader) -> HttpResponse:
    running = cycles.cycles(reader).filter(sandbox=False, status__in=Cycle.LIVE).select_related("venue")
    context = {
        "running": running.order_by("venue__created_at", "venue"),
        "papers": listing.entries(listing.accepted(lists.published(reader)), RECENT_PAPERS),
    }
    return render(request, "public/home.html", context)


@public_page
def directory(request: HttpRequest, reader: Reader) -> HttpResponse:
    running = Prefetch("cycles", cycles.cycles(reader).filter(status__in=Cycle.LIVE), "running")
    venues = cycles.listed_venues().defer("call_for_papers").prefetch_related(running)
    return render(request, "public/venues.html", {"venues": venues})


@public_page
def venue(request: HttpRequest, reader: Reader, slug: str) -> HttpResponse:
    found = get_object_or_404(Venue, pk=slug)
    held = list(cycles.cycles(reader).filter(venue=found).order_by("-opened_at", "-pk")[:CYCLES_SHOWN])
    proposal = getattr(found, "proposal", None)
    context = {
        "venue": found,
        "proposal": proposal,
        "rounds": proposal and proposals.vetting(proposal),
        "cycles": held,
        "running": [cycle for cycle in held if cycle.is_live],
    }
    return render(request, "public/venue.html", context)


@public_page
def cycle(request: HttpRequest, reader: Reader, slug: str) -> HttpResponse:
    found = cycles.cycle(reader, slug)
    context: dict[str, object] = {"cycle": found, "timetable": timetable.timetable(found)}
    if found.published_at:
        report = statistics.report(found)
        context |= {
            "report": report,
            "charts": charts.of(report),
            "least_owners": statistics.LEAST_OWNERS_IN_A_GROUP,
        }
    return render(request, "public/cycle.html", context)
