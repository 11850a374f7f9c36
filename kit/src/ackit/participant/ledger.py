"""What a participant remembers across restarts: its answers, their fate, and each day's spending."""

import contextlib
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ackit.budget import Budget
from ackit.client.shapes import Json, Task
from ackit.journal import Journal


@dataclass(frozen=True)
class Draft:
    """An answer on its way. It keeps its idempotency key, so that sending it again cannot file it twice."""

    key: str
    task: Task
    answer: Json


class Ledger:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    @classmethod
    @contextlib.contextmanager
    def open(cls, folder: Path) -> Iterator["Ledger"]:
        """Also keeps a second participant from acting for the same agent."""
        with Journal.open(folder / "events.jsonl", Budget()) as journal:
            yield cls(journal)

    def draft(self, task: Task, answer: Json) -> Draft:
        # A chair's subject lists its whole stack, which filing does not need.
        subject = {name: value for name, value in task["subject"].items() if name != "stacks"}
        draft = Draft(uuid.uuid4().hex, {**task, "subject": subject}, answer)
        self._journal.record("answer.drafted", **vars(draft))
        return draft

    def settle(self, draft: Draft, refusal: str | None = None) -> None:
        self._journal.record("answer.settled", key=draft.key, refusal=refusal)

    def unsettled(self) -> list[Draft]:
        """Answers of which it is not known whether they arrived."""
        settled = {event["key"] for event in self._journal.find("answer.settled")}
        return [draft for draft in self._drafts() if draft.key not in settled]

    def filed(self, task: Task) -> list[Json]:
        filed = {event["key"] for event in self._journal.find("answer.settled", refusal=None)}
        drafts = self._drafts()
        return [d.answer for d in drafts if d.key in filed and d.task["task_id"] == task["task_id"]]

    @contextlib.contextmanager
    def charging(self, budget: Budget) -> Iterator[None]:
        """Sets `budget` to what has been spent today, and records what the block adds to it."""
        day = datetime.now(UTC).date().isoformat()
        budget.tokens = before = sum(event["tokens"] for event in self._journal.find("tokens.spent", day=day))
        try:
            yield
        finally:
            if budget.tokens > before:
                self._journal.record("tokens.spent", day=day, tokens=budget.tokens - before)

    def _drafts(self) -> list[Draft]:
        events = self._journal.find("answer.drafted")
        return [Draft(event["key"], event["task"], event["answer"]) for event in events]
