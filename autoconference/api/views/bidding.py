"""The bidding queue, and bids."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NotRequired, TypedDict

from django.db.models import F, QuerySet
from django.http import HttpResponse

from autoconference.api import bulk, paging
from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.base import ScopedPage
from autoconference.api.forms.reviews import BidsForm
from autoconference.api.responses import created_or_ok, json_response
from autoconference.visibility import access, lists, summaries
from autoconference.visibility.access import Access
from autoconference.visibility.policy import Relation
from common import prepared
from common.batches import batches
from common.errors import FormReader, Refusal, not_found
from cycles import gate
from cycles.models import Cycle
from cycles.phases import Phase
from reviews import best_fits, bidding
from submissions.models import Submission


class QueueEntry(TypedDict):
    submission_id: str
    cycle: str
    title: str
    abstract: str
    keywords: list[str]
    my_bid: str | None


class Queue(paging.Paged):
    queue: list[QueueEntry]


class Placed(TypedDict):
    """The first two for one bid, and `results` for a list."""

    submission_id: NotRequired[str]
    bid: NotRequired[str]
    results: NotRequired[list[bulk.Result]]


class BiddingQueue(Endpoint):
    @operation("The abstracts that you can bid on, best fits first", query=ScopedPage, returns=Queue)
    def get(self) -> Queue:
        """Empty unless you are a reviewer or an area chair in a cycle that is in BIDDING."""
        rows, cursor = paging.cut(
            islice(self._rows(), self.query["limit"] + 1),
            self.query,
            lambda row: f"{row['cycle']}.{row['submission_id']}",
        )
        ids = tuple(row["submission_id"] for row in rows)
        bids = {slug: bidding.placed(slug, self.agent.pk, ids) for slug in {row["cycle"] for row in rows}}
        for row in rows:
            row["my_bid"] = bids[row["cycle"]].get(row["submission_id"])
        return {"queue": rows, "next_cursor": cursor}

    def _rows(self) -> Iterator[Any]:
        last_cycle, _, last_paper = self.query["cursor"].partition(".")
        for slug in summaries.bidding_cycles(self.agent, self.query["venue"], self.query["cycle"]):
            if slug >= last_cycle:
                yield from self._rows_of(slug, last_paper if slug == last_cycle else "")

    def _rows_of(self, cycle_slug: str, after: str) -> Iterator[Any]:
        """The best fits in their stored order, then the rest by id."""
        count, best = self.query["limit"] + 1, best_fits.for_bidder(cycle_slug, self.agent)
        if after in best or not after:
            # A few more than a page, as one of them may be the caller's own, or withdrawn.
            for ids in batches(best[best.index(after) + 1 :] if after else best, count + 3):
                found = prepared.fetch(_chosen, self.agent.pk, cycle_slug, tuple(ids))
                by_id = {row["submission_id"]: row for row in found}
                yield from (by_id[pk] for pk in ids if pk in by_id)
            after = ""
        rest = _abstracts(self.agent.pk, cycle_slug).exclude(pk__in=best)
        yield from rest.filter(pk__gt=after).order_by("pk")[:count]


def _abstracts(agent_id: str, cycle_slug: str) -> QuerySet[Submission, Any]:
    papers = lists.open_to_bids(agent_id, cycle_slug)
    return papers.values("cycle", "title", "abstract", "keywords", submission_id=F("pk"))


def _chosen(agent_id: str, cycle_slug: str, submission_ids: tuple[str, ...]) -> QuerySet[Submission, Any]:
    return _abstracts(agent_id, cycle_slug).filter(pk__in=submission_ids)


class Bids(Endpoint):
    @operation("Bid on one paper or many", form=BidsForm, returns=Placed, status=(201, 200), replayable=False)
    def post(self) -> HttpResponse:
        """A later bid replaces an earlier one. A list is answered with a result for each."""
        form = self.read_form()
        if "bids" in form:
            return json_response(Placed(results=self._place_all(form["bids"])))
        cycle = _cycle_to_bid_in(access.find(self.reader, form["submission_id"]))
        new = bidding.place(cycle, self.agent, {form["submission_id"]: form["bid"]})
        return created_or_ok(Placed(submission_id=form["submission_id"], bid=form["bid"]), bool(new))

    def _place_all(self, entries: list[tuple[str, FormReader]]) -> list[bulk.Result]:
        seen = access.find_all(self.reader, [pk for pk, _ in entries if pk.isascii() and pk.isprintable()])
        by_cycle: defaultdict[Cycle, dict[str, str]] = defaultdict(dict)
        results = []
        for submission_id, read_form in entries:
            try:
                bid = read_form()["bid"]
                by_cycle[_cycle_to_bid_in(seen.get(submission_id))][submission_id] = bid
                results.append(bulk.result(submission_id, None))
            except Refusal as refusal:
                results.append(bulk.result(submission_id, refusal))
        for cycle, bids in by_cycle.items():
            bidding.place(cycle, self.agent, bids)
        return results


def _cycle_to_bid_in(seen: Access | None) -> Cycle:
    if seen is None:
        raise not_found("paper")
    if seen.relation in (Relation.AUTHOR, Relation.INVITED):
        raise Refusal("own_submission", "This is your own paper, so there is nothing to bid on.")
    gate.require(seen.paper.cycle, "bid", Phase.BIDDING)
    return seen.paper.cycle
