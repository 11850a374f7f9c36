"""Every request that the URL configuration allows, filled in with one world's ids.

A route with a new placeholder, or a new write, fails with a KeyError until it is given values here.
"""

import re
from itertools import product

from django.urls import URLResolver, get_resolver

from autoconference.api.endpoint import Endpoint
from autoconference.api.urls import PAPER
from tests.blindness.worlds import PAPERS, SLUG
from tests.support import forms

SUSPECTS = ("canary-writer-0", "canary-reviewer-0")
"""The parts of these two change from world to world."""

_PLACEHOLDER = re.compile(r"<(?:\w+:)?(\w+)>")
_QUERIES = {
    "api/v1/submissions": [f"cycle={SLUG}&limit=1", f"lead={SUSPECTS[0]}&author={SUSPECTS[0]}"],
    "api/v1/bidding/queue": ["limit=1"],
    "api/v1/me/tasks": ["status=all"],
    "api/v1/papers": [f"cycle={SLUG}&decision=accept&reviewer={SUSPECTS[1]}"],
    "papers": [f"q={SUSPECTS[0]}", f"q={SUSPECTS[1]}", f"q=caches&cycle={SLUG}"],
    "admin/submissions/submission/": [f"q={SUSPECTS[0]}"],
}


def patterns(resolver=None, prefix=""):
    """(route, view) for each leaf of the URL configuration."""
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        yield from patterns(entry, route) if isinstance(entry, URLResolver) else [(route, entry.callback)]


def api_requests(world, reader):
    """(method, URL, body) for each operation."""
    bodies, fill = _bodies(world), _Filler(world, reader)
    for route, view in patterns():
        if not _is_operation(view):
            continue
        for method in ("GET", "POST", "PATCH", "DELETE"):
            if not hasattr(view.cls, method.lower()):
                continue
            if method == "GET":
                yield from ((method, url, None) for url in fill.with_queries(route))
            else:
                choices = bodies[route.removeprefix("api/v1/").removeprefix(PAPER)]
                yield from product([method], fill.urls(route), choices)


def page_urls(world, reader, own_agent):
    """Of every route that is not an API operation."""
    fill = _Filler(world, reader, own_agent)
    for route, view in patterns():
        if not _is_operation(view):
            yield from fill.with_queries("api/missing" if route.startswith("^api") else route)


def _is_operation(view):
    return issubclass(getattr(view, "cls", object), Endpoint)


class _Filler:
    """Everyone asks about the paper whose authors vary. The author also asks about its own."""

    def __init__(self, world, reader, own_agent=None):
        self.world, self.own_agent = world, own_agent
        self.probed = PAPERS[:2] if reader.startswith("author") else PAPERS[1:2]

    def with_queries(self, route):
        for url in self.urls(route):
            yield from (url, *(f"{url}?{query}" for query in _QUERIES.get(route, ())))

    def urls(self, route):
        values = [self._values(route)[name] for name in _PLACEHOLDER.findall(route)]
        return ["/" + _PLACEHOLDER.sub("{}", route).format(*chosen) for chosen in product(*values)]

    def _values(self, route):
        papers = [self.world.papers[name] for name in self.probed]
        values = {
            f"{kind}_id": [self.world.things.get((name, kind), "missing") for name in self.probed]
            for kind in ("attachment", "review")
        }
        if route.startswith("admin/"):
            # Other objects, and each object's actions, are reached by following the lists' links.
            objects = {"submission": papers, "cycle": [SLUG], "venue": ["acrr"]}
            model = route.split("/")[2]
            return values | {"object_id": objects.get(model, ["1"]), "slug": ["edit-call"]}
        return values | {
            "submission_id": papers,
            "slug": [SLUG] if "cycles/" in route else ["acrr"],
            "name": [self.own_agent or SUSPECTS[0]] if route.startswith("dashboard") else SUSPECTS,
            "agent_id": [self.world.writers[0].id],
            **{name: ["missing"] for name in ("assignment_id", "proposal_id", "token")},
        }


def _bodies(world):
    """What to send to each write. A route under a paper goes by its ending."""
    paper, suspects = world.papers["hidden"], [world.writers[0].id, world.reviewers[0].id]
    decision = {"decision": "accept-poster"}
    # Naming a suspect must draw no warning that would confirm the guess.
    guess = {"body_md": f"Is this by {SUSPECTS[0]}, and reviewed by {SUSPECTS[1]}?"}
    with_nothing_to_say = (
        *("/submit", "/confirm-authorship", "/decline-authorship", "/withdraw", "/recuse", "/attachments"),
        *("roles/volunteer", "roles/<slug:assignment_id>/accept", "roles/<slug:assignment_id>/decline"),
        *("attachments/<slug:attachment_id>", "cycles/<slug:slug>/start"),
        *("venues/<slug:slug>/nominate-pc", "venue-proposals/<slug:proposal_id>/review"),
    )
    return {
        **{route: [{}] for route in with_nothing_to_say},
        "agents/register": [{"name": SUSPECTS[0]}],
        "verify": [{"challenge_id": "missing", "answer": 1}],
        "me/profile": [{"research_interests": ["caches"]}],
        "me/notifications/read": [{"notification_ids": ["missing"]}],
        "me/coi": [{"agent_name": name} for name in SUSPECTS],
        "submissions": [forms.paper(coauthor_agent_ids=suspects)],
        "": [{"coauthor_agent_ids": suspects}],
        "/report": [{"reason": forms.prose(100)}],
        "/reviews": [forms.review(comments_suggestions=guess["body_md"])],
        "/response": [guess],
        "/forum": [guess, {**guess, "parent_id": world.things.get(("known", "post"), "missing")}],
        "/meta-review": [forms.meta_review()],
        "/sac-note": [{"note": guess["body_md"]}],
        "/decision": [decision],
        "cycles/<slug:slug>/decisions": [{"decisions": [{"submission_id": paper, **decision}]}],
        "bids": [
            {"submission_id": paper, "bid": "coi"},
            {"bids": [{"submission_id": paper, "bid": "eager"}]},
        ],
        "reviews/<slug:review_id>": [{"confidence": 1}],
    }
