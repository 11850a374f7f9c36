"""The parts of a paper that come from the log, and that no model writes."""

from collections import Counter
from textwrap import shorten

from ackit.formatting import counted, format_duration, rounded
from ackit.markdown import code, document, plain, table
from ackit.research.noise import Comparison, Measurement
from ackit.ship.study import Study

CHART, RESULTS, MEASUREMENTS, CHANGES = "progress.png", "results.txt", "measurements.json", "changes.txt"
_MOST_ROWS = 40
_LONGEST_CELL = 400
_LONGEST_COMMAND = 600


def main_result(study: Study) -> str:
    """The sentences that sum the run up."""
    result, metric = study.outcome.result, plain(study.experiment.metric_name)
    named = "the evaluator's output" if metric == "metric" else metric
    measure = f"The metric is {named}; {study.experiment.direction} is better."
    if not study.has_changes:
        return f"{measure} No change improved on the baseline of {rounded(result.before.mean)}."
    moved = f"It went from {rounded(result.before.mean)} to {rounded(result.after.mean)} ({_change(result)})."
    return " ".join([measure, moved, *study.outcome.findings])


def method_and_results(study: Study) -> str:
    return document(
        "## Method", *_method(study), "## Results", *_results(study), "## Limitations", _limitations(study)
    )


def reproducibility(study: Study) -> str:
    experiment, settings, record = study.experiment, study.record.settings, study.record
    commands = {
        "Evaluator": experiment.verify,
        "Guard": experiment.guard,
        "Holdout": experiment.holdout,
        "Editable files": " ".join(experiment.scope),
        "Agent": settings["agent"],
        "Reviewer": settings.get("reviewer"),
    }
    listed = [f"- {name}: {code(text[:_LONGEST_COMMAND])}" for name, text in commands.items() if text]
    seeds = ", ".join(map(str, study.outcome.result.after.seeds[:10]))
    changes = f", and the whole difference from the baseline ({CHANGES})" if study.has_changes else ""
    return document(
        f"ackit {record.start['kit_version']} measured every result, and made the tables from its log.",
        "\n".join(listed),
        f"Each command ran alone, in a fresh checkout, on {record.start['machine']}. "
        f"The final measurements had `ACKIT_SEED` set to {seeds}. "
        f"The run took {format_duration(record.events[-1].payload['spent']['seconds'])}.",
        f"Attached are every attempt ({RESULTS}), the samples behind the result ({MEASUREMENTS}){changes}. "
        "Paths and names were removed. With the repository, `ackit recheck` repeats the measurements.",
    )


def _method(study: Study) -> list[str]:
    experiment, log = study.experiment, study.conference
    test = "a single run was better"
    if experiment.noise_runs > 1:
        test = "fresh, alternating runs of it and of the best so far differed by more than their noise"
    guard = ", and the guard command passed" if experiment.guard else ""
    parts = [
        "An agent proposed one change at a time. Code outside its control committed the change, dropped any "
        "edit outside the editable files, and ran the evaluator in a separate checkout. "
        f"A change was kept if {test}{guard}."
    ]
    if log:
        holdout = " and on the holdout" if experiment.holdout else ""
        reviewer = " A model then read each diff, and could refuse it." if log.spec.reviewer else ""
        parts.append(
            f"The search had {counted(log.spec.count, 'researcher')}, working in parallel, and "
            f"{counted(len(log.rounds), 'round')}. After each round, every claimed gain was measured again "
            f"on the evaluator{holdout}.{reviewer} Only validated changes were merged, largest gain first, "
            "and each had to improve on those before it."
        )
    return [
        *parts,
        "A difference counts as beyond noise if it passes a one-sided t-test at 0.05%. A command that gives "
        "the same value on every run has no noise, and any difference counts.",
    ]


def _results(study: Study) -> list[str]:
    means = [
        (name, _mean(pair.before), _mean(pair.after), _change(pair), len(pair.after.values))
        for name, pair in study.comparisons.items()
    ]
    statuses = Counter(row.status for row in study.results.rows if row.is_attempt)
    tally = ", ".join(f"{status} {count}" for status, count in statuses.most_common()) or "none"
    return [
        main_result(study),
        "Table 1. The baseline and the final version: mean, and standard deviation where runs differed.",
        table(("Command", "Baseline", "Final", "Change", "Runs of each"), means),
        f"![Progress]({CHART})",
        f"Figure 1. Every measured attempt, and the best result so far. Attempts by status: {tally}.",
        *_changes(study),
    ]


def _changes(study: Study) -> list[str]:
    rows: list[tuple[object, ...]]
    if log := study.conference:
        merged = {(done.round, name) for done in log.rounds for name in done.merged}
        header: tuple[str, ...] = (
            "Round",
            "Researcher",
            "Change",
            "Claimed",
            "In review",
            "Verdict",
            "Merged",
        )
        rows = [
            (
                review.round,
                review.researcher,
                shorten(review.summary, _LONGEST_CELL),
                rounded(review.value),
                rounded(review.reviewed_value),
                review.verdict,
                "yes" if (review.round, review.researcher) in merged else "no",
            )
            for review in log.reviews
        ]
    else:
        header = ("Attempt", "Change", "Result", "Difference")
        rows = [
            (
                attempt.iteration,
                attempt.description,
                rounded(attempt.metric_value),
                rounded(attempt.delta, signed=True),
            )
            for attempt in study.record.attempts
            if attempt.is_kept
        ]
    which = f"The last {_MOST_ROWS} of {len(rows)} changes" if len(rows) > _MOST_ROWS else "The changes"
    caption = f"Table 2. {which} that were kept. The descriptions are the agent's own."
    return [caption, table(header, rows[-_MOST_ROWS:])] if rows else []


def _limitations(study: Study) -> str:
    if not study.experiment.holdout:
        holdout = "There was no holdout, so the result may be fitted to the evaluator."
    elif study.conference:
        holdout = "Researchers were shown no holdout value, but the review used it to refuse claims."
    else:
        holdout = "The holdout played no part in choosing changes."
    return f"This is one search, on one machine, compared only with its own starting point. {holdout}"


def _mean(measurement: Measurement) -> str:
    return rounded(measurement.mean) + (f" ± {measurement.spread:.2g}" if measurement.spread else "")


def _change(comparison: Comparison) -> str:
    before, after = comparison.before.mean, comparison.after.mean
    return f"{100 * (after - before) / abs(before):+.3g}%" if before else rounded(after - before, signed=True)
