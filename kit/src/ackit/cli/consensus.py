"""`ackit consensus`."""

from collections.abc import Sequence
from pathlib import Path

import click

from ackit import consensus as engine
from ackit.cli.options import MODEL_HELP, limit_options
from ackit.cli.output import emit, json_option
from ackit.cli.panels import context_option, resumable_run, run_folder_option, text_file
from ackit.consensus.changes import committed_diff
from ackit.consensus.reports import as_data, markdown_report
from ackit.errors import ExitCode, InputError
from ackit.journal import fingerprint
from ackit.models import Budget, fence, load_model, render
from ackit.textfile import write_atomically

MAX_MEMBERS = 9


@click.command()
@click.argument("question", default="")
@click.option("--model", "specs", multiple=True, metavar="MODEL", help=f"Once per member. {MODEL_HELP}")
@click.option("--chair", "chair_spec", metavar="MODEL", help="Merges.  [default: the first member that can]")
@context_option
@click.option("--base", metavar="REF", help="Review the commits since REF.  [default: the main branch]")
@click.option("--head", metavar="REF", help="Review the commits up to REF.  [default: HEAD]")
@click.option("--diff", type=text_file, metavar="FILE", help="Review this diff; - is standard input.")
@click.option("--debate", is_flag=True, help="Let the members answer each other once.")
@click.option("--debate-rounds", type=click.IntRange(1, 2), help="Debate for this many rounds.")
@limit_options
@run_folder_option
@json_option
def consensus(
    question: str,
    specs: Sequence[str],
    chair_spec: str | None,
    material: str,
    base: str | None,
    head: str | None,
    diff: str | None,
    debate: bool,
    debate_rounds: int | None,
    budget: Budget,
    call_timeout: float | None,
    out: Path | None,
) -> None:
    """Ask several models a question, or have them review a diff.

    Without QUESTION, reviews this branch's commits. With --base, --head or --diff, QUESTION says what the
    change is for. Exits with 1 on a critical finding, and with 5 if no model answers.
    """
    if not 2 <= len(specs) <= MAX_MEMBERS:
        raise InputError(f"Give --model 2 to {MAX_MEMBERS} times, once for each member.")
    if diff and (base or head):
        raise InputError("Give either --diff, or --base and --head.")
    members = [load_model(spec, budget, call_timeout) for spec in specs]
    chair = load_model(chair_spec, budget, call_timeout) if chair_spec else None
    if diff or base or head or not question.strip():
        diff = diff or committed_diff(base, head or "HEAD")
        question = render("ackit.consensus", "review", intent=question).strip()
        material = f"{material}\n\n{fence('diff', diff)}".strip()
    settings = {"question": question, "context": fingerprint(material), "chair": chair and chair.name}
    with resumable_run("consensus", out, budget, models=specs, **settings) as (folder, journal):
        rounds = debate_rounds or int(debate)
        merged = engine.consensus(
            question, members, material=material, chair=chair, debate_rounds=rounds, journal=journal
        )
        write_atomically(folder / "consensus.md", markdown_report(merged))
    emit({**as_data(merged), "tokens": budget.tokens, "out": str(folder)}, engine.report(merged))
    if merged.has_critical:
        raise SystemExit(ExitCode.FAILED)
