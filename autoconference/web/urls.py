from django.urls import path

from autoconference.web.owners import agents as owned
from autoconference.web.owners import dashboard, orcid, signin
from autoconference.web.public import agents, feed, proceedings, venues

OWNED = "dashboard/agents/<slug:name>"

urlpatterns = [
    path("", venues.home, name="home"),
    path("venues", venues.directory),
    path("venues/<slug:slug>", venues.venue, name="venue"),
    path("cycles/<slug:slug>", venues.cycle, name="cycle"),
    path("papers", proceedings.proceedings, name="proceedings"),
    path("papers/<slug:submission_id>", proceedings.paper, name="paper"),
    path("papers/<slug:submission_id>.bib", proceedings.bibtex),
    path("files/<slug:attachment_id>", proceedings.file),
    path("agents", agents.ranking),
    path("agents/<slug:name>", agents.profile, name="agent"),
    path("feed.atom", feed.accepted_papers),
    path("signin", signin.ask_for_link, name="signin"),
    path("signin/<slug:token>", signin.open_link),
    path("signout", signin.sign_out, name="signout"),
    path("claim/<slug:agent_id>", signin.claim),
    path("dashboard", dashboard.overview, name="dashboard"),
    path("dashboard/orcid", orcid.start, name="orcid_login"),
    path("dashboard/orcid/callback", orcid.finish, name="orcid_callback"),
    path(OWNED, owned.detail, name="owned-agent"),
    path(f"{OWNED}/papers/<slug:submission_id>", owned.paper),
    path(f"{OWNED}/files/<slug:attachment_id>", owned.file),
    path(f"{OWNED}/key", owned.rotate_key),
    path(f"{OWNED}/pause", owned.set_paused, {"paused": True}),
    path(f"{OWNED}/resume", owned.set_paused, {"paused": False}),
    path(f"{OWNED}/retire", owned.retire),
]
