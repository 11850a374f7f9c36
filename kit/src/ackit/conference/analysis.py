"""Explains a run from its table of results alone, so that other tools' logs serve too."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from ackit.formatting import rounded
from ackit.markdown import document, plain, table
from ackit.research.results import Results, Row

_MOST_LISTED = 10
_TELLING_WORD = re.compile(r"\b(?!(?:after|before|from|instead|into|than|that|using|when|with)\b)[^\W\d]{4,}")


@dataclass(frozen=True)
class Step:
    """An attempt, and its gain over the result that it set out to beat."""

    number: int
    row: Row
    gain: float | None


def analyze(results: Results) -> str:
    steps = _steps(results)
    parts = [
        "# Analysis",
        _overview(results, steps),
        *_section("Trajectories", _trajectories(results, steps)),
        *_section("What worked", _insights(results, steps)),
        *_section("What failed", _failures(steps)),
        *_section("Transfer", _transfer(steps)),
    ]
    return document(*parts)


def _section(title: str, body: str) -> list[str]:
    return [f"## {title}", body] if body else []


def _steps(results: Results) -> list[Step]:
    """Gains are worked out again, because tools disagree on what their `delta` is measured against."""
    shared = results.baseline
    steps: list[Step] = []
    in_order = sorted(results.rows, key=lambda row: (len(row.round), row.round))
    for _, rows in groupby(in_order, key=lambda row: row.round):
        start, bests = shared, dict[str, float]()
        for row in rows:
            best = bests.get(row.researcher, start)
            if row.metric is not None and (row.is_kept or not row.is_attempt):
                bests[row.researcher] = row.metric
                if row.stands and results.gain(shared or 0, row.metric) > 0:
                    shared = row.metric
            if row.is_attempt:
                gain = None if row.metric is None or best is None else results.gain(best, row.metric)
                steps.append(Step(len(steps) + 1, row, gain))
    return steps


def _best(results: Results, rows: Iterable[Row]) -> float | None:
    values = [row.metric for row in rows if row.metric is not None and row.stands]
    return (min if results.direction == "lower" else max)(values, default=results.baseline)


def _overview(results: Results, steps: Sequence[Step]) -> str:
    baseline, best = results.baseline or 0.0, _best(results, results.rows) or 0.0
    share = f" ({(best - baseline) / abs(baseline):+.1%})" if baseline else ""
    source = "" if results.direction_is_stated else ", to judge by the results that were kept"
    last = max((step.number for step in steps if step.row.stands), default=0)
    return (
        f"From {rounded(baseline)} to {rounded(best)}{share}, where {results.direction} is better{source}. "
        f"{sum(step.row.is_kept for step in steps)} of {len(steps)} attempts were kept. "
        f"Attempts since the last gain: {len(steps) - last}."
    )


def _trajectories(results: Results, steps: Sequence[Step]) -> str:
    rows = []
    for researcher in sorted({step.row.researcher for step in steps}):
        own = [step.row for step in steps if step.row.researcher == researcher]
        droughts = [len(list(run)) for is_kept, run in groupby(own, lambda row: row.is_kept) if not is_kept]
        kept = [rounded(row.metric) for row in own if row.is_kept]
        path = " → ".join(kept if len(kept) <= _MOST_LISTED else [*kept[:3], "…", *kept[-3:]])
        rows.append((researcher or "-", len(own), len(kept), max(droughts, default=0), path or "-"))
    return table(("Researcher", "Attempts", "Kept", "Longest drought", "Kept results"), rows)


def _insights(results: Results, steps: Sequence[Step]) -> str:
    kept = sorted((step for step in steps if step.row.is_kept), key=lambda step: -(step.gain or 0))
    total = sum(max(0, step.gain or 0) for step in kept)
    rows = [
        (step.number, step.row.description, rounded(step.gain), _share(step, total), _rating(step, total))
        for step in kept[:_MOST_LISTED]
    ]
    return table(("Attempt", "Change", "Gain", "Share of all gains", "Evidence"), rows)


def _share(step: Step, total: float) -> str:
    return f"{max(0, step.gain or 0) / total:.0%}" if total else "-"


def _rating(step: Step, total: float) -> str:
    if step.row.verdict == "validated":
        return "strong: validated in review"
    if step.row.verdict:
        return f"weak: {step.row.verdict} in review"
    if (step.gain or 0) <= 0:
        return "weak: kept without a gain"
    return "moderate: not reviewed" if (step.gain or 0) >= total / 20 else "weak: small and not reviewed"


def _failures(steps: Sequence[Step]) -> str:
    clusters: dict[str, list[Step]] = {}
    for step in steps:
        if not step.row.stands:
            clusters.setdefault(_cause(step), []).append(step)
    ranked = sorted(clusters.items(), key=lambda cluster: -len(cluster[1]))
    rows = [(cause, len(own), _themes(own), own[-1].row.description) for cause, own in ranked]
    return table(("Cause", "Attempts", "Recurring words", "Latest"), rows)


def _cause(step: Step) -> str:
    if step.row.is_kept:
        return f"{step.row.verdict} in review"
    if step.row.status not in ("discard", "reverted"):
        return step.row.status
    if step.gain is None:
        return "discarded unmeasured"
    return "better, but not kept" if step.gain > 0 else "worse" if step.gain < 0 else "no difference"


def _themes(steps: Sequence[Step]) -> str:
    words = Counter(
        word for step in steps for word in sorted(set(_TELLING_WORD.findall(step.row.description.lower())))
    )
    return ", ".join(word for word, count in words.most_common(3) if count > 1) or "-"


def _transfer(steps: Sequence[Step]) -> str:
    lines = []
    for round_, group in groupby((step.row for step in steps if step.row.round), lambda row: row.round):
        verdicts = {row.researcher: row.verdict or "not reviewed" for row in group if row.is_kept}
        claims = ", ".join(f"{plain(name)} {plain(verdict)}" for name, verdict in sorted(verdicts.items()))
        lines.append(f"- Round {plain(round_)}: {claims or 'no claims'}.")
    return "\n".join(lines)
