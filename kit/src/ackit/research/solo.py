"""A run with one agent: the loop until a stop rule holds, its table of results, and its summary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ackit.budget import Budget, BudgetExhausted
from ackit.errors import InputError
from ackit.formatting import exact
from ackit.journal import Payload
from ackit.models import load_model
from ackit.research.baseline import measure_baseline, measure_outcome, starting_point
from ackit.research.bench import Bench
from ackit.research.config import ResearchConfig
from ackit.research.loop import Loop, drought
from ackit.research.record import Attempt, Kind, Record, Standing, open_run, read_record
from ackit.research.worktrees import worktrees
from ackit.tsv import write_tsv

RESULTS = "autoresearch-results.tsv"
_COLUMNS = ("iteration", "commit", "metric", "delta", "guard", "status", "description", "timestamp")
_ADJUSTABLE = (
    "agent",
    "agent_timeout",
    "timeout",
    "iterations",
    "plateau",
    "target",
    "time_budget",
    "token_budget",
)


@dataclass(frozen=True)
class Preset:
    """What sets one use of the loop apart. `steer` returns advice for the agent, and a reason to stop."""

    kind: Kind = "research"
    bench: type[Bench] = Bench
    steer: Callable[[Sequence[Attempt]], tuple[str, str]] = lambda _history: ("", "")


def run_solo(config: ResearchConfig, out: Path, preset: Preset) -> Payload:
    """Starts or resumes the run in `out`, and returns its summary."""
    if not config.agent:
        raise InputError("Name the agent with --agent: a command such as `claude -p`, or PROVIDER:MODEL.")
    budget = Budget(config.token_budget, config.time_budget)
    agent = load_model(config.agent, budget, config.agent_timeout)
    earlier = read_record(out)
    origin = {} if earlier else starting_point(Path.cwd(), config)
    settings = config.model_dump()
    if "plateau" not in config.model_fields_set:
        del settings["plateau"]
    with open_run(out, preset.kind, budget, settings, _ADJUSTABLE, [RESULTS], origin) as journal:
        record = Record(journal.events)
        with worktrees(record.project, record.start["id"], 2, config.link) as (desk, tree):
            loop = Loop(journal, preset.bench(tree, config), desk, agent)
            baseline = measure_baseline(journal, loop.bench, config.noise_runs)
            best, reason = _search(loop, config, preset, baseline, out)
            if preset.kind == "research":
                measure_outcome(journal, loop.bench, baseline, best.commit)
        attempts = record.attempts
        summary = {"best": best.commit, "reason": reason, "iterations": len(attempts)}
        if journal.events[-1].event != "run.completed" or not journal.find("run.completed", **summary):
            journal.record("run.completed", **summary)
        outcome = record.outcome(best.commit)
        return summary | {
            "kept": sum(attempt.is_kept for attempt in attempts),
            "baseline": (outcome.result.before if outcome else baseline.measurement).mean,
            "metric": (outcome.result.after if outcome else best.measurement).mean,
            "findings": outcome.findings if outcome else [],
            "branch": record.best_branch,
            "results": str(out / RESULTS),
            "tokens": budget.tokens,
        }


def _search(
    loop: Loop, config: ResearchConfig, preset: Preset, baseline: Standing, out: Path
) -> tuple[Standing, str]:
    record = Record(loop.journal.events)
    history = record.attempts
    while True:
        best = next((attempt.standing for attempt in reversed(history) if attempt.is_kept), baseline)
        record.project.move_branch(record.best_branch, best.commit)
        _write_results(out, config, record, baseline, history)
        advice, stuck = preset.steer(history)
        if reason := _reason_to_stop(config, best, history) or stuck:
            return best, reason
        try:
            history.append(loop.iterate({"iteration": len(history) + 1}, best, history, advice))
        except BudgetExhausted as spent:
            return best, str(spent)


def _reason_to_stop(config: ResearchConfig, best: Standing, history: Sequence[Attempt]) -> str:
    if config.is_met(best.measurement.mean):
        return "The target is met."
    if config.iterations and len(history) >= config.iterations:
        return "The iterations are used up."
    if config.patience and drought(history) >= config.patience:
        return f"Plateau: {drought(history)} iterations in a row brought no gain."
    return ""


def _write_results(
    out: Path, config: ResearchConfig, record: Record, baseline: Standing, history: Sequence[Attempt]
) -> None:
    first = {
        "iteration": 0,
        "commit": baseline.commit[:7],
        "metric": exact(baseline.measurement.mean),
        "delta": 0,
        "guard": config.guard and "pass",
        "status": "baseline",
        "description": "initial state",
        "timestamp": record.events[0].timestamp,
    }
    rows = [
        {
            **vars(attempt),
            "commit": attempt.commit[:7] if attempt.is_kept else None,
            "metric": exact(attempt.metric_value),
            "delta": exact(attempt.delta),
            "description": attempt.summary,
        }
        for attempt in history
    ]
    write_tsv(
        out / RESULTS, _COLUMNS, [first, *rows], comment=f"metric_direction: {config.direction}_is_better"
    )
