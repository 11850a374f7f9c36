"""What a conference has done so far, read from its log."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from ackit.conference.spec import Spec
from ackit.formatting import rounded
from ackit.research.noise import Comparison
from ackit.research.record import Attempt, Record, Standing
from ackit.research.results import Results, Row

Verdict = Literal["validated", "challenged", "overturned"]
VERDICTS: tuple[Verdict, ...] = ("validated", "challenged", "overturned")
Ending = Literal["CONVERGED", "BUDGET_STOP", "STALLED"]
# The statuses of this file format, which tells fewer apart than the loop does.
_STATUSES = {"keep": "kept", "discard": "reverted", "no-op": "reverted"}


class Claim(BaseModel):
    """What one researcher kept in one round. `value` is the metric, or the score that it gave itself."""

    researcher: str
    round: int
    changes: list[str]
    value: float
    commit: str
    findings: str

    @property
    def summary(self) -> str:
        return "; ".join(self.changes)


class Review(Claim):
    verdict: Verdict
    reason: str
    reviewed_value: float | None = None
    comparison: Comparison | None = None
    holdout: Comparison | None = None

    @property
    def gain(self) -> float:
        return self.comparison.gain if self.comparison else 0.0


class Transfer(BaseModel):
    """Whether a validated claim joined the best commit, and the best commit afterwards."""

    researcher: str
    merged: bool
    note: str = ""
    standing: Standing = Standing()


class Round(BaseModel):
    round: int
    best_metric: float | None
    standing: Standing
    transfers: list[Transfer]
    ending: Ending | None = None
    reason: str = ""

    @property
    def merged(self) -> list[str]:
        return [transfer.researcher for transfer in self.transfers if transfer.merged]


@dataclass(frozen=True)
class Entry:
    """A row of `conference_results.tsv`."""

    round: int
    researcher: str
    iteration: int
    value: float | None
    delta: float | None
    status: str
    description: str
    verdict: str = ""
    timestamp: str = ""


class Proceedings(Record):
    @cached_property
    def spec(self) -> Spec:
        return Spec.model_validate(self.settings)

    @property
    def reviews(self) -> list[Review]:
        reviews = map(Review.model_validate, self.all("claim.reviewed"))
        return sorted(reviews, key=lambda review: (review.round, review.researcher))

    @property
    def rounds(self) -> list[Round]:
        return [Round.model_validate(payload) for payload in self.all("round.completed")]

    @property
    def shared(self) -> list[Review]:
        """The claims that every researcher is told of: those validated in a finished round."""
        passed = {
            (round_.round, transfer.researcher) for round_ in self.rounds for transfer in round_.transfers
        }
        return [review for review in self.reviews if (review.round, review.researcher) in passed]

    @property
    def shared_knowledge(self) -> list[str]:
        merged = {(round_.round, name) for round_ in self.rounds for name in round_.merged}
        return [
            f"Round {review.round}, {review.researcher}: "
            + (review.findings or f"{review.summary} (a gain of {rounded(review.gain)})")
            + ("" if (review.round, review.researcher) in merged else ", which was not merged")
            for review in self.shared
        ]

    def history(self, researcher: str) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.researcher == researcher]

    def claims(self, round_: int) -> list[Claim]:
        kept: dict[str, list[Attempt]] = {}
        for attempt in self.attempts:
            if attempt.round == round_ and attempt.is_kept:
                kept.setdefault(attempt.researcher, []).append(attempt)
        return [
            Claim(
                researcher=researcher,
                round=round_,
                changes=[attempt.description for attempt in own],
                value=own[-1].measurement.mean,
                commit=own[-1].commit,
                findings=own[-1].findings,
            )
            for researcher, own in kept.items()
        ]

    @property
    def entries(self) -> list[Entry]:
        verdicts = {(review.round, review.researcher): review.verdict for review in self.reviews}
        entries = [
            Entry(
                attempt.round,
                attempt.researcher,
                attempt.iteration,
                attempt.metric_value,
                attempt.delta,
                _STATUSES.get(attempt.status, "failed"),
                attempt.summary,
                verdicts.get((attempt.round, attempt.researcher), "") if attempt.is_kept else "",
                attempt.timestamp,
            )
            for attempt in self.attempts
        ]
        for research in self.all("round.researched"):
            for name, turn in research["turns"].items():
                if turn["failure"]:
                    entries.append(
                        Entry(
                            research["round"],
                            name,
                            turn["iterations"] + 1,
                            None,
                            None,
                            "failed",
                            turn["failure"],
                        )
                    )
        if baseline := self.baseline:
            before, started = baseline.measurement.mean, self.events[0].timestamp
            entries.append(Entry(0, "", 0, before, 0, "baseline", "initial state", timestamp=started))
            for round_ in filter(lambda round_: round_.merged, self.rounds):
                after, merged = round_.standing.measurement.mean, f"Merged {', '.join(round_.merged)}"
                entries.append(Entry(round_.round, "", 0, after, after - before, "merged", merged))
                before = after
        return sorted(
            entries, key=lambda entry: (entry.round, not entry.researcher, entry.researcher, entry.iteration)
        )

    @property
    def results(self) -> Results:
        rows = [
            Row(
                entry.value,
                entry.status,
                entry.description,
                entry.researcher,
                str(entry.round),
                entry.verdict,
            )
            for entry in self.entries
        ]
        if self.spec.mode == "qualitative":
            return Results(rows, "the researchers' own scores", "higher")
        return Results(rows, self.spec.metric, self.spec.direction)
