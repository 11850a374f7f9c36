"""The pro-and-con contest: both sides state, challenge and rebut, and the blind panel marks each round."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ackit.journal import Journal, Payload
from ackit.models import BudgetExhausted, Model, fence, render
from ackit.process import in_parallel
from ackit.reason.panel import Judge, Sitting, convene, seat_judges
from ackit.schemas import ANY_TEXT, TEXT, object_schema, score_schema

OPPONENT = {"pro": "con", "con": "pro"}
MOVES = ("statement", "challenge", "rebuttal")
FORCED_MOVE = "forced rebuttal"
CRITERIA = ("evidence", "logic", "responsiveness")
STANDARDS = ("lenient", "strict")
DECISIVE_GAP = Fraction(1, 5)

_STANCES = {"pro": "for", "con": "against"}
_SPEECH = object_schema({"argument": TEXT, "concedes": {"type": "boolean"}})
_MARKS = object_schema(dict.fromkeys(CRITERIA, score_schema(10)))


@dataclass(frozen=True)
class Motion:
    """`material` is background for both sides and the judges, with others' text already fenced."""

    proposition: str
    material: str = ""
    rounds: int = 3
    standard: str = "strict"


@dataclass(frozen=True)
class Speech:
    round: int
    move: str
    side: str
    argument: str
    concedes: bool


@dataclass(frozen=True)
class Bout:
    """One round. Each judge's card holds, per side, the marks from both viewings."""

    number: int
    speeches: list[Speech]
    cards: list[Payload]

    @property
    def conceding(self) -> set[str]:
        return _conceding(self.speeches)

    def score(self, side: str) -> Fraction:
        marks = [mark for card in self.cards for mark in card["marks"][side]]
        return Fraction(sum(marks), len(marks))


@dataclass
class Debate:
    motion: Motion
    bouts: list[Bout] = field(default_factory=list)
    out_of_budget: bool = False

    @property
    def agreed_side(self) -> str | None:
        """The side that the other has come round to. Two sides that swap positions do not agree."""
        conceding = self.bouts[-1].conceding if self.bouts else set()
        return OPPONENT[conceding.pop()] if len(conceding) == 1 else None

    @property
    def gap(self) -> Fraction:
        """How far the lower score falls short of the higher, as a share of it."""
        low, high = sorted(map(self.score, OPPONENT))
        return 1 - low / high

    @property
    def winner(self) -> str | None:
        return self.agreed_side or (max(OPPONENT, key=self.score) if self.gap else None)

    @property
    def verdict(self) -> str:
        if self.agreed_side:
            return "consensus"
        if not self.gap:
            return "draw"
        return "decisive" if self.gap > DECISIVE_GAP else "narrow"

    def score(self, side: str) -> Fraction:
        return sum((bout.score(side) for bout in self.bouts), Fraction()) / len(self.bouts)


def debate(
    motion: Motion, pro: Model, con: Model, judges: Sequence[Judge] = (), *, journal: Journal | None = None
) -> Debate:
    """Plays the rounds, or fewer if the sides agree. Without `judges`, the model of `pro` fills one seat.

    A spent budget ends the debate with the rounds marked so far, and raises only if there are none.
    """
    journal = journal or Journal(pro.budget)
    floor = _Floor(motion, {"pro": pro, "con": con}, judges or seat_judges([pro], 1), journal)
    held = Debate(motion)
    while len(held.bouts) < motion.rounds and not held.agreed_side:
        try:
            bout = floor.next_bout(len(held.bouts) + 1)
        except BudgetExhausted:
            if not held.bouts:
                raise
            held.out_of_budget = True
            break
        held.bouts.append(bout)
        scores = ", ".join(f"{side} {float(bout.score(side)):.2f}" for side in OPPONENT)
        journal.progress(f"Round {bout.number}: {scores}")
    journal.step("debate.stopped", dict, verdict=held.verdict, winner=held.winner, rounds=len(held.bouts))
    return held


def _conceding(speeches: Iterable[Speech]) -> set[str]:
    last_words = {speech.side: speech for speech in speeches}
    return {side for side, speech in last_words.items() if speech.concedes}


@dataclass(frozen=True)
class _Floor:
    motion: Motion
    speakers: Mapping[str, Model]
    judges: Sequence[Judge]
    journal: Journal
    transcript: list[Speech] = field(default_factory=list)

    def next_bout(self, number: int) -> Bout:
        for move in MOVES:
            self._hear(OPPONENT, move, number)
        # Models give in readily, so the first agreement is put to the test.
        if all(speech.move != FORCED_MOVE for speech in self.transcript):
            self._hear(sorted(_conceding(self.transcript)), FORCED_MOVE, number)
        speeches = [speech for speech in self.transcript if speech.round == number]
        marked = self.journal.step("round.judged", lambda: self._judge(speeches, number), round=number)
        return Bout(number, speeches, marked["cards"])

    def _hear(self, sides: Iterable[str], move: str, number: int) -> None:
        """The sides speak at the same time, so that neither has the last word."""

        def speak(side: str) -> Speech:
            said = self.journal.step(
                "round.speech", lambda: self._ask(side, move, number), round=number, move=move, side=side
            )
            return Speech(number, move, side, said["argument"], said["concedes"])

        self.transcript.extend(in_parallel(speak, sides))

    def _ask(self, side: str, move: str, number: int) -> Payload:
        self.journal.progress(f"Round {number}: {side} {move}")
        earlier = [
            fence(
                f"round {said.round} {said.move} by {'you' if said.side == side else 'your opponent'}",
                said.argument,
            )
            for said in self.transcript
        ]
        prompt = render(
            "ackit.reason",
            "debater",
            stance=_STANCES[side],
            proposition=self.motion.proposition,
            material=self.motion.material,
            transcript="\n\n".join(earlier) or "Nothing has been said yet.",
            move=render("ackit.reason", f"move-{move.replace(' ', '-')}"),
        )
        return self.speakers[side].ask_json(prompt, _SPEECH)

    def _judge(self, speeches: Sequence[Speech], number: int) -> Payload:
        cases = {
            side: "\n\n".join(
                f"{said.move.capitalize()}: {said.argument}" for said in speeches if said.side == side
            )
            for side in OPPONENT
        }
        sittings = convene(self.judges, cases, self._ask_for_marks, self.journal, number)
        return {"cards": [_card(sitting) for sitting in sittings]}

    def _ask_for_marks(self, judge: Judge, cases: str, labels: Sequence[str]) -> dict[str, Any]:
        schema = object_schema({"reasoning": ANY_TEXT, **dict.fromkeys(labels, _MARKS)})
        prompt = render(
            "ackit.reason",
            "marker",
            persona=judge.persona,
            proposition=self.motion.proposition,
            material=self.motion.material,
            standard=render("ackit.reason", f"standard-{self.motion.standard}"),
            cases=cases,
        )
        return judge.model.ask_json(prompt, schema)


def _card(sitting: Sitting) -> Payload:
    """Each side was shown once under each label, so whatever a judge gives to a label cancels out."""
    marks: dict[str, list[int]] = {side: [] for side in OPPONENT}
    for viewing in sitting.viewings:
        for label, side in viewing["label_map"].items():
            marks[side] += (int(viewing["reply"][label][criterion]) for criterion in CRITERIA)
    viewings = [
        {"label_map": seen["label_map"], "reasoning": seen["reply"]["reasoning"]} for seen in sitting.viewings
    ]
    return {"judge": sitting.judge.number, "failure": sitting.failure, "marks": marks, "viewings": viewings}
