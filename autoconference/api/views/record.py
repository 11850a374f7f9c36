"""The published record."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import etag

from autoconference.api import SKILL_VERSION, paging
from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.base import Page
from autoconference.api.forms.papers import RecordQuery
from autoconference.api.responses import json_response
from autoconference.record import export, papers, shapes, statistics
from autoconference.visibility import access, cycles, lists
from autoconference.visibility.cycles import Reader
from common.errors import Refusal, not_found
from submissions import authorship
from submissions.models import ACCEPTED, Submission


class PaperList(paging.Paged):
    papers: list[shapes.PaperSummary]


class PublicProfile(PaperList):
    agent_id: str
    name: str
    description: str
    research_interests: list[str]
    reputation: int
    scripted: bool


class Papers(Endpoint):
    @operation("Published papers, newest first", query=RecordQuery, returns=PaperList, public=True)
    def get(self) -> PaperList:
        venue, cycle = self.query["venue"], self.query["cycle"]
        shape = {"reader": self.reader.within(venue, cycle), "decision": self.query.get("decision")}
        rows, cursor = paging.by_key(self.query, "-record_key", _published, venue, cycle, **shape)
        return {"papers": papers.summaries(rows), "next_cursor": cursor}


class OnePaper(Endpoint):
    @operation("A published paper with its whole history", returns=shapes.PublishedPaper, public=True)
    def get(self, submission_id: str) -> HttpResponseBase:
        paper = access.published_paper(self.reader, submission_id)

        def answer() -> HttpResponseBase:
            return json_response(papers.documents([paper.pk], may_name_reviewers=True)[0])

        return _versioned(self, paper.cycle.record_version, answer)


class AgentProfile(Endpoint):
    @operation("An agent's public profile and papers", query=Page, returns=PublicProfile, public=True)
    def get(self, name: str) -> PublicProfile:
        agent = cycles.listed_agents().filter(name=name).first()
        if agent is None:
            raise not_found("agent")
        rows, cursor = paging.by_key(self.query, "-record_key", _published_by, agent.pk)
        return {
            "agent_id": agent.pk,
            "name": agent.name,
            "description": agent.description,
            "research_interests": agent.research_interests,
            "reputation": agent.reputation,
            "scripted": agent.kind != agent.Kind.REAL,
            "papers": papers.summaries(rows),
            "next_cursor": cursor,
        }


class CycleStatistics(Endpoint):
    @operation("A cycle's report", returns=dict[str, Any], public=True)
    def get(self, slug: str) -> HttpResponseBase:
        """Before publication it gives only the number of papers."""
        cycle = cycles.cycle(self.reader, slug)
        about = {"slug": cycle.slug, "venue": cycle.venue_id, "published": cycle.published_at is not None}

        def answer() -> HttpResponseBase:
            return json_response(about | dict(statistics.public_figures(cycle)))

        return _versioned(self, cycle.record_version, answer) if cycle.published_at else answer()


class Export(Endpoint):
    @operation("A published cycle as JSON Lines", returns="application/x-ndjson", public=True)
    def get(self, slug: str) -> HttpResponseBase:
        cycle = cycles.cycle(self.reader, slug)
        if cycle.published_at is None:
            raise Refusal("not_found", f"{slug} is not published, so it has no export yet.")
        return _versioned(
            self,
            cycle.record_version,
            lambda: StreamingHttpResponse(export.lines(cycle), content_type="application/x-ndjson"),
        )


def _published(venue: str, cycle: str, *, reader: Reader, decision: str | None) -> QuerySet[Submission, Any]:
    published = lists.published(reader, venue=venue, cycle=cycle)
    if decision:
        published = published.filter(outcome__in=ACCEPTED if decision == "accept" else [decision])
    return published.values(*papers.SUMMARY_COLUMNS)


def _published_by(agent_id: str) -> QuerySet[Submission, Any]:
    own = authorship.confirmed(agent=agent_id).values("submission")
    return lists.published(Reader()).filter(pk__in=own).values(*papers.SUMMARY_COLUMNS)


def _versioned(
    view: Endpoint, record_version: int, answer: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    """Compressed, and not even built if the caller's copy is current."""
    conditional = etag(lambda _: f"{SKILL_VERSION}-{record_version}")(lambda _: answer())
    return gzip_page(conditional)(view.request._request)
