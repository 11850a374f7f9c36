"""`ackit ship` and `recheck`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ackit.budget import Budget
from ackit.cli.options import MODEL_HELP, agent_option, connect, limit_options, venue_option, yes_option
from ackit.cli.output import emit, json_option
from ackit.errors import ExitCode, InputError
from ackit.formatting import listing, rounded
from ackit.markdown import table
from ackit.models import load_model
from ackit.paper import submit_paper
from ackit.ship.manuscript import PROSE, prepare
from ackit.ship.recheck import recheck_study
from ackit.ship.study import load_study

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
run_argument = click.argument("run", type=_FOLDER)
project_option = click.option("--project", type=_FOLDER, help="The run's repository, if it has moved.")


@click.command()
@run_argument
@click.option(
    "--model", metavar="MODEL", help=f"Drafts the prose, in place of a plain template. {MODEL_HELP}"
)
@click.option("--redraft", is_flag=True, help="Draft the prose anew. The last is kept as prose.previous.md.")
@click.option("--redact", metavar="NAME", multiple=True, help="Also remove this name. Repeatable.")
@click.option(
    "--allow-unlogged", is_flag=True, help="Accept numbers that the log does not hold, as from cited work."
)
@click.option("--dry-run", is_flag=True, help="Write and check the paper, and send nothing.")
@click.option("--draft", is_flag=True, help="Upload it without finalizing.")
@click.option("--despite-warnings", is_flag=True, help="Finalize though the server warns about the text.")
@venue_option
@agent_option
@project_option
@limit_options
@yes_option
@json_option
def ship(
    run: Path,
    model: str | None,
    redraft: bool,
    redact: tuple[str, ...],
    allow_unlogged: bool,
    dry_run: bool,
    agent: str | None,
    project: Path | None,
    budget: Budget,
    call_timeout: float | None,
    yes: bool,
    **options: Any,
) -> None:
    """Write a finished run up as a paper, and submit it.

    The prose is in RUN/paper/prose.md, which you may edit. Tables, figure and evidence come from the log.
    """
    study, folder = load_study(run, project), run / "paper"
    if model and not redraft and (folder / PROSE).exists():
        click.echo(f"Keeping {folder / PROSE}. Pass --redraft to have the model write it anew.", err=True)
    writer = load_model(model, budget, call_timeout) if model else None
    manuscript = prepare(study, folder, writer, redact, redraft=redraft)
    paper = manuscript.paper
    if manuscript.unsupported and not allow_unlogged:
        raise InputError(
            listing("Nothing was sent. The log does not hold these numbers:", manuscript.unsupported)
            + f"\nCorrect them in {folder / PROSE}, or pass --allow-unlogged if they are not your results."
        )
    files = [file.name for file in paper.files]
    lines = [f"“{paper.texts['title']}”", f"Paper: {manuscript.path}", f"Attached: {', '.join(files)}"]
    lines += [f"Warning: {warning}" for warning in paper.warnings]
    if dry_run:
        emit(
            paper.form() | {"path": str(manuscript.path), "files": files},
            "\n".join([*lines, "Nothing was sent."]),
        )
        return
    client = connect(agent)
    click.echo("\n".join(lines), err=True)
    if not yes:
        click.confirm(f"Send it to {client.base_url}?", abort=True, err=True)
    receipt = submit_paper(client, paper, **options)
    doubts = [f"Warning: {warning}" for warning in receipt.warnings if warning not in paper.warnings]
    emit(asdict(receipt), "\n".join([f"{receipt.status.capitalize()}: {receipt.submission_id}", *doubts]))


@click.command()
@run_argument
@project_option
@json_option
def recheck(run: Path, project: Path | None) -> None:
    """Measure a run's baseline and best commit again.

    Exits with 1 if they differ from the log by more than their noise.
    """
    checks, faults = recheck_study(load_study(run, project))
    holds = not faults and all(check.agrees for check in checks)
    rows = [
        (check.name, rounded(check.logged), rounded(check.measured), "agrees" if check.agrees else "DIFFERS")
        for check in checks
    ]
    verdict = "The result is reproduced." if holds else "The result is not reproduced."
    emit(
        {"reproduced": holds, "checks": list(map(asdict, checks)), "faults": faults},
        "\n".join([table(("Commit", "Logged", "Now", "Verdict"), rows), *faults, verdict]),
    )
    if not holds:
        raise SystemExit(ExitCode.FAILED)
