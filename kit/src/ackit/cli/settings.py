"""What `research`, `plan`, `fix` and `conference` share: flags that are also lines of a config file."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click

from ackit.cli.options import MODEL_HELP, Decorator, out_option

# Values stay text here, so that a flag and a line of a file are read by the same code.
SETTINGS = {
    "goal": ("TEXT", "What to achieve, in plain words."),
    "scope": ("PATTERNS", "Files that the agent may change, as in .gitignore. Repeatable."),
    "verify": ("COMMAND", "Prints the metric as its last line."),
    "evaluator": ("COMMAND", "Prints the metric as its last line."),
    "metric": ("NAME", "What the number is."),
    "direction": ("higher|lower", "Which way is better.  [default: higher]"),
    "guard": ("COMMAND", "Must exit with 0 for a change to be kept."),
    "holdout": ("COMMAND", "Prints the metric on data that the agent is never scored on."),
    "target": ("VALUE", "Stop once the metric meets this, such as '< 0.5'."),
    "agent": ("MODEL", MODEL_HELP),
    "reviewer": ("MODEL", "Challenges each claim, and writes the synthesis."),
    "iterations": ("N", "Stop after this many iterations in all."),
    "plateau": ("N|off", "Stop after this many without a gain.  [default: 15, unless --iterations is given]"),
    "noise_runs": (
        "N",
        "Runs of the baseline. 1 keeps a change on a single run; over 5 finds smaller gains.  [default: 5]",
    ),
    "min_delta": ("NUMBER", "Keep only gains larger than this."),
    "timeout": ("TIME", "Time limit of each measuring command.  [default: 10m]"),
    "agent_timeout": ("TIME", "Time limit of each call to the agent.  [default: 30m]"),
    "time_budget": ("TIME", "Stop after this long, such as 2h30m."),
    "token_budget": ("N", "Stop after this many tokens, such as 500k."),
    "link": ("PATHS", "Untracked files or folders that the commands need, such as data. Repeatable."),
}
_REPEATABLE = ("scope", "link")

run_folder_option = out_option("in ackit-runs/")


def setting_options(*names: str) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name in reversed(names):
            metavar, text = SETTINGS[name]
            flag = f"--{name.replace('_', '-')}"
            command = click.option(flag, metavar=metavar, help=text, multiple=name in _REPEATABLE)(command)
        return command

    return decorate


def given_settings(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: ", ".join(value) if name in _REPEATABLE else value for name, value in flags.items() if value
    }


@contextmanager
def resume_hint(*command: object) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        click.echo(f"\nTo resume: ackit {shlex.join(map(str, command))}", err=True)
        raise
