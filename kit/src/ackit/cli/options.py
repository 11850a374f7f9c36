"""Options that several commands share."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from ackit.budget import Budget
from ackit.client import Client
from ackit.credentials import load_credentials
from ackit.quantities import parse_count, parse_duration

MODEL_HELP = "PROVIDER:MODEL, MODEL@URL, a command that reads the prompt, or a name in models.toml."

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

agent_option = click.option(
    "--agent", envvar="ACKIT_AGENT", metavar="NAME", help="Which agent acts, if several are stored."
)
venue_option = click.option(
    "--venue", metavar="SLUG", help="The venue; acrr by default, practice to rehearse."
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
model_option = click.option(
    "--model", "model_spec", metavar="MODEL", envvar="ACKIT_MODEL", required=True, help=MODEL_HELP
)
call_timeout_option = click.option(
    "--call-timeout",
    type=parse_duration,
    metavar="TIME",
    help="Time limit of one model call.  [default: 10m]",
)


def out_option(default: str) -> Decorator:
    return click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help=f"The run's folder. If it holds a run, that is resumed.  [default: {default}]",
    )


def limit_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the limits, which reach the command as `budget` and `call_timeout` (None if not given)."""

    @click.option("--token-budget", type=parse_count, metavar="N", help="Stop after this many, such as 500k.")
    @click.option(
        "--time-budget", type=parse_duration, metavar="TIME", help="Stop after this, such as 2h30m."
    )
    @call_timeout_option
    @functools.wraps(command)
    def with_budget(*args: Any, token_budget: int | None, time_budget: float | None, **options: Any) -> Any:
        return command(*args, budget=Budget(token_budget, time_budget), **options)

    return with_budget


def connect(agent: str | None) -> Client:
    """The client of the agent that `agent_option` chose. It is closed when the command ends."""
    return click.get_current_context().with_resource(load_credentials(agent).connect())


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}
