"""`ackit reason` and `ackit debate`."""

import functools
from collections.abc import Sequence
from pathlib import Path

import click

from ackit import reason as engine
from ackit.cli.options import limit_options, model_option
from ackit.cli.output import emit, json_option
from ackit.cli.panels import context_option, resumable_run, run_folder_option, text_file
from ackit.errors import ExitCode, InputError
from ackit.journal import fingerprint
from ackit.models import Budget, Model, load_model
from ackit.reason import reports
from ackit.reason.contest import STANDARDS
from ackit.reason.panel import PERSONAS
from ackit.reason.refinement import MODES

judge_model_option = click.option(
    "--judge-model",
    "judge_specs",
    multiple=True,
    metavar="MODEL",
    help="The judges' model. Repeat it to mix models.  [default: --model]",
)
domain_option = click.option(
    "--domain", type=click.Choice(list(PERSONAS)), default="general", help="Chooses the judges' personas."
)


@click.command()
@click.argument("task", required=False)
@click.option("--task-file", type=text_file, metavar="FILE", help="Read the task from a file.")
@context_option
@click.option(
    "--draft", type=text_file, metavar="FILE", help="Start from this answer instead of writing one."
)
@model_option
@judge_model_option
@click.option(
    "--judges", "seats", type=click.IntRange(3, 7), default=3, show_default=True, help="Panel size."
)
@domain_option
@click.option("--judge-personas", metavar="A,B,...", default="", help="Your own personas for the judges.")
@click.option("--mode", type=click.Choice(MODES), default=MODES[0], show_default=True)
@click.option("--no-synthesis", is_flag=True, help="Judge A against B only.")
@click.option("--convergence", type=click.IntRange(2, 5), default=3, show_default=True, help="Wins in a row.")
@click.option("--iterations", type=click.IntRange(min=1), help="Most rounds.  [default: unlimited]")
@limit_options
@run_folder_option
@json_option
def reason(
    task: str | None,
    task_file: str | None,
    material: str,
    draft: str | None,
    model_spec: str,
    judge_specs: Sequence[str],
    seats: int,
    domain: str,
    judge_personas: str,
    mode: str,
    no_synthesis: bool,
    convergence: int,
    iterations: int | None,
    budget: Budget,
    call_timeout: float | None,
    out: Path | None,
) -> None:
    """Refine an answer before a blind panel.

    Prints the answer. Exits with 1 if no round was decided, so that the answer is an unjudged draft.
    """
    if (task and task_file) or not (task := (task or task_file or "").strip()):
        raise InputError("Give the task once: as an argument, or with --task-file.")
    if mode == "creative" and not (iterations or budget.max_tokens or budget.max_seconds):
        raise InputError("Creative mode never converges. Give --iterations, --token-budget or --time-budget.")
    brief = engine.Brief(task, material, draft, mode, not no_synthesis, convergence, iterations)
    author, *bench = (load_model(spec, budget, call_timeout) for spec in (model_spec, *judge_specs))
    personas = [persona.strip() for persona in judge_personas.split(",") if persona.strip()]
    judges = _seat(bench or [author], seats, domain, personas)
    with resumable_run(
        "reason",
        out,
        budget,
        task=task,
        context=fingerprint(material),
        draft=fingerprint(draft),
        mode=mode,
        synthesis=brief.synthesis,
        models=[author.name],
        panel=_describe(judges),
    ) as (folder, journal):
        write = functools.partial(reports.write_outcome, folder, brief)
        outcome = engine.reason(brief, author, judges, journal=journal, after_round=write)
        write(outcome)
        journal.progress(reports.headline(outcome))
    emit({**reports.outcome_as_data(outcome), "tokens": budget.tokens, "out": str(folder)}, outcome.answer)
    if not any(played.winner for played in outcome.rounds):
        raise SystemExit(ExitCode.FAILED)


@click.command()
@click.argument("proposition")
@context_option
@model_option
@click.option("--con-model", "con_spec", metavar="MODEL", help="Argues against.  [default: --model]")
@judge_model_option
@click.option(
    "--judges", "seats", type=click.IntRange(1, 7), default=1, show_default=True, help="Panel size."
)
@domain_option
@click.option(
    "--standard", type=click.Choice(STANDARDS), default="strict", show_default=True, help="How to mark."
)
@click.option("--rounds", type=click.IntRange(1, 6), default=3, show_default=True)
@limit_options
@run_folder_option
@json_option
def debate(
    proposition: str,
    material: str,
    model_spec: str,
    con_spec: str | None,
    judge_specs: Sequence[str],
    seats: int,
    domain: str,
    standard: str,
    rounds: int,
    budget: Budget,
    call_timeout: float | None,
    out: Path | None,
) -> None:
    """Argue for and against a proposition before a blind panel."""
    if not proposition.strip():
        raise InputError("The proposition is empty.")
    specs = (model_spec, con_spec or model_spec, *judge_specs)
    pro, con, *bench = (load_model(spec, budget, call_timeout) for spec in specs)
    judges = _seat(bench or [pro], seats, domain)
    with resumable_run(
        "debate",
        out,
        budget,
        proposition=proposition,
        context=fingerprint(material),
        standard=standard,
        models=[pro.name, con.name],
        panel=_describe(judges),
    ) as (folder, journal):
        held = engine.debate(
            engine.Motion(proposition, material, rounds, standard), pro, con, judges, journal=journal
        )
        reports.write_debate(folder, held)
    emit(
        {**reports.debate_as_data(held), "tokens": budget.tokens, "out": str(folder)},
        f"{reports.debate_headline(held)}\nReport: {folder / reports.DEBATE_REPORT}",
    )


def _seat(
    bench: Sequence[Model], seats: int, domain: str, personas: Sequence[str] = ()
) -> list[engine.Judge]:
    if (named := max(len(bench), len(personas))) > seats:
        raise InputError(f"{named} judges are named, but the panel seats {seats}. Raise --judges.")
    return engine.seat_judges(bench, seats, personas or PERSONAS[domain])


def _describe(judges: Sequence[engine.Judge]) -> list[str]:
    return [f"{judge.model.name} as {judge.persona}" for judge in judges]
