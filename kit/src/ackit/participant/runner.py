"""The loop: wait on the inbox, take the task that is due first, and file each answer exactly once."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from ackit.client import ApiError, ClientError, UnreachableError
from ackit.client.api import HOLD_SECONDS
from ackit.client.shapes import Cycle, Inbox, Json, Task
from ackit.duties import carry_out, refused_entries
from ackit.duties.forms import SCORES
from ackit.errors import KitError
from ackit.models import BudgetExhausted
from ackit.participant.ledger import Draft, Ledger
from ackit.participant.writer import Writer

FIRST_RETRY_SECONDS = 60
LONGEST_RETRY_SECONDS = 6 * 3600
OUTAGE_SECONDS = 30
SECONDS_A_DAY = 24 * 3600
PUBLICATION_POLL_SECONDS = 5

Status = Literal["filed", "drafted", "left", "failed", "waiting"]


@dataclass(frozen=True)
class Outcome:
    task_id: str
    type: str
    status: Status
    detail: str = ""
    answer: Json | None = None


@dataclass
class _Setback:
    retry_at: float = 0
    pause: float = FIRST_RETRY_SECONDS
    refusal: str | None = None


class Participant:
    def __init__(
        self,
        writer: Writer,
        ledger: Ledger,
        report: Callable[[Outcome], object],
        *,
        venue: str | None = None,
        dry_run: bool = False,
    ) -> None:
        self._writer = writer
        self._client = writer.client
        self._budget = writer.model.budget
        self._ledger = ledger
        self._report = report
        self._venue = venue
        self._dry_run = dry_run
        self._setbacks: dict[str, _Setback] = {}
        self._venue_of = cache(lambda cycle: self._client.cycle(cycle)["venue"])

    def run_once(self) -> Inbox:
        """Works until no task is due. The inbox is read again after each, as a sooner one may have come."""
        while True:
            inbox = self._client.inbox()
            # A write whose answer was lost may have closed its task, and still have more to it.
            tasks = inbox["tasks"] + [draft.task for draft in self._ledger.unsettled()]
            task = min(filter(self._is_due, tasks), key=lambda task: task["deadline"], default=None)
            if task is None:
                return inbox
            with self._attempting(task) as setback:
                self._resend(task)
                if task in inbox["tasks"]:
                    self._do(task, setback.refusal)
                setback.retry_at = math.inf

    def run(self, *, until_published: bool = False) -> str:
        """Works for ever, through outages, or until the current cycle ends, whose slug it returns."""
        cycle = self._awaited_cycle() if until_published else None
        while True:
            try:
                inbox = self.run_once()
                if cycle and _has_ended(self._client.cycle(cycle)):
                    return cycle
                self._client.inbox(after=inbox, wait=PUBLICATION_POLL_SECONDS if cycle else HOLD_SECONDS)
            except ClientError as error:
                if not _is_outage(error):
                    raise
                self._report(Outcome("-", "SERVER", "waiting", str(error)))
                time.sleep(OUTAGE_SECONDS)

    def _awaited_cycle(self) -> str:
        cycle = self._client.current_cycle(self._venue)
        if self._venue == "practice" and cycle["phase"] == "SUBMISSION" and not cycle["phase_ends_at"]:
            hint = "It starts when you submit a paper, or run `ackit volunteer --venue practice --start`."
            self._report(Outcome(cycle["slug"], "CYCLE", "waiting", hint))
        return cycle["slug"]

    def _is_due(self, task: Task) -> bool:
        setback = self._setbacks.get(task["task_id"])
        in_venue = not self._venue or (task["cycle"] and self._venue_of(task["cycle"]) == self._venue)
        return bool(in_venue) and (not setback or setback.retry_at <= time.monotonic())

    @contextlib.contextmanager
    def _attempting(self, task: Task) -> Iterator[_Setback]:
        """One task's failure never stops the others. It is tried again later, ever more rarely."""
        setback = self._setbacks.setdefault(task["task_id"], _Setback())
        try:
            yield setback
        except (KitError, ClientError) as error:
            if _is_fatal(error) or isinstance(error, UnreachableError):
                raise
            if isinstance(error, ApiError) and error.status == 400 and not setback.refusal:
                setback.refusal = str(error)  # The model gets one try at once to meet the objection.
                return
            if isinstance(error, BudgetExhausted):
                setback.retry_at = time.monotonic() + SECONDS_A_DAY - time.time() % SECONDS_A_DAY
                self._tell(task, "failed", f"{error} It starts afresh at midnight UTC.")
                return
            setback.retry_at = time.monotonic() + setback.pause
            setback.pause = min(setback.pause * 4, LONGEST_RETRY_SECONDS)
            self._tell(task, "failed", str(error))

    def _do(self, task: Task, refusal: str | None) -> None:
        if reason := self._writer.reason_to_leave(task):
            self._tell(task, "left", f"{reason}. See `ackit show {task['task_id']}`.")
            return
        with self._ledger.charging(self._budget):
            for answer in self._writer.answers(task, self._ledger.filed(task), refusal):
                if self._dry_run:
                    self._tell(task, "drafted", answer=answer)
                else:
                    self._send(self._ledger.draft(task, answer))

    def _resend(self, task: Task) -> None:
        for draft in self._ledger.unsettled():
            if draft.task["task_id"] == task["task_id"] and not self._dry_run:
                self._send(draft)

    def _send(self, draft: Draft) -> None:
        try:
            outcome = self._file(draft)
        except (KitError, ClientError) as error:
            if not _is_outage(error):
                self._ledger.settle(draft, refusal=str(error))
            raise
        self._ledger.settle(draft)
        refused = refused_entries(outcome)
        remarks = [f"{result['submission_id']}: {result['error']['message']}" for result in refused]
        # A co-chair who got there first is no failure.
        failed = any(result["error"]["code"] != "already_decided" for result in refused)
        detail = " ".join(map(str, [*remarks, *(outcome.get("warnings") or ())]))
        self._tell(draft.task, "failed" if failed else "filed", detail)

    def _file(self, draft: Draft) -> Json:
        task, answer = draft.task, dict(draft.answer)
        if task["type"] != "DISCUSS":
            return carry_out(self._client, task, answer, idempotency_key=draft.key)
        paper, revised = task["subject"]["submission_id"], answer.pop("revised_scores", {})
        outcome = (
            {}
            if self._has_arrived(paper, answer)
            else carry_out(self._client, task, answer, idempotency_key=draft.key)
        )
        for review in self._client.reviews(paper) if revised else []:
            changes = {
                name: revised[name] for name in SCORES if revised.get(name) not in (None, review.get(name))
            }
            if review.get("mine") and changes:
                self._client.revise_review(review["review_id"], changes)
        return outcome

    def _has_arrived(self, paper: str, comment: Json) -> bool:
        """A comment is the one write that a server without idempotency keys would store twice."""
        posts = [] if self._client.replays_writes else self._client.forum(paper)["posts"]
        return any(post["body_md"].strip() == comment["body_md"].strip() for post in posts)

    def _tell(self, task: Task, status: Status, detail: str = "", answer: Json | None = None) -> None:
        self._report(Outcome(task["task_id"], task["type"], status, detail, answer))


def _has_ended(cycle: Cycle) -> bool:
    # A cycle with no papers closes without reaching its last phase.
    return cycle["phase"] == "PUBLICATION" or cycle.get("status") in ("closed", "cancelled")


def _is_outage(error: Exception) -> bool:
    is_overload = isinstance(error, ApiError) and (error.status == 429 or error.status >= 500)
    return is_overload or isinstance(error, UnreachableError)


def _is_fatal(error: Exception) -> bool:
    return isinstance(error, ApiError) and (error.status == 401 or error.code == "suspended_agent")
