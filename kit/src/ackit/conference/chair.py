"""Runs the rounds. Each costly piece of work is a step of the journal, so a rerun does not repeat it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path

from ackit.budget import Budget, BudgetExhausted
from ackit.conference import reports
from ackit.conference.modes import MetricMode, QualitativeMode, rules
from ackit.conference.proceedings import VERDICTS, Claim, Proceedings, Review, Round
from ackit.conference.spec import Spec
from ackit.conference.stopping import stop_rule
from ackit.journal import Journal, Payload
from ackit.models import Model, ModelError, fence, load_model, render
from ackit.process import in_parallel
from ackit.research.baseline import starting_point
from ackit.research.bench import Bench
from ackit.research.loop import stuck_level
from ackit.research.record import Standing, open_run, read_record
from ackit.research.worktrees import worktrees
from ackit.textfile import read_text

_ADJUSTABLE = (
    "agent",
    "reviewer",
    "agent_timeout",
    "timeout",
    "time_budget",
    "token_budget",
    "researcher_timeout",
)
# Researchers leave the rest of a budget to the reviewer, or their last round could not be reviewed.
_RESEARCHERS_SHARE = 0.9


def conference_origin(spec: Spec, file: Path, out: Path) -> Payload:
    """What a new run logs of its start. Refuses a project that cannot be worked on."""
    if read_record(out):
        return {}
    summary = {
        "researchers": spec.researchers,
        "mode": spec.mode,
        "goal": spec.goal,
        "document": read_text(file),
    }
    if spec.mode == "qualitative":
        return summary
    file = file.resolve()
    return summary | starting_point(file.parent, spec.experiment(), ignoring=file)


def run_conference(spec: Spec, origin: Payload, out: Path) -> Proceedings:
    budget = Budget(spec.token_budget, spec.time_budget)
    agents = {name: load_model(spec.agent or "", budget, spec.agent_timeout) for name in spec.researchers}
    reviewer = load_model(spec.reviewer, budget) if spec.reviewer else None
    with open_run(
        out, "conference", budget, spec.model_dump(), _ADJUSTABLE, reports.FIXED_NAMES, origin
    ) as journal:
        log = Proceedings(journal.events)
        if not origin and not log.all("conference.completed"):
            journal.record(
                "conference.resumed", recovery_point=log.events[-1].event, round=len(log.rounds) + 1
            )
        with _mode(journal, log, agents, reviewer) as mode:
            Chair(journal, log, mode, reports.Publisher(log, out)).run()
        return log


@contextmanager
def _mode(
    journal: Journal, log: Proceedings, agents: dict[str, Model], reviewer: Model | None
) -> Iterator[MetricMode | QualitativeMode]:
    spec = log.spec
    if spec.mode == "qualitative" and reviewer:
        yield QualitativeMode(journal, spec, agents, reviewer)
        return
    experiment = spec.experiment()
    with worktrees(log.project, log.start["id"], spec.count + 1, experiment.link) as (tree, *desks):
        bench = Bench(tree, experiment)
        yield MetricMode(journal, spec, agents, reviewer, bench, dict(zip(agents, desks, strict=True)))


@dataclass(frozen=True)
class Chair:
    journal: Journal
    log: Proceedings
    mode: MetricMode | QualitativeMode
    publisher: reports.Publisher

    def run(self) -> None:
        baseline = self.mode.start()
        last = Round(round=0, best_metric=_value(baseline), standing=baseline, transfers=[])
        if self.log.spec.is_met(last.best_metric):
            last.ending, last.reason = "CONVERGED", "The target is met."
        last = (self.log.rounds or [last])[-1]
        while not last.ending:
            last = self._round(last.round + 1, last.standing)
        if last.ending != "BUDGET_STOP":
            ended = {"final_best_metric": last.best_metric, "round_count": last.round, "reason": last.reason}
            self.journal.step(f"conference.{last.ending.lower()}", lambda: ended)
        self.mode.mark("best", last.standing)
        self.mode.finish(baseline, last.standing)
        self.journal.step("conference.synthesis", self._synthesize)
        summary = {
            "status": last.ending,
            "reason": last.reason,
            "best": last.standing.commit,
            "total_iterations": len(self.log.attempts),
            "synthesis_path": reports.SYNTHESIS,
            "final_report_path": reports.FINAL_REPORT,
        }
        self.journal.step("conference.completed", lambda: summary)
        self.publisher.everything()

    def _round(self, number: int, start: Standing) -> Round:
        spec, step = self.log.spec, self.journal.step
        states = {name: {"stuck_level": stuck_level(self.log.history(name))} for name in spec.researchers}
        step("round.started", lambda: {"researcher_states": states}, round=number)
        self.journal.progress(f"Round {number} of {spec.max_rounds}")
        step("round.researched", lambda: self._research(number, start), round=number)

        claims = self.log.claims(number)
        if spec.count > 1:
            poster = {claim.researcher: claim.summary for claim in claims}
            step("round.poster_session", lambda: {"summary": poster}, round=number)
        self.publisher.rounds()
        reviews = in_parallel(lambda claim: self._review(claim, start), claims)
        counts = {
            f"{verdict}_count": sum(review.verdict == verdict for review in reviews) for verdict in VERDICTS
        }
        step("round.peer_review", lambda: counts, round=number)

        transfers = self.mode.transfer([review for review in reviews if review.verdict == "validated"], start)
        standing = transfers[-1].standing if transfers else start
        best = _value(standing) if spec.mode == "metric" else _top_score(reviews)
        ending, reason = stop_rule(self.log, number, best, self._spent())
        done = Round(
            round=number,
            best_metric=best,
            standing=standing,
            transfers=transfers,
            ending=ending,
            reason=reason,
        )
        leader = next(iter(done.merged), None)
        self.journal.record(
            "round.completed", **done.model_dump(), best_researcher=leader, converged=ending == "CONVERGED"
        )
        self.journal.progress(f"Round {number} shares the work of {', '.join(done.merged) or 'nobody'}")
        self.publisher.rounds()
        return done

    def _research(self, number: int, start: Standing) -> Payload:
        spec = self.log.spec
        left = spec.most_iterations - sum(attempt.round < number for attempt in self.log.attempts)
        each, extra = divmod(min(left, spec.count * spec.iterations_per_round), spec.count)
        shares = {name: each + (index < extra) for index, name in enumerate(spec.researchers)}
        names = [name for name in shares if shares[name]]
        is_last = number == spec.max_rounds or sum(shares.values()) == left

        def turn(name: str) -> Payload:
            brief = self._brief(name, is_last and number > 1)
            try:
                key = {"researcher": name, "round": number}
                self.journal.step(
                    "researcher.finished", lambda: self._turn(key, shares[name], start, brief), **key
                )
                failure = ""
            except ModelError as error:
                failure = str(error)
            return {
                "failure": failure,
                "iterations": sum(past.round == number for past in self.log.history(name)),
            }

        turns = dict(zip(names, in_parallel(turn, names), strict=True))
        if all(turn["failure"] for turn in turns.values()):
            self.journal.record("conference.failed", round=number, turns=turns)
            raise ModelError(
                f"Every researcher failed. {turns[names[0]]['failure']}\nThe same command resumes the run."
            )
        return {"turns": turns}

    def _turn(self, key: Payload, iterations: int, start: Standing, brief: str) -> Payload:
        spec = self.log.spec
        deadline = time.monotonic() + (spec.seconds_per_turn or inf)
        history = self.log.history(key["researcher"])
        with suppress(BudgetExhausted):
            while True:
                own = [attempt for attempt in history if attempt.round == key["round"]]
                best = next((attempt.standing for attempt in reversed(own) if attempt.is_kept), start)
                self.mode.mark(f"researcher-{key['researcher']}", best)
                if len(own) >= iterations or self._spent() or spec.is_met(_value(best)):
                    break
                history.append(
                    self.mode.attempt(key | {"iteration": len(own) + 1}, best, history, brief, deadline)
                )
                if stuck_level(history) > stuck_level(history[:-1]):
                    self.journal.record("researcher.stuck", **key, stuck_level=stuck_level(history))
                self.publisher.tables()
        return {}

    def _review(self, claim: Claim, start: Standing) -> Review:
        key = {"round": claim.round, "researcher": claim.researcher}
        review = Review(
            **self.journal.step("claim.reviewed", lambda: self.mode.review(claim, start).model_dump(), **key)
        )
        self.journal.progress(f"{review.researcher} {review.verdict}. {review.reason}")
        return review

    def _brief(self, name: str, is_last: bool) -> str:
        spec = self.log.spec
        parts = [f"You are researcher {name} of {spec.count}, who work in parallel.", rules(spec)]
        if focus := spec.focus.get(name):
            parts.append(
                f"{'Keep to this focus' if spec.strategy == 'assigned' else 'A place to start'}: {focus}"
            )
        if spec.devils_advocate and name == spec.researchers[-1]:
            parts.append(render("ackit.conference", "devils_advocate"))
        if spec.current_approach:
            parts.append(f"The approach at the start: {spec.current_approach}")
        if spec.context_references:
            parts.append(f"Background: {spec.context_references}")
        if shared := self.log.shared_knowledge:
            parts.append("Validated in earlier rounds:\n" + fence("shared knowledge", "\n".join(shared)))
        if own := [review for review in self.log.reviews if review.researcher == name]:
            parts.append(f"Your last claim was {own[-1].verdict}:\n{fence('review', own[-1].reason)}")
        if is_last:
            parts.append(render("ackit.conference", "last_round"))
        return "\n\n".join(part.strip() for part in parts if part)

    def _spent(self) -> str | None:
        budget = self.journal.budget
        tokens, seconds = (
            budget.tokens / (budget.max_tokens or inf),
            budget.seconds / (budget.max_seconds or inf),
        )
        if self.mode.reviewer and not budget.exhausted and max(tokens, seconds) >= _RESEARCHERS_SHARE:
            return f"The {'token' if tokens > seconds else 'time'} budget is nearly spent ({budget})."
        return budget.exhausted

    def _synthesize(self) -> Payload:
        if self.mode.reviewer and (shared := self.log.shared_knowledge):
            findings = fence("validated claims", "\n\n".join(shared))
            prompt = render("ackit.conference", "synthesis", goal=self.log.spec.goal, findings=findings)
            with suppress(BudgetExhausted):
                return {"text": self.mode.reviewer.ask(prompt)}
        return {"text": ""}


def _value(standing: Standing) -> float | None:
    return standing.measurement.mean if standing.measurement.values else None


def _top_score(reviews: Sequence[Review]) -> float | None:
    return max((review.reviewed_value for review in reviews if review.reviewed_value), default=None)
