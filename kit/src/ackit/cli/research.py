"""`ackit research`, `plan` and `fix`."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from ackit.budget import Budget
from ackit.cli.output import emit, json_option
from ackit.errors import ExitCode, InputError
from ackit.models import load_model
from ackit.models.options import MODEL_HELP
from ackit.research import fields, fixing
from ackit.research.config import ResearchConfig, config_text, read_config
from ackit.research.git import Project
from ackit.research.noise import figure
from ackit.research.planning import dry_run, propose_settings
from ackit.research.record import read_record
from ackit.research.solo import Preset, run_solo

_INTERRUPTED = 130
# Values stay text here, so that a flag and a line of a file are read by the same code.
_SETTINGS = {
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


def setting_options(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name in reversed(names):
            metavar, text = _SETTINGS[name]
            flag = f"--{name.replace('_', '-')}"
            command = click.option(flag, metavar=metavar, help=text, multiple=name in _REPEATABLE)(command)
        return command

    return decorate


def given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: ", ".join(value) if name in _REPEATABLE else value for name, value in flags.items() if value
    }


@contextmanager
def resumable(*command: object) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        click.echo(f"\nInterrupted. To resume: ackit {shlex.join(map(str, command))}", err=True)
        raise SystemExit(_INTERRUPTED) from None


out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The run's folder. If it holds a run, that is resumed.  [default: in ackit-runs/]",
)


@click.command()
@click.argument("config_file", required=False, type=click.Path(path_type=Path))
@setting_options(*ResearchConfig.model_fields)
@out_option
@json_option
def research(config_file: Path | None, out: Path | None, **flags: Any) -> None:
    """Improve one number: change, commit, measure, keep or revert.

    Flags win over CONFIG_FILE, which holds the same settings as `Name: value` lines.
    """
    values = _stored(out) | (read_config(config_file) if config_file else {}) | given(flags)
    _run(fields.validate(ResearchConfig, values, str(config_file or "The settings")), out, Preset())


@click.command()
@setting_options(*ResearchConfig.model_fields)
@click.option("--model", metavar="MODEL", help="Have this model propose the settings that are not given.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default="research.txt", show_default=True
)
@click.option(
    "--yes", "-y", is_flag=True, help="Run proposed commands, and replace the file, without asking."
)
def plan(model: str | None, out: Path, yes: bool, **flags: Any) -> None:
    """Try a research run's settings, and write them to a config file."""
    if out.exists() and not yes:
        click.confirm(f"Replace {out}?", abort=True)
    values = given(flags)
    values["goal"] = values.get("goal") or click.prompt(f"Goal ({_SETTINGS['goal'][1]})")
    if model:
        values = propose_settings(load_model(model, Budget()), values["goal"]) | values
    elif "verify" not in values or "scope" not in values:
        for name in ("scope", "verify", "direction"):
            values[name] = values.get(name) or click.prompt(f"{fields.label(name)} ({_SETTINGS[name][1]})")
    config = fields.validate(ResearchConfig, values, "The settings")
    emit(None, config_text(config))
    if model and not yes:
        click.confirm("Run these commands once, to try them?", abort=True)
    emit(None, "\n".join(dry_run(config)))
    try:
        out.write_text(config_text(config), encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    emit(
        None, f"Start with: ackit research {shlex.quote(str(out))}{'' if config.agent else ' --agent AGENT'}"
    )


@click.command()
@click.option("--target", "checks", metavar="COMMAND", multiple=True, help="A failing check. Repeatable.")
@click.option(
    "--category",
    type=click.Choice(["build", "test", "type", "lint"]),
    help="Look only for checks of this kind.",
)
@setting_options(
    "scope", "guard", "agent", "iterations", "timeout", "agent_timeout", "time_budget", "token_budget", "link"
)
@out_option
@json_option
def fix(checks: tuple[str, ...], category: str | None, out: Path | None, **flags: Any) -> None:
    """Make failing checks pass, one fresh attempt at a time.

    Without --target, the project's own checks are looked for. Without --scope, everything but tests and
    the checks' settings may change. Exits with 1 if failures remain after 20 iterations, or --iterations.
    """
    defaults = {"goal": "Make the checks pass.", "metric": "failures", "direction": "lower", "target": "0"}
    values: dict[str, Any] = (
        defaults | {"scope": fixing.DEFAULT_SCOPE, "iterations": 20} | _stored(out) | given(flags)
    )
    found = list(checks) or values.get("checks") or fixing.detect_checks(Project.at(Path.cwd()), category)
    config = fields.validate(
        fixing.FixConfig, values | {"checks": found, "verify": "; ".join(found)}, "The settings"
    )
    click.echo(f"Checks: {config.verify}", err=True)
    if _run(config, out, Preset("fix", fixing.CheckBench, fixing.steer)):
        raise SystemExit(ExitCode.FAILED)


def _stored(out: Path | None) -> dict[str, Any]:
    record = read_record(out) if out else None
    kind = click.get_current_context().command.name
    return record.settings if record and record.kind == kind else {}


def _run(config: ResearchConfig, out: Path | None, preset: Preset) -> float:
    """Returns the best metric."""
    out = out or Path("ackit-runs", f"{preset.kind}-{datetime.now():%y%m%d-%H%M%S}")
    with resumable(preset.kind, "--out", out):
        summary = run_solo(config, out, preset)
    lines = [
        summary["reason"],
        f"{config.metric_name}: {figure(summary['baseline'])} → {figure(summary['metric'])}, "
        f"with {summary['kept']} of {summary['iterations']} changes kept.",
        *summary["findings"],
        f"Results: {summary['results']}",
        f"To take the changes: git merge {summary['branch']}" if summary["kept"] else "",
    ]
    emit(summary, "\n".join(filter(None, lines)))
    return summary["metric"]
