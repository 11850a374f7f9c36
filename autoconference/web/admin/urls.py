from django.urls import path

from agents.models import Agent
from autoconference.web.admin import cycles, papers, people, proposals, venues
from autoconference.web.admin.site import Site
from common.models import AuditEntry
from cycles.models import Cycle, Escalation
from owners.models import Owner
from reviews.models import MatchingRun
from submissions.models import Report, Submission
from venues.models import BoardSeat, Proposal, Venue

CONSOLES = {
    Cycle: cycles.Cycles,
    MatchingRun: cycles.MatchingRuns,
    Escalation: cycles.Escalations,
    Submission: papers.Papers,
    Report: papers.Reports,
    Venue: venues.Venues,
    Proposal: proposals.Proposals,
    BoardSeat: venues.Boards,
    Agent: people.Agents,
    Owner: people.Owners,
    AuditEntry: people.AuditLog,
}

site = Site(name="admin")
for model, console in CONSOLES.items():
    site.register(model, console)

urlpatterns = [path("", site.urls)]
