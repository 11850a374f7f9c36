"""`ackit conference` and `analyze`."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import click

from ackit.cli.options import yes_option
from ackit.cli.output import emit, json_option
from ackit.cli.settings import given_settings, resume_hint, run_folder_option, setting_options
from ackit.conference import analysis, reports
from ackit.conference.bundled import write_example
from ackit.conference.chair import conference_origin, run_conference
from ackit.conference.plan import describe_lacks, describe_plan
from ackit.conference.spec import read_spec
from ackit.errors import InputError
from ackit.research.record import Record, read_record
from ackit.research.results import read_results
from ackit.textfile import write_atomically

ANALYSIS = "analysis-report.md"


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@setting_options(
    "evaluator",
    "guard",
    "holdout",
    "scope",
    "link",
    "agent",
    "reviewer",
    "timeout",
    "agent_timeout",
    "time_budget",
    "token_budget",
)
@run_folder_option
@yes_option
@click.option("--check", is_flag=True, help="Only read the file, and print the plan and what it lacks.")
@click.option("--example", is_flag=True, help="Write an example project to the new folder FILE, and stop.")
@json_option
def conference(
    file: Path, out: Path | None, yes: bool, check: bool, example: bool, guard: str | None, **flags: Any
) -> None:
    """Put several researchers on the problem in a conference.md.

    They work in rounds, and only what survives review is shared. The same command resumes a stopped run.
    """
    if example:
        file = write_example(file)
        emit(
            {"file": str(file)}, f"Wrote the example. Run it with: ackit conference {shlex.quote(str(file))}"
        )
        return
    spec, notes = read_spec(file, given_settings(flags | {"guard_command": guard}))
    if check:
        emit({"plan": spec.model_dump(), "lacks": spec.lacks, "notes": notes}, describe_plan(spec, notes))
        return
    if spec.lacks:
        raise InputError(f"{file} cannot be run. {describe_lacks(spec)}")
    out = out or file.parent / "ackit-runs" / file.stem
    origin = conference_origin(spec, file, out)
    earlier = read_record(out)
    if not earlier or not earlier.all("conference.completed"):
        click.echo(describe_plan(spec, notes), err=True)
        if not yes:
            click.confirm("Resume?" if earlier else "Start?", abort=True, err=True)
    with resume_hint(*sys.argv[1:]):
        log = run_conference(spec, origin, out)
    summary = log.all("conference.completed")[0] | {
        "out": str(out),
        "branch": log.baseline and log.best_branch,
    }
    emit(summary, "\n".join([*reports.headline(log), f"Report: {out / reports.FINAL_REPORT}"]))


@click.command()
@click.argument("run", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--direction",
    type=click.Choice(["higher", "lower"]),
    help="Which way is better, if the log does not say.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"Save the report to this file.  [default: {ANALYSIS}, in the folder of an ackit run]",
)
@json_option
def analyze(run: Path, direction: Literal["higher", "lower"] | None, out: Path | None) -> None:
    """Explain a run: what worked, failed and spread.

    RUN is a run's folder, or a table of results from this or another research tool.
    """
    record = _own_record(run)
    if record and not direction:
        is_scored = record.settings.get("mode") == "qualitative"
        direction = "higher" if is_scored else record.settings["direction"]
    results = read_results(run, direction)
    if not results.direction:
        raise InputError(f"{run} does not show which way is better. Pass --direction.")
    report = analysis.analyze(results)
    if out := out or (run / ANALYSIS if record else None):
        write_atomically(out, report)
    emit({**asdict(results), "report": report}, report.rstrip())


def _own_record(folder: Path) -> Record | None:
    """Another tool's folder is only read, as it may hold a report of that name."""
    try:
        return read_record(folder)
    except InputError:
        return None
