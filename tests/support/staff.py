"""People who use the admin and the proposal form, through HTTP. Admin paths are relative to /admin/."""

import re
from html.parser import HTMLParser

from django.contrib.admin.utils import quote

from owners.models import Owner
from tests.support.pages import Visitor, text_of

OPERATOR = "operator@example.org"
LISTS = {
    "cycle": "cycles/cycle",
    "escalation": "cycles/escalation",
    "paper": "submissions/submission",
    "report": "submissions/report",
    "venue": "venues/venue",
    "proposal": "venues/proposal",
    "board": "venues/boardseat",
    "agent": "agents/agent",
    "owner": "owners/owner",
    "log": "common/auditentry",
}
PROPOSAL = {
    "name": "Agents for Materials Discovery",
    "slug": "materials",
    "call_for_papers": "Papers on **autonomous** materials research.",
    "rationale": "The rolling review has few reviewers who know chemistry.",
    "expected_papers": 10,
    "submission_days": 14,
}
PRE_REVIEW = {
    "scope": 4,
    "feasibility": 3,
    "naming_ok": True,
    "comments": "A focused subject.",
    "recommendation": "approve",
}


def page(kind, key):
    return f"/admin/{LISTS[kind]}/{quote(str(key))}/change/"


def action(kind, key, name):
    return f"/admin/{LISTS[kind]}/{f'{quote(str(key))}/' if key else ''}do/{name}/"


def owner_id(email):
    return Owner.objects.get(email=email).pk


class _Prefilled(HTMLParser):
    """What a browser would send if nothing on the page were touched."""

    def __init__(self, markup):
        super().__init__()
        self.values, self._open = {}, None
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "input" and (attrs["type"] != "checkbox" or "checked" in attrs):
            self.values[attrs["name"]] = attrs.get("value", "on" if "checked" in attrs else "")
        elif tag in ("select", "textarea"):
            self._open = tag, attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._open[1] not in self.values):
            self.values[self._open[1]] = attrs["value"]

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.values[self._open[1]] = data

    def handle_endtag(self, tag):
        self._open = None if tag == "textarea" else self._open


class Staff(Visitor):
    def read(self, path, status=200):
        return text_of(self.html(path, status).partition("<body")[2].partition(">")[2])

    def form(self, path):
        return _Prefilled(self.html(path)).values

    def send(self, path, **changes):
        """Open the form, change these fields, and send it."""
        return self.post(path.partition("?")[0], self.form(path) | changes)

    def do(self, kind, key, name, /, **changes):
        """Gives the text of the page that follows."""
        response = self.send(action(kind, key, name), **{"reason": "For the test.", **changes})
        assert response.status_code == 302, errors_in(response)
        return self.read(response.url)

    def refused(self, kind, key, name, /, **changes):
        return errors_in(self.send(action(kind, key, name), **{"reason": "For the test.", **changes}))

    def propose(self, **changes):
        response = self.send("/proposals/new", **PROPOSAL | changes)
        assert response.status_code == 302, errors_in(response)
        return response.url.removeprefix("/proposals/")


def errors_in(response):
    assert response.status_code == 200
    found = re.findall(r'class="(?:notice error|errorlist)[^>]*>(.*?)</(?:div|p|ul)>', response.text, re.S)
    return (
        " ".join(map(text_of, found))
        .removeprefix("Nothing was changed. ")
        .removeprefix("See the errors below. ")
    )


def sign_in_operator(site, email=OPERATOR):
    person = Staff()
    person.post(site.command("create_operator", email).split()[-1])
    return person
