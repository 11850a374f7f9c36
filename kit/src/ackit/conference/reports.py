"""The files that a conference leaves. Each is written whole, from the log."""

import threading
from collections.abc import Sequence
from pathlib import Path

from ackit.conference.proceedings import Entry, Proceedings, Review
from ackit.conference.spec import MACHINE_KEPT, section_name, split_document
from ackit.formatting import exact, format_duration, rounded
from ackit.markdown import document, plain, table
from ackit.research.chart import progress_chart
from ackit.textfile import write_atomically
from ackit.tsv import write_tsv

RESULTS, CHART, COPY = "conference_results.tsv", "conference_progress.png", "conference.md"
SYNTHESIS, FINAL_REPORT = "synthesis.md", "final_report.md"
FIXED_NAMES = (RESULTS, CHART, COPY, SYNTHESIS, FINAL_REPORT)
_COLUMNS = ("iteration", "metric_value", "delta", "delta_pct", "status", "description", "evaluator_source")


class Publisher:
    def __init__(self, log: Proceedings, out: Path) -> None:
        self._log = log
        self._out = out
        self._lock = threading.Lock()

    def tables(self) -> None:
        """What changes with every iteration."""
        log = self._log
        with self._lock:
            entries = log.entries
            columns = ("round", "researcher", *_COLUMNS, "peer_review_verdict", "timestamp")
            write_tsv(self._out / RESULTS, columns, map(self._cells, entries))
            for name in log.spec.researchers:
                own = self._with_baselines([entry for entry in entries if entry.researcher == name])
                write_tsv(
                    self._out / f"researcher_{name}_results.tsv",
                    (*_COLUMNS, "timestamp"),
                    map(self._cells, own),
                )

    def rounds(self) -> None:
        """What changes with every phase of a round."""
        log = self._log
        self.tables()
        for name in log.spec.researchers:
            self._write(f"researcher_{name}_log.md", _researcher_log(log, name))
        for number in (event["round"] for event in log.all("round.poster_session")):
            self._write(f"poster_session_round_{number}.md", _poster(log, number))
        for number in (event["round"] for event in log.all("round.peer_review")):
            self._write(f"peer_review_round_{number}.md", _peer_review(log, number))
        self._write(COPY, _updated_document(log))
        (self._out / CHART).write_bytes(progress_chart(log.results))

    def everything(self) -> None:
        self.rounds()
        self._write(SYNTHESIS, _synthesis(self._log))
        self._write(FINAL_REPORT, _final_report(self._log))

    def _write(self, name: str, text: str) -> None:
        write_atomically(self._out / name, text)

    def _cells(self, entry: Entry) -> dict[str, object]:
        before = (entry.value or 0) - (entry.delta or 0)
        return vars(entry) | {
            "metric_value": exact(entry.value),
            "delta": exact(entry.delta),
            "delta_pct": f"{entry.delta / abs(before):.2%}" if entry.delta is not None and before else None,
            "evaluator_source": "script" if self._log.spec.mode == "metric" else "agent",
            "peer_review_verdict": entry.verdict,
        }

    def _with_baselines(self, entries: Sequence[Entry]) -> list[Entry]:
        """A researcher's table starts each round again from row 0, the commit that all then shared."""
        if not (baseline := self._log.baseline):
            return list(entries)
        starts = [baseline.measurement.mean, *(round_.best_metric for round_ in self._log.rounds)]
        zeros = [
            Entry(number, "", 0, starts[number - 1], 0, "baseline", f"start of round {number}")
            for number in {entry.round for entry in entries}
        ]
        return sorted([*zeros, *entries], key=lambda entry: (entry.round, entry.iteration))


def headline(log: Proceedings) -> list[str]:
    """How a finished conference ended, in a few lines."""
    end = log.all("conference.completed")[0]
    validated = sum(review.verdict == "validated" for review in log.reviews)
    lines = [
        f"{end['status']}: {end['reason']}",
        f"Rounds: {len(log.rounds)}. Iterations: {end['total_iterations']}. "
        f"Claims validated: {validated} of {len(log.reviews)}.",
    ]
    if outcome := log.outcome(end["best"]):
        lines.append(
            f"{log.spec.metric}: {rounded(outcome.result.before.mean)} → {rounded(outcome.result.after.mean)}."
        )
        lines += outcome.findings
        lines.append(f"To take the changes: git merge {log.best_branch}")
    elif log.baseline:
        lines.append(f"Nothing improved on the baseline of {rounded(log.baseline.measurement.mean)}.")
    return lines


def _researcher_log(log: Proceedings, name: str) -> str:
    parts = [f"# Researcher {name}", log.spec.focus.get(name, "")]
    for attempt in log.history(name):
        facts = f"{attempt.status}, {rounded(attempt.metric_value)} ({rounded(attempt.delta, signed=True)})"
        parts += [
            f"## Round {attempt.round}, iteration {attempt.iteration}: {facts}",
            plain(attempt.summary),
            attempt.commit and f"Commit `{attempt.commit[:7]}`.",
            attempt.findings,
            "\n".join(f"    {line}" for line in attempt.output.splitlines()),
        ]
    return document(*parts)


def _poster(log: Proceedings, number: int) -> str:
    claims = {claim.researcher: claim for claim in log.claims(number)}
    entries = [entry for entry in log.entries if entry.round == number]
    parts = [f"# Poster session, round {number}"]
    for name in log.spec.researchers:
        rows = [
            (
                entry.iteration,
                entry.status,
                rounded(entry.value),
                rounded(entry.delta, signed=True),
                entry.description,
            )
            for entry in entries
            if entry.researcher == name
        ]
        claim = claims.get(name)
        parts += [
            f"## Researcher {name}",
            f"Claims {rounded(claim.value)}: {plain(claim.summary)}" if claim else "No claim.",
            claim.findings if claim else "",
            table(("Iteration", "Status", "Result", "Change", "Attempt"), rows),
        ]
    return document(*parts)


def _peer_review(log: Proceedings, number: int) -> str:
    reviews = [review for review in log.reviews if review.round == number]
    rows = [
        (
            review.researcher,
            review.summary,
            rounded(review.value),
            rounded(review.reviewed_value),
            review.verdict,
            review.reason,
        )
        for review in reviews
    ]
    parts = [
        table(("Researcher", "Claim", "Claimed", "In review", "Verdict", "Reason"), rows)
        or "There were no claims."
    ]
    for done in log.rounds[number - 1 : number]:
        fates = [
            f"- {transfer.researcher}: "
            + ("shared." if transfer.merged else f"not merged: {plain(transfer.note)}.")
            for transfer in done.transfers
        ]
        held_back = any(review.verdict == "validated" for review in reviews)
        why = "The mean gain was below Min consensus delta." if held_back else "Nothing was validated."
        parts += ["## Transfer", "\n".join(fates) or why]
    return document(f"# Peer review, round {number}", *parts)


def _claims_table(reviews: Sequence[Review]) -> str:
    rows = [
        (review.round, review.researcher, rounded(review.reviewed_value), review.summary, review.verdict)
        for review in reviews
    ]
    return table(("Round", "Researcher", "Best Metric", "Key Finding", "Status"), rows)


def _knowledge(log: Proceedings) -> str:
    return "\n".join(f"- {plain(line)}" for line in log.shared_knowledge) or "No claim has been validated."


def _updated_document(log: Proceedings) -> str:
    """The user's file, with the two sections that the chair keeps."""
    kept = [
        f"{section.heading_line}\n{section.body}".strip()
        for section in split_document(log.start["document"])
        if section_name(section.title) not in MACHINE_KEPT
    ]
    return document(
        *kept, "## Shared Knowledge", _knowledge(log), "## Conference Log", _claims_table(log.reviews)
    )


def _synthesis(log: Proceedings) -> str:
    refused = _claims_table([review for review in log.reviews if review.verdict != "validated"])
    prose = log.all("conference.synthesis")[0]["text"]
    return document(
        "# Synthesis", prose, "## Validated", _knowledge(log), refused and "## Not validated", refused
    )


def _final_report(log: Proceedings) -> str:
    spent = log.all("conference.completed")[0]["spent"]
    rounds = [
        (done.round, rounded(done.best_metric), ", ".join(done.merged) or "nobody") for done in log.rounds
    ]
    return document(
        f"# {plain(log.spec.title or 'Conference')}",
        log.spec.goal,
        "## Result",
        "\n".join(f"- {plain(line)}" for line in headline(log)),
        f"![Progress]({CHART})",
        "## Rounds",
        table(("Round", "Best", "Shared the work of"), rounds),
        "## Claims",
        _claims_table(log.reviews),
        f"The run took {format_duration(spent['seconds'])} and {spent['tokens']:,} tokens. "
        f"[{SYNTHESIS}]({SYNTHESIS}) has the findings, and [{RESULTS}]({RESULTS}) every attempt.",
    )
