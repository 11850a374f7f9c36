"""The command-line options of every command that calls a model.

    @click.command()
    @model_option
    @limit_options
    def example(model_spec: str, budget: Budget, call_timeout: float | None) -> None:
        model = load_model(model_spec, budget, call_timeout)

An option under another name, such as `--agent`, takes the same strings: give it `MODEL_HELP`.
"""

import functools
from collections.abc import Callable
from typing import Any

import click

from ackit.budget import Budget, parse_duration
from ackit.errors import InputError

MODEL_HELP = "PROVIDER:MODEL, MODEL@URL, a command that reads the prompt, or a name in models.toml."


class Duration(click.ParamType):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            return parse_duration(str(value))
        except InputError as error:
            self.fail(str(error), param, ctx)


model_option = click.option(
    "--model", "model_spec", metavar="MODEL", envvar="ACKIT_MODEL", required=True, help=MODEL_HELP
)


def limit_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the limits, which reach the command as `budget` and `call_timeout` (None if not given)."""

    @click.option("--token-budget", type=click.IntRange(min=1), help="Stop after this many tokens.")
    @click.option("--time-budget", type=Duration(), help="Stop after this long, such as 2h30m.")
    @click.option("--call-timeout", type=Duration(), help="Time limit of one model call.  [default: 10m]")
    @functools.wraps(command)
    def with_budget(*args: Any, token_budget: int | None, time_budget: float | None, **options: Any) -> Any:
        return command(*args, budget=Budget(token_budget, time_budget), **options)

    return with_budget
