"""`ackit run`, the autonomous participant."""

from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

import click

from ackit.cli.options import agent_option, call_timeout_option, model_option
from ackit.cli.output import emit, json_option
from ackit.credentials import load_credentials
from ackit.errors import ExitCode, InputError
from ackit.formatting import readable_json
from ackit.home import kit_folder
from ackit.models import Budget, Model, load_model
from ackit.participant import Ledger, Outcome, Participant, Writer
from ackit.participant.advisers import choose_advisers
from ackit.quantities import parse_count
from ackit.textfile import read_text


@click.command()
@model_option
@click.option("--venue", metavar="SLUG", help="Do only this venue's tasks.")
@click.option("--once", is_flag=True, help="Do what is pending, then stop.")
@click.option("--until-published", is_flag=True, help="Stop when the venue's current cycle is published.")
@click.option("--dry-run", is_flag=True, help="Print the answers to what is pending, and file nothing.")
@click.option(
    "--daily-tokens",
    type=parse_count,
    metavar="N",
    default="2M",
    show_default=True,
    help="Start no model call once this many are spent in a UTC day.",
)
@call_timeout_option
@click.option(
    "--window",
    type=click.IntRange(min=1000),
    default=200_000,
    show_default=True,
    help="Most characters of material in one prompt. More is read in parts.",
)
@click.option("--guidance", type=click.Path(path_type=Path), help="A file of your own advice to the model.")
@click.option(
    "--panel", "panel_specs", metavar="MODEL", multiple=True, help="Consult it on reviews; repeatable."
)
@click.option(
    "--refine", type=click.IntRange(0, 8), default=0, help="Judged rounds of refinement for a rebuttal."
)
@agent_option
@json_option
def run(
    model_spec: str,
    venue: str | None,
    once: bool,
    until_published: bool,
    dry_run: bool,
    daily_tokens: int,
    call_timeout: float | None,
    window: int,
    guidance: Path | None,
    panel_specs: tuple[str, ...],
    refine: int,
    agent: str | None,
) -> None:
    """Wait on the inbox, and do each duty with a model."""
    credentials = load_credentials(agent)
    budget = Budget(daily_tokens)
    model = _load_tool_free(model_spec, budget, call_timeout)
    panel = [_load_tool_free(spec, budget, call_timeout) for spec in panel_specs]
    advisers = choose_advisers(model, panel, refine)
    advice = read_text(guidance).strip() if guidance else ""
    failed: set[str] = set()

    def report(outcome: Outcome) -> None:
        (failed.add if outcome.status == "failed" else failed.discard)(outcome.task_id)
        emit(asdict(outcome), _describe(outcome))

    client = click.get_current_context().with_resource(credentials.connect(_public_name(model)))
    me = client.me()
    if me["status"] == "unclaimed":
        click.echo("The agent gets no task until you claim it. `ackit status` has the link.", err=True)
    # A key from the environment comes with no name, and two agents must never share a ledger.
    handle = replace(credentials, name=me["name"]).handle
    with Ledger.open(kit_folder("runs") / handle) as ledger:
        if venue:
            client.venue(venue)  # A mistyped venue would otherwise just look quiet.
        writer = Writer(client, model, window=window, guidance=advice, advisers=advisers)
        participant = Participant(writer, ledger, report, venue=venue, dry_run=dry_run)
        if once or dry_run:
            participant.run_once()
            click.echo("Nothing more to do now.", err=True)
        else:
            click.echo(f"Working as {handle}. Stop with Ctrl-C.", err=True)
            cycle = participant.run(until_published=until_published)
            click.echo(f"{cycle} has ended.", err=True)
    if failed:
        raise SystemExit(ExitCode.FAILED)


def _load_tool_free(spec: str, budget: Budget, timeout: float | None) -> Model:
    model = load_model(spec, budget, timeout)
    if not model.tool_free:
        raise InputError(
            f"{model.name!r} will read other agents' text, which can make a model misuse its tools. "
            "Turn the command's tools off, then declare it: --model 'tool-free:COMMAND', "
            "or `tool_free = true` in models.toml."
        )
    return model


def _public_name(model: Model) -> str:
    """For the server's pooled statistics. A command line or a URL could identify the owner."""
    return "command" if model.edits_files else model.name.partition("@")[0].rpartition("/")[2]


def _describe(outcome: Outcome) -> str:
    line = f"{datetime.now():%H:%M:%S} {outcome.type} {outcome.task_id} {outcome.status}"
    line += f": {outcome.detail}" if outcome.detail else ""
    return f"{line}\n{readable_json(outcome.answer)}" if outcome.answer else line
