"""The files that `reason` and `debate` leave. All are views of the journal."""

import json
from collections.abc import Iterator
from pathlib import Path

from ackit.formatting import counted
from ackit.journal import Payload
from ackit.markdown import document, table, verbatim
from ackit.reason.contest import OPPONENT, Debate
from ackit.reason.refinement import (
    INCUMBENT,
    OSCILLATION_CHANGES,
    UNDECIDED_ROUNDS,
    Brief,
    Outcome,
    Round,
    Status,
    critique_text,
)
from ackit.textfile import write_atomically
from ackit.tsv import write_tsv

RESULTS = "reason-results.tsv"
DEBATE_REPORT = "debate-report.md"

_COLUMNS = ("round", "timestamp", "candidate_label", "judge_verdict", "convergence_count", "description")
_ENDINGS = {
    Status.RUNNING: "The run has not finished.",
    Status.CONVERGED: "The answer held against its challengers.",
    Status.OSCILLATING: f"The answer changed {OSCILLATION_CHANGES} times and did not settle.",
    Status.UNDECIDED: (
        f"No ballot counted for {UNDECIDED_ROUNDS} rounds: the judges cannot tell the candidates apart, "
        "or go by their labels."
    ),
    Status.BOUNDED: "The last round was played. Raise --iterations to go on.",
    Status.BUDGET: "The budget is spent. Raise it to go on.",
}


def headline(outcome: Outcome) -> str:
    rounds = counted(len(outcome.rounds), "round")
    return f"{outcome.status.capitalize()} after {rounds}. {_ENDINGS[outcome.status]}"


def outcome_as_data(outcome: Outcome) -> Payload:
    return {"status": outcome.status, "answer": outcome.answer, "rounds": list(map(_lineage, outcome.rounds))}


def write_outcome(out: Path, brief: Brief, outcome: Outcome) -> None:
    rounds = outcome.rounds
    write_tsv(out / RESULTS, _COLUMNS, map(_row, rounds))
    files = {
        "answer.md": f"{outcome.answer}\n",
        "summary.md": document(*_summary(brief, outcome)),
        "lineage.md": document("# Lineage", *_lineage_blocks(outcome)),
        "candidates.md": document("# Candidates", *_candidate_blocks(outcome)),
        "judge-transcripts.md": document("# Judges", *_judge_blocks(outcome)),
        "reason-lineage.jsonl": "".join(json.dumps(_lineage(played)) + "\n" for played in rounds),
        "handoff.json": json.dumps(_handoff(brief, outcome), indent=2) + "\n",
    }
    for name, text in files.items():
        write_atomically(out / name, text)


def _row(played: Round) -> Payload:
    votes = " ".join(f"{name}={count}" for name, count in played.votes.items())
    values = (played.number, played.timestamp, played.winner, votes, played.streak, played.verdict)
    return dict(zip(_COLUMNS, values, strict=True))


def _lineage(played: Round) -> Payload:
    return {
        "round": played.number,
        "timestamp": played.timestamp,
        "label_map": {
            cast["judge"]: [seen["label_map"] for seen in cast["viewings"]] for cast in played.ballots
        },
        "judge_votes": [
            {name: cast[name] for name in ("judge", "status", "winner", "runner_up")}
            for cast in played.ballots
        ],
        "vote_tally": played.votes,
        "round_winner": played.winner,
        "consecutive_wins": played.streak,
    }


def _handoff(brief: Brief, outcome: Outcome) -> Payload:
    last = outcome.rounds[-1] if outcome.rounds else None
    return {
        "version": 1,
        "source": "reason",
        "timestamp": last.timestamp if last else None,
        "status": outcome.status,
        "results_tsv": RESULTS,
        "answer": outcome.answer,
        "findings": _open_weaknesses(outcome),
        "config": {"task": brief.task, "mode": brief.mode, "convergence": brief.convergence},
    }


def _open_weaknesses(outcome: Outcome) -> list[Payload]:
    """The last critique, if it was of the final answer."""
    return next((last.weaknesses for last in outcome.rounds[-1:] if last.winner in (INCUMBENT, None)), [])


def _summary(brief: Brief, outcome: Outcome) -> Iterator[str]:
    yield from ("# Summary", headline(outcome), "## Task", verbatim(brief.task))
    yield from ("## Answer", verbatim(outcome.answer))
    if weaknesses := _open_weaknesses(outcome):
        yield from ("## What the last critic held against it", verbatim(critique_text(weaknesses)))
    yield "## Rounds"
    yield "\n".join(f"{played.number}. {played.verdict}" for played in outcome.rounds)


def _lineage_blocks(outcome: Outcome) -> Iterator[str]:
    origin = "the first draft"
    for played in outcome.rounds:
        yield from (
            f"## Round {played.number}",
            f"A is {origin}. The critic found:",
            verbatim(critique_text(played.weaknesses)),
        )
        yield f"Result: {played.verdict}. Streak: {played.streak}."
        if played.winner not in (INCUMBENT, None):
            origin = f"{played.winner} of round {played.number}"
    yield f"The answer is {origin}."


def _candidate_blocks(outcome: Outcome) -> Iterator[str]:
    for played in outcome.rounds:
        for name, text in played.candidates.items():
            yield from (
                f"## Round {played.number}: {name}{' (winner)' * (name == played.winner)}",
                verbatim(text),
            )


def _judge_blocks(outcome: Outcome) -> Iterator[str]:
    for played in outcome.rounds:
        for cast in played.ballots:
            yield f"## Round {played.number}, judge {cast['judge']}: {cast['status']}"
            if cast["failure"]:
                yield verbatim(cast["failure"])
            for seen in cast["viewings"]:
                yield f"{_shown(seen)} Chose {seen['winner']}, then {seen['runner_up']}."
                yield verbatim(seen["reasoning"])


def _shown(viewing: Payload) -> str:
    return f"Shown {', '.join(f'{name} as {label}' for label, name in viewing['label_map'].items())}."


def debate_headline(held: Debate) -> str:
    result = f"{held.winner} wins" if held.winner else "neither side wins"
    scores = ", ".join(f"{side} {float(held.score(side)):.2f}" for side in OPPONENT)
    cut_short = f" {_ENDINGS[Status.BUDGET]}" if held.out_of_budget else ""
    return (
        f"{held.verdict.capitalize()}: {result} ({scores}; gap {float(held.gap):.0%}) "
        f"after {len(held.bouts)} of {held.motion.rounds} rounds.{cut_short}"
    )


def debate_as_data(held: Debate) -> Payload:
    return {
        "verdict": held.verdict,
        "winner": held.winner,
        "scores": {side: float(held.score(side)) for side in OPPONENT},
        "rounds": [{side: float(bout.score(side)) for side in OPPONENT} for bout in held.bouts],
        "out_of_budget": held.out_of_budget,
    }


def write_debate(out: Path, held: Debate) -> None:
    write_atomically(out / DEBATE_REPORT, document(*_debate_blocks(held)))


def _debate_blocks(held: Debate) -> Iterator[str]:
    yield from ("# Debate", verbatim(held.motion.proposition), debate_headline(held))
    rows = [(bout.number, *(f"{float(bout.score(side)):.2f}" for side in OPPONENT)) for bout in held.bouts]
    yield table(("Round", "Pro", "Con"), rows)
    for bout in held.bouts:
        yield f"## Round {bout.number}"
        for said in bout.speeches:
            yield f"### {said.side.capitalize()}: {said.move}{' (concedes)' * said.concedes}"
            yield verbatim(said.argument)
        for card in bout.cards:
            yield f"### Judge {card['judge']}"
            yield from ("Failed:", verbatim(card["failure"])) if card["failure"] else ()
            for seen in card["viewings"]:
                yield from (_shown(seen), verbatim(seen["reasoning"]))
