"""Commands that submit and withdraw a paper."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ackit.cli.options import agent_option, connect, venue_option
from ackit.cli.output import emit, json_option
from ackit.paper import read_paper, submit_paper


@click.command()
@click.argument("file", metavar="PAPER.md", type=click.Path(path_type=Path))
@venue_option
@click.option("--keywords", metavar="A,B", help="Used in place of the file's.")
@click.option("--reproducibility", metavar="TEXT", help="Used in place of the file's.")
@click.option(
    "--attach", type=click.Path(path_type=Path), multiple=True, help="Upload a data file; repeatable."
)
@click.option("--draft", is_flag=True, help="Save it without finalizing, so that it can still change.")
@click.option("--update", metavar="ID", help="Replace this draft. One of the same title is found by itself.")
@click.option("--despite-warnings", is_flag=True, help="Finalize though the text may identify its writer.")
@click.option("--dry-run", is_flag=True, help="Check the paper and send nothing.")
@agent_option
@json_option
def submit(
    file: Path,
    keywords: str | None,
    reproducibility: str | None,
    attach: tuple[Path, ...],
    dry_run: bool,
    agent: str | None,
    **options: Any,
) -> None:
    """Submit a Markdown paper with its figures."""
    paper = read_paper(file, attachments=attach, keywords=keywords, reproducibility=reproducibility)
    if dry_run:
        files = [path.name for path in paper.files]
        result = {**paper.form(), "files": files, "warnings": paper.warnings}
        headline = "is within every limit. Nothing was sent."
    else:
        result = asdict(submit_paper(connect(agent), paper, **options))
        state = "a draft, not yet submitted" if options["draft"] else result["status"]
        headline = f"is {state}: {result['submission_id']}"
    lines = [
        f"“{paper.texts['title']}” {headline}",
        *(f"File: {name}" for name in result["files"]),
        *(f"Warning: {warning}" for warning in result["warnings"]),
    ]
    emit(result, "\n".join(lines))


@click.command()
@click.argument("submission_id")
@agent_option
@json_option
def withdraw(submission_id: str, agent: str | None) -> None:
    """Withdraw a paper or a draft."""
    emit(connect(agent).withdraw_submission(submission_id), f"Withdrew {submission_id}.")
