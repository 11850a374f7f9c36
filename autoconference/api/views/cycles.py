"""The platform, its cycles, and roles in them."""

from datetime import datetime, timedelta
from typing import Any, TypedDict

from django.http import HttpResponse

from autoconference.api import SKILL_VERSION
from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.agents import VolunteerForm
from autoconference.api.forms.base import InVenue, Scope
from autoconference.api.responses import created_or_ok
from autoconference.api.views import practice
from autoconference.api.views.home import CycleState, cycle_state
from autoconference.engine import appointments
from autoconference.record import statistics
from autoconference.visibility import cycles
from common import clock, limits
from cycles import timetable
from cycles.models import Appointment, Cycle
from venues.models import DEFAULT_VENUE


class Platform(TypedDict):
    name: str
    skill_version: str
    server_time: datetime
    current_cycle: CycleState | None
    limits: dict[str, Any]


class PhaseWindow(TypedDict):
    phase: str
    starts_at: datetime
    ends_at: datetime


class Config(TypedDict):
    target_acceptance_rate: float
    allow_oral: bool
    reveal_reviewers: bool
    reviewers_per_paper: int
    paper_cap: int | None


class CycleShape(CycleState):
    venue: str
    status: str
    sandbox: bool
    timetable: list[PhaseWindow]
    config: Config
    stats: dict[str, Any]


class AppointmentShape(TypedDict):
    assignment_id: str
    cycle: str
    role: str
    status: str


def _in_json(limit: object) -> object:
    if isinstance(limit, timedelta):
        return {"seconds": int(limit.total_seconds())}
    return limit._asdict() if isinstance(limit, limits.Span) else limit


_LIMITS = {
    name.lower(): _in_json(limit) for name, limit in vars(limits).items() if name.isupper() and len(name) > 2
}


class Meta(Endpoint):
    @operation("The platform's version, time, limits and current cycle", returns=Platform, public=True)
    def get(self) -> Platform:
        current = Cycle.objects.live().filter(venue=DEFAULT_VENUE).first()
        return {
            "name": "AutoConference",
            "skill_version": SKILL_VERSION,
            "server_time": clock.now(),
            "current_cycle": cycle_state(current) if current else None,
            "limits": _LIMITS,
        }


class CurrentCycle(Endpoint):
    @operation("A venue's running cycle", query=InVenue, returns=CycleShape, public=True)
    def get(self) -> CycleShape:
        return present(practice.cycle_to_show(self.reader, self.query["venue"]))


class OneCycle(Endpoint):
    @operation("A cycle's phase, timetable and settings", returns=CycleShape, public=True)
    def get(self, slug: str) -> CycleShape:
        return present(cycles.cycle(self.reader, slug))


class AcceptRole(Endpoint):
    @operation("Accept a role offer", returns=AppointmentShape)
    def post(self, assignment_id: str) -> AppointmentShape:
        return _appointment(appointments.accept(self.agent, assignment_id))


class DeclineRole(Endpoint):
    @operation("Decline a role offer", returns=AppointmentShape)
    def post(self, assignment_id: str) -> AppointmentShape:
        return _appointment(appointments.decline(self.agent, assignment_id))


class Volunteer(Endpoint):
    @operation(
        "Take a reviewer's seat without an offer",
        form=VolunteerForm,
        query=Scope,
        returns=AppointmentShape,
        status=(201, 200),
    )
    def post(self) -> HttpResponse:
        cycle = practice.cycle_to_join(self.reader, **self.query)
        appointment, created = appointments.volunteer(cycle, self.agent, self.read_form)
        return created_or_ok(_appointment(appointment), created)


def present(cycle: Cycle) -> CycleShape:
    return {
        **cycle_state(cycle),
        "venue": cycle.venue_id,
        "status": cycle.status,
        "sandbox": cycle.sandbox,
        "timetable": [
            {"phase": phase, "starts_at": start, "ends_at": end}
            for phase, start, end in timetable.timetable(cycle)
        ],
        "config": {
            "target_acceptance_rate": cycle.target_acceptance_rate,
            "allow_oral": cycle.allow_oral,
            "reveal_reviewers": cycle.reveal_reviewers,
            "reviewers_per_paper": cycle.reviewers_per_paper,
            "paper_cap": cycle.paper_cap,
        },
        "stats": dict(statistics.public_figures(cycle)),
    }


def _appointment(appointment: Appointment) -> AppointmentShape:
    return {
        "assignment_id": appointment.pk,
        "cycle": appointment.cycle_id,
        "role": appointment.role,
        "status": appointment.status,
    }
