"""Refining one answer: each round the incumbent A meets a challenger B and their synthesis AB."""

import functools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from ackit.journal import Journal, Payload
from ackit.models import BudgetExhausted, Model, fence, render
from ackit.reason.panel import Judge, convene, seat_judges
from ackit.reason.voting import COUNTED, ask_for_vote, ballot, elect, tally
from ackit.schemas import TEXT, list_schema, object_schema, one_of

MODES = ("convergent", "creative", "debate")
INCUMBENT = "A"
OSCILLATION_CHANGES = 5
UNDECIDED_ROUNDS = 2

_WEAKNESS = object_schema({"severity": one_of("FATAL", "MAJOR", "MINOR"), "weakness": TEXT})
_CRITIQUE = object_schema({"weaknesses": list_schema(_WEAKNESS, minItems=3)})


class Status(StrEnum):
    RUNNING = "running"
    CONVERGED = "converged"
    OSCILLATING = "oscillating"
    UNDECIDED = "undecided"
    BOUNDED = "bounded"
    BUDGET = "budget"


@dataclass(frozen=True)
class Brief:
    """`task` is the owner's instruction. `material` is background, with others' text already fenced."""

    task: str
    material: str = ""
    draft: str | None = None
    mode: str = "convergent"
    synthesis: bool = True
    convergence: int = 3
    iterations: int | None = None

    @property
    def assignment(self) -> str:
        return f"{self.task}\n\n{self.material}".strip()


@dataclass(frozen=True)
class Round:
    number: int
    timestamp: str
    candidates: dict[str, str]
    weaknesses: list[Payload]
    ballots: list[Payload]
    winner: str | None
    """None if no ballot counted, which leaves the incumbent and its streak as they were."""
    streak: int

    @property
    def votes(self) -> dict[str, int]:
        return tally(self.ballots, list(self.candidates))

    @property
    def verdict(self) -> str:
        if not self.ballots:
            return "A stands unopposed"
        votes = ", ".join(f"{name} {count}" for name, count in self.votes.items())
        void = [
            f"judge {each['judge']} {each['status']}" for each in self.ballots if each["status"] != COUNTED
        ]
        return "; ".join([f"{self.winner} wins ({votes})" if self.winner else "no ballot counts", *void])


@dataclass
class Outcome:
    answer: str
    status: Status = Status.RUNNING
    rounds: list[Round] = field(default_factory=list)

    @property
    def streak(self) -> int:
        return self.rounds[-1].streak if self.rounds else 0

    @property
    def changes(self) -> int:
        return sum(played.winner not in (INCUMBENT, None) for played in self.rounds)


def reason(
    brief: Brief,
    author: Model,
    judges: Sequence[Judge] = (),
    *,
    journal: Journal | None = None,
    after_round: Callable[[Outcome], object] = lambda _outcome: None,
) -> Outcome:
    """Plays rounds until a stop rule holds. Without `judges`, the author's model fills three seats.

    A spent budget ends the run with the best answer so far, and raises only if there is no draft yet.
    """
    journal = journal or Journal(author.budget)
    play = _Rounds(brief, author, judges or seat_judges([author]), journal)
    outcome = Outcome(brief.draft or play.draft())
    while (status := _status(brief, outcome)) is Status.RUNNING:
        try:
            played = play.next_round(outcome)
        except BudgetExhausted:
            status = Status.BUDGET
            break
        outcome.rounds.append(played)
        outcome.answer = played.candidates[played.winner or INCUMBENT]
        journal.progress(f"Round {played.number}: {played.verdict}; streak {played.streak}")
        after_round(outcome)
    outcome.status = status
    journal.step("reason.stopped", dict, status=status, rounds=len(outcome.rounds))
    return outcome


def critique_text(weaknesses: list[Payload]) -> str:
    return "\n".join(f"{found['severity']}: {found['weakness']}" for found in weaknesses)


def _status(brief: Brief, outcome: Outcome) -> Status:
    if [played.winner for played in outcome.rounds[-UNDECIDED_ROUNDS:]] == [None] * UNDECIDED_ROUNDS:
        return Status.UNDECIDED
    if brief.mode != "creative":
        if outcome.streak >= brief.convergence:
            return Status.CONVERGED
        if outcome.changes >= OSCILLATION_CHANGES:
            return Status.OSCILLATING
    return Status.BOUNDED if len(outcome.rounds) == brief.iterations else Status.RUNNING


@dataclass(frozen=True)
class _Rounds:
    """The roles. Each call starts fresh and is shown only what its role needs."""

    brief: Brief
    author: Model
    judges: Sequence[Judge]
    journal: Journal

    def draft(self) -> str:
        return self._write("author", 1)

    def next_round(self, outcome: Outcome) -> Round:
        number = len(outcome.rounds) + 1
        weaknesses = self._criticize(outcome.answer, number)
        candidates = self._field(outcome.answer, weaknesses, number)
        decided = self.journal.step("round.judged", lambda: self._judge(candidates, number), round=number)
        winner = decided["winner"]
        streak = {INCUMBENT: outcome.streak + 1, None: outcome.streak}.get(winner, 1)
        timestamp = next(entry.timestamp for entry in self.journal.events if entry.payload is decided)
        return Round(number, timestamp, candidates, weaknesses, decided["ballots"], winner, streak)

    def _criticize(self, incumbent: str, number: int) -> list[Payload]:
        def ask() -> Payload:
            self.journal.progress(f"Round {number}: critic")
            prompt = render("ackit.reason", "critic", candidate=fence("text", incumbent))
            return self.author.ask_json(prompt, _CRITIQUE)

        return self.journal.step("round.critic", ask, round=number)["weaknesses"]

    def _field(self, incumbent: str, weaknesses: list[Payload], number: int) -> dict[str, str]:
        """The round's candidates. A copy is left out, since it would split the votes of its original."""
        challenger = self._write(
            "explorer" if self.brief.mode == "creative" else "challenger",
            number,
            candidate=fence("current answer", incumbent),
            critique=fence("critique", critique_text(weaknesses)),
        )
        candidates = {INCUMBENT: incumbent}
        if challenger == incumbent:
            return candidates
        candidates["B"] = challenger
        if self.brief.synthesis and self.brief.mode != "debate":
            pair = "\n\n".join(fence("answer", text) for text in random.sample([incumbent, challenger], 2))
            synthesis = self._write("synthesizer", number, candidates=pair)
            if synthesis not in candidates.values():
                candidates["AB"] = synthesis
        return candidates

    def _write(self, role: str, number: int, **shown: str) -> str:
        def ask() -> Payload:
            self.journal.progress(f"Round {number}: {role}")
            return {
                "text": self.author.ask(render("ackit.reason", role, task=self.brief.assignment, **shown))
            }

        return self.journal.step(f"round.{role}", ask, round=number)["text"]

    def _judge(self, candidates: dict[str, str], number: int) -> Payload:
        if len(candidates) == 1:
            return {"ballots": [], "winner": INCUMBENT}
        self.journal.progress(f"Round {number}: {len(self.judges)} judges")
        question = functools.partial(ask_for_vote, self.brief.assignment)
        ballots = [ballot(each) for each in convene(self.judges, candidates, question, self.journal, number)]
        return {"ballots": ballots, "winner": elect(ballots, list(candidates))}
