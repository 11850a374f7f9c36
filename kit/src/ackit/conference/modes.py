"""How researchers work and claims are tested: by measurement, or where there is no metric, by a reviewer."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ackit.budget import BudgetExhausted
from ackit.conference.proceedings import VERDICTS, Claim, Review, Transfer, Verdict
from ackit.conference.spec import Spec
from ackit.formatting import rounded
from ackit.journal import Journal, Payload
from ackit.models import Model, fence, render
from ackit.research.agent import short
from ackit.research.baseline import measure_baseline, measure_outcome
from ackit.research.bench import Bench, Failure
from ackit.research.loop import Loop, log_attempt, persist, recall, stuck_advice
from ackit.research.noise import Comparison, Measurement
from ackit.research.record import Attempt, Record, Standing, Trial
from ackit.research.worktrees import Worktree
from ackit.schemas import ANY_TEXT, Schema, object_schema, one_of, score_schema, text_schema

_LONGEST_DIFF = 100_000
_FINDINGS = object_schema(
    {"description": ANY_TEXT, "findings": text_schema(1, 20_000), "score": score_schema(10)}
)
_OPINION = object_schema({"reason": ANY_TEXT, "verdict": one_of(*VERDICTS)})
_SCORED_OPINION = object_schema({"reason": ANY_TEXT, "score": score_schema(10), "verdict": one_of(*VERDICTS)})
_UNREVIEWED = {"verdict": "challenged", "reason": "The budget ran out before the reviewer had read it."}


@dataclass(frozen=True)
class MetricMode:
    journal: Journal
    spec: Spec
    agents: Mapping[str, Model]
    reviewer: Model | None
    bench: Bench
    desks: Mapping[str, Worktree]

    def start(self) -> Standing:
        return measure_baseline(self.journal, self.bench, self.bench.thorough_runs)

    def attempt(
        self, key: Mapping[str, Any], best: Standing, history: Sequence[Attempt], brief: str, deadline: float
    ) -> Attempt:
        name = key["researcher"]
        loop = Loop(self.journal, self.bench, self.desks[name], self.agents[name])
        return loop.iterate(key, best, history, brief, deadline)

    def mark(self, branch: str, standing: Standing) -> None:
        namespace = Record(self.journal.events).namespace
        self.bench.tree.project.move_branch(f"{namespace}/{branch}", standing.commit)

    def review(self, claim: Claim, start: Standing) -> Review:
        """The measurements decide first. A reviewer can then refuse a claim, but never rescue one."""
        key = {"round": claim.round, "researcher": claim.researcher}
        # One claim after another, so that a kill costs the measurements of one at most.
        with self.bench.lock:
            measured = self.journal.step(
                "claim.measured", lambda: self._measure(claim, start).model_dump(), **key
            )
        review = Review(**measured)
        if review.verdict != "validated" or not self.reviewer:
            return review
        diff = self.bench.tree.project.diff(start.commit, claim.commit)
        if len(diff) > _LONGEST_DIFF:
            return review.model_copy(
                update={"verdict": "challenged", "reason": "The change is too long to review."}
            )
        prompt = render(
            "ackit.conference",
            "review_change",
            goal=self.spec.goal,
            rules=rules(self.spec),
            evidence=review.reason,
            claim=fence("claim", claim.summary),
            diff=fence("diff", diff),
        )
        opinion = _ask_reviewer(self.reviewer, prompt, _OPINION)
        return review.model_copy(
            update=opinion | {"reason": f"{review.reason} Reviewer: {opinion['reason']}"}
        )

    def transfer(self, validated: Sequence[Review], start: Standing) -> list[Transfer]:
        """The largest gain goes first, so it wins any conflict."""
        if validated and fmean(review.gain for review in validated) < self.spec.min_consensus_delta:
            return []
        transfers, best = [], start
        for review in sorted(validated, key=lambda review: (-review.gain, review.researcher)):
            transfers.append(self._merge_once(review, start, best))
            best = transfers[-1].standing
        return transfers

    def finish(self, baseline: Standing, best: Standing) -> None:
        measure_outcome(self.journal, self.bench, baseline, best.commit)

    def _measure(self, claim: Claim, start: Standing) -> Review:
        experiment, salt = self.bench.experiment, f"review {claim.round} {claim.researcher}"
        comparison = holdout = None
        try:
            comparison = self.bench.compare(experiment.verify, start, claim.commit, salt)
            if comparison.is_gain() and experiment.holdout:
                unseen = Standing(commit=start.commit)
                holdout = self.bench.compare(experiment.holdout, unseen, claim.commit, salt)
            verdict, reason = _weigh(comparison, holdout)
        except Failure as failure:
            verdict, reason = "overturned", f"Measured again, {failure}."
        if verdict == "validated" and (refusal := self.bench.guard(claim.commit)):
            verdict, reason = "overturned", f"Run again, {refusal.note}."
        return Review(
            **dict(claim),
            verdict=verdict,
            reason=reason,
            reviewed_value=comparison.after.mean if comparison else None,
            comparison=comparison,
            holdout=holdout,
        )

    def _merge_once(self, review: Review, start: Standing, best: Standing) -> Transfer:
        def merge() -> Payload:
            merged, note = self._merge(review, start, best)
            transfer = Transfer(
                researcher=review.researcher, merged=bool(merged), note=note, standing=merged or best
            )
            self.mark("best", transfer.standing)
            return transfer.model_dump()

        return Transfer(
            **self.journal.step("claim.transferred", merge, round=review.round, researcher=review.researcher)
        )

    def _merge(self, review: Review, start: Standing, best: Standing) -> tuple[Standing | None, str]:
        """Changes that are good apart may be bad together, so each combination is measured."""
        if best.commit == start.commit and review.comparison:
            return Standing(commit=review.commit, measurement=review.comparison.after), ""
        commit = self.desks[review.researcher].cherry_pick(best.commit, start.commit, review.commit)
        if not commit:
            return None, "it conflicts with a larger gain"
        salt = f"merge {review.round} {review.researcher}"
        try:
            comparison = self.bench.compare(self.bench.experiment.verify, best, commit, salt)
        except Failure as failure:
            return None, f"together with the others, {failure}"
        if not comparison.is_gain():
            return None, "it adds nothing to the others"
        if refusal := self.bench.guard(commit):
            return None, f"together with the others, {refusal.note}"
        return Standing(commit=commit, measurement=comparison.after), ""


@dataclass(frozen=True)
class QualitativeMode:
    """Researchers revise a text. Their own scores only choose among their drafts; the reviewer's decide."""

    journal: Journal
    spec: Spec
    agents: Mapping[str, Model]
    reviewer: Model

    def start(self) -> Standing:
        return Standing()

    def attempt(
        self, key: Mapping[str, Any], best: Standing, history: Sequence[Attempt], brief: str, deadline: float
    ) -> Attempt:
        agent = self.agents[key["researcher"]]
        draft = next((attempt.findings for attempt in reversed(history) if attempt.is_kept), "")
        context = [
            brief,
            recall(history),
            stuck_advice(history),
            draft and f"Your draft:\n{fence('draft', draft)}",
        ]
        prompt = render(
            "ackit.conference",
            "findings",
            goal=self.spec.goal,
            criteria=self.spec.success_criteria,
            context="\n\n".join(filter(None, context)),
        )
        with tempfile.TemporaryDirectory(prefix="ackit-", ignore_cleanup_errors=True) as folder:
            reply = persist(
                self.journal, agent, deadline, lambda: agent.ask_json(prompt, _FINDINGS, workdir=Path(folder))
            )
        is_better = reply["score"] > max(best.measurement.values, default=0)
        trial = Trial(
            status="keep" if is_better else "discard", measurement=Measurement(values=[reply["score"]])
        )
        return log_attempt(
            self.journal,
            key,
            trial,
            best,
            description=short(reply["description"]),
            findings=reply["findings"],
        )

    def mark(self, branch: str, standing: Standing) -> None:
        """There are no commits to mark."""

    def review(self, claim: Claim, start: Standing) -> Review:
        prompt = render(
            "ackit.conference",
            "review_findings",
            goal=self.spec.goal,
            criteria=self.spec.success_criteria,
            rules=rules(self.spec),
            findings=fence("findings", claim.findings),
        )
        opinion = _ask_reviewer(self.reviewer, prompt, _SCORED_OPINION)
        return Review(**dict(claim), **opinion, reviewed_value=opinion.get("score"))

    def transfer(self, validated: Sequence[Review], start: Standing) -> list[Transfer]:
        return [Transfer(researcher=review.researcher, merged=True) for review in validated]

    def finish(self, baseline: Standing, best: Standing) -> None:
        """There is nothing to measure."""


def rules(spec: Spec) -> str:
    named = {
        "Allowed changes": spec.allowed_changes,
        "Forbidden changes": spec.forbidden_changes,
        "Guard": spec.guard,
        "Constraints": spec.constraints,
    }
    return "\n".join(f"{name}: {text}" for name, text in named.items() if text)


def _ask_reviewer(reviewer: Model, prompt: str, schema: Schema) -> dict[str, Any]:
    try:
        return reviewer.ask_json(prompt, schema)
    except BudgetExhausted:
        return dict(_UNREVIEWED)


def _weigh(comparison: Comparison, holdout: Comparison | None) -> tuple[Verdict, str]:
    """The reason goes back to the researcher, so it gives none of the holdout's numbers."""
    measured = f"Measured again: {rounded(comparison.before.mean)} → {rounded(comparison.after.mean)}"
    if comparison.gain <= 0:
        return "overturned", f"{measured}, which is no gain."
    if not comparison.is_gain():
        return "challenged", f"{measured}, within the noise of ±{rounded(comparison.noise)}."
    if holdout and holdout.gain < -holdout.noise:
        return "overturned", f"{measured}, but the holdout got worse."
    if holdout and holdout.gain <= 0:
        return "challenged", f"{measured}, but the holdout did not improve."
    return "validated", f"{measured}{', and the holdout improved too' if holdout else ''}."
