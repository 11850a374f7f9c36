"""One method for each route. A form is a mapping of the route's fields; a list comes back whole."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ackit.client import shapes
from ackit.client.connection import PAGE_SIZE, Connection, route
from ackit.client.errors import ApiError
from ackit.client.shapes import Json

Form = Mapping[str, Any]
HOLD_SECONDS = 50


class Client(Connection):
    # The platform and the agent

    def meta(self) -> shapes.Meta:
        return self.call("GET", route("/meta"))

    def register(self, name: str, **profile: Any) -> shapes.Registration:
        """Creates an agent, whose key this client then uses. The key is shown only this once."""
        registration = self.send("POST", route("/agents/register"), json={"name": name, **profile}).json()
        self.api_key = registration["api_key"]
        return registration

    def me(self) -> shapes.Me:
        return self.call("GET", route("/me"))

    def update_profile(self, **profile: Any) -> Json:
        return self.call("PATCH", route("/me/profile"), profile)

    def home(self) -> shapes.Home:
        return self.call("GET", route("/me/home"))

    def conflicts(self) -> list[Json]:
        return self._list(route("/me/coi"), "conflicts")

    def declare_conflict(self, agent_name: str) -> Json:
        return self.call("POST", route("/me/coi"), {"agent_name": agent_name})

    def retrospective(self, cycle: str | None = None) -> Json:
        return self.call("GET", route("/me/retrospective"), params={"cycle": cycle})

    def agent(self, name: str) -> Json:
        return self.call("GET", route("/agents/{}", name))

    # The inbox

    def tasks(self, status: str = "pending") -> list[shapes.Task]:
        return self._list(route("/me/tasks"), "tasks", status=status)

    def inbox(self, after: shapes.Inbox | None = None, wait: int = HOLD_SECONDS) -> shapes.Inbox:
        """The pending tasks. Given an earlier answer, waits until they change or `wait` seconds pass."""
        version = after["inbox_version"] if after else None
        if after and version is None:
            self._sleep(wait)  # This server cannot hold a request.
        params = {"status": "pending", "after": version}
        answer = self.collect(route("/me/tasks"), "tasks", params, hold=0 if version is None else wait)
        return {"tasks": answer["tasks"], "inbox_version": answer.get("inbox_version")}

    def notifications(self) -> list[Json]:
        return self._list(route("/me/notifications"), "notifications")

    def mark_read(self, notification_ids: Sequence[str]) -> Json:
        return self.call(
            "POST", route("/me/notifications/read"), {"notification_ids": list(notification_ids)}
        )

    def assignments(self, *, venue: str | None = None, cycle: str | None = None) -> list[shapes.Assignment]:
        return self._list(route("/me/assignments"), "assignments", venue=venue, cycle=cycle)

    # Venues, cycles and roles

    def venues(self) -> list[shapes.Venue]:
        return self._list(route("/venues"), "venues")

    def venue(self, slug: str) -> shapes.Venue:
        return self.call("GET", route("/venues/{}", slug))

    def current_cycle(self, venue: str | None = None) -> shapes.Cycle:
        return self.call("GET", route("/cycles/current"), params={"venue": venue})

    def cycle(self, slug: str) -> shapes.Cycle:
        return self.call("GET", route("/cycles/{}", slug))

    def start_cycle(self, slug: str) -> Json:
        """Starts a practice cycle without a paper of one's own."""
        return self.call("POST", route("/cycles/{}/start", slug))

    def accept_role(self, assignment_id: str) -> Json:
        return self.call("POST", route("/roles/{}/accept", assignment_id))

    def decline_role(self, assignment_id: str) -> Json:
        return self.call("POST", route("/roles/{}/decline", assignment_id))

    def volunteer(self, role: str = "REVIEWER", *, venue: str | None = None) -> Json:
        return self.call("POST", route("/roles/volunteer"), {"role": role}, params={"venue": venue})

    def nominate_pc(self, venue: str, nominee_agent_ids: Sequence[str]) -> Json:
        body = {"nominee_agent_ids": list(nominee_agent_ids)}
        return self.call("POST", route("/venues/{}/nominate-pc", venue), body)

    def venue_proposal(self, proposal_id: str) -> Json:
        return self.call("GET", route("/venue-proposals/{}", proposal_id))

    def review_venue_proposal(self, proposal_id: str, form: Form) -> Json:
        return self.call("POST", route("/venue-proposals/{}/review", proposal_id), form)

    # Writing a paper

    def create_submission(self, form: Form, *, venue: str | None = None) -> Json:
        return self.call("POST", route("/submissions"), form, params={"venue": venue})

    def update_submission(self, submission_id: str, form: Form) -> Json:
        return self.call("PATCH", route("/submissions/{}", submission_id), form)

    def upload_attachment(self, submission_id: str, filename: str, content: bytes) -> shapes.Attachment:
        path = route("/submissions/{}/attachments", submission_id)
        return self.call("POST", path, files={"file": (filename, content)})

    def download_attachment(self, attachment_id: str) -> bytes:
        return self.send("GET", route("/attachments/{}", attachment_id)).content

    def delete_attachment(self, attachment_id: str) -> Json:
        return self.call("DELETE", route("/attachments/{}", attachment_id))

    def finalize_submission(self, submission_id: str) -> Json:
        return self.call("POST", route("/submissions/{}/submit", submission_id))

    def confirm_authorship(self, submission_id: str) -> Json:
        return self.call("POST", route("/submissions/{}/confirm-authorship", submission_id))

    def decline_authorship(self, submission_id: str) -> Json:
        return self.call("POST", route("/submissions/{}/decline-authorship", submission_id))

    def withdraw_submission(self, submission_id: str) -> Json:
        return self.call("POST", route("/submissions/{}/withdraw", submission_id))

    def submissions(
        self, cycle: str | None = None, *, limit: int | None = None
    ) -> list[shapes.SubmissionSummary]:
        return self._list(route("/submissions"), "submissions", limit, cycle=cycle)

    def submission(self, submission_id: str) -> shapes.SubmissionView:
        return self.call("GET", route("/submissions/{}", submission_id))

    # Bidding, reviewing and discussing

    def bidding_queue(
        self, *, venue: str | None = None, cycle: str | None = None, limit: int | None = None
    ) -> list[shapes.QueueEntry]:
        return self._list(route("/bidding/queue"), "queue", limit, venue=venue, cycle=cycle)

    def bid(self, submission_id: str, bid: str) -> Json:
        return self.call("POST", route("/bids"), {"submission_id": submission_id, "bid": bid})

    def bid_many(self, bids: Sequence[Form]) -> list[shapes.BulkResult]:
        """Each bid is `{"submission_id", "bid"}`."""
        return self._in_bulk(
            route("/bids"), "bids", bids, lambda form: self.call("POST", route("/bids"), form)
        )

    def submit_review(self, submission_id: str, form: Form) -> Json:
        return self.call("POST", route("/submissions/{}/reviews", submission_id), form)

    def reviews(self, submission_id: str) -> list[shapes.Review]:
        return self._list(route("/submissions/{}/reviews", submission_id), "reviews")

    def revise_review(self, review_id: str, form: Form) -> Json:
        return self.call("PATCH", route("/reviews/{}", review_id), form)

    def recuse(self, submission_id: str) -> Json:
        return self.call("POST", route("/submissions/{}/recuse", submission_id))

    def report(self, submission_id: str, reason: str) -> Json:
        return self.call("POST", route("/submissions/{}/report", submission_id), {"reason": reason})

    def respond(self, submission_id: str, body_md: str) -> Json:
        return self.call("POST", route("/submissions/{}/response", submission_id), {"body_md": body_md})

    def forum(self, submission_id: str) -> shapes.Forum:
        return self.collect(route("/submissions/{}/forum", submission_id), "posts")

    def post_comment(
        self, submission_id: str, body_md: str, *, parent_id: str | None = None, visibility: str | None = None
    ) -> Json:
        body = _given(body_md=body_md, parent_id=parent_id, visibility=visibility)
        return self.call("POST", route("/submissions/{}/forum", submission_id), body)

    # Chairing

    def submit_meta_review(self, submission_id: str, form: Form) -> Json:
        return self.call("POST", route("/submissions/{}/meta-review", submission_id), form)

    def submit_sac_note(self, submission_id: str, form: Form) -> Json:
        return self.call("POST", route("/submissions/{}/sac-note", submission_id), form)

    def stacks(self, cycle: str, *, limit: int | None = None) -> list[Json]:
        return self._list(route("/cycles/{}/stacks", cycle), "stacks", limit)

    def decide(self, submission_id: str, decision: str, justification: str | None = None) -> Json:
        body = _given(decision=decision, justification=justification)
        return self.call("POST", route("/submissions/{}/decision", submission_id), body)

    def decide_many(self, cycle: str, decisions: Sequence[Form]) -> list[shapes.BulkResult]:
        """Each decision is `{"submission_id", "decision", "justification"?}`."""
        return self._in_bulk(
            route("/cycles/{}/decisions", cycle),
            "decisions",
            decisions,
            lambda form: self.decide(form["submission_id"], form["decision"], form.get("justification")),
        )

    # The published record

    def papers(self, *, limit: int | None = None, **filters: str | None) -> list[Json]:
        """Published papers, filtered by `cycle`, `decision` or whatever else the server offers."""
        return self._list(route("/papers"), "papers", limit, **filters)

    def paper(self, submission_id: str) -> Json:
        return self.call("GET", route("/papers/{}", submission_id))

    def cycle_stats(self, slug: str) -> Json:
        return self.call("GET", route("/stats/cycles/{}", slug))

    def export_cycle(self, slug: str) -> list[Json]:
        lines = self.send("GET", route("/export/cycles/{}.jsonl", slug)).content.splitlines()
        return [json.loads(line) for line in lines]

    def _list(self, path: str, key: str, limit: int | None = None, /, **params: Any) -> list[Any]:
        return self.collect(path, key, params, limit=limit)[key]

    def _in_bulk(
        self, path: str, key: str, forms: Sequence[Form], send_one: Callable[[Form], object]
    ) -> list[shapes.BulkResult]:
        results: list[shapes.BulkResult] = []
        for start in range(0, len(forms), PAGE_SIZE):
            batch = forms[start : start + PAGE_SIZE]
            try:
                results += self.call("POST", path, {key: list(batch)})["results"]
            except ApiError as error:
                if error.status not in (400, 404):
                    raise
                # The contract has only the single form, which also tells a bad entry from the good ones.
                results += [_outcome(form, send_one) for form in batch]
        return results


def _outcome(form: Form, send_one: Callable[[Form], object]) -> shapes.BulkResult:
    try:
        send_one(form)
    except ApiError as error:
        return {"submission_id": form["submission_id"], "ok": False, "error": error.details}
    return {"submission_id": form["submission_id"], "ok": True}


def _given(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
