"""`ackit research`, `plan` and `fix`."""

import shlex
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from ackit.budget import Budget
from ackit.cli.output import emit, json_option, printable
from ackit.cli.settings import SETTINGS, given_settings, resume_hint, run_folder_option, setting_options
from ackit.errors import ExitCode
from ackit.formatting import rounded
from ackit.models import load_model
from ackit.research import fields, fixing
from ackit.research.config import ResearchConfig, config_text, read_config
from ackit.research.planning import dry_run, propose_settings
from ackit.research.record import read_record
from ackit.research.solo import Preset, run_solo
from ackit.research.worktrees import Project
from ackit.textfile import write_atomically


@click.command()
@click.argument("config_file", required=False, type=click.Path(path_type=Path))
@setting_options(*ResearchConfig.model_fields)
@run_folder_option
@json_option
def research(config_file: Path | None, out: Path | None, **flags: Any) -> None:
    """Improve one number: change, measure, keep or revert.

    Flags win over CONFIG_FILE, which holds the same settings as `Name: value` lines.
    """
    values = _stored(out) | (read_config(config_file) if config_file else {}) | given_settings(flags)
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
@json_option
def plan(model: str | None, out: Path, yes: bool, **flags: Any) -> None:
    """Try a research run's settings, and save them to a file."""
    if out.exists() and not yes:
        click.confirm(f"Replace {out}?", abort=True, err=True)
    values = given_settings(flags)
    values["goal"] = values.get("goal") or click.prompt(f"Goal ({SETTINGS['goal'][1]})", err=True)
    if model:
        values = propose_settings(load_model(model, Budget()), values["goal"]) | values
    elif "verify" not in values or "scope" not in values:
        for name in ("scope", "verify", "direction"):
            values[name] = values.get(name) or click.prompt(
                f"{fields.label(name)} ({SETTINGS[name][1]})", err=True
            )
    config = fields.validate(ResearchConfig, values, "The settings")
    click.echo(printable(config_text(config)), err=True)
    if model and not yes:
        click.confirm("Run these commands once, to try them?", abort=True, err=True)
    findings = dry_run(config)
    write_atomically(out, config_text(config))
    start = f"Start with: ackit research {shlex.quote(str(out))}{'' if config.agent else ' --agent AGENT'}"
    emit(
        {"file": str(out), "settings": config.model_dump(), "findings": findings},
        "\n".join([*findings, start]),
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
@run_folder_option
@json_option
def fix(checks: tuple[str, ...], category: str | None, out: Path | None, **flags: Any) -> None:
    """Make failing checks pass, one fresh attempt at a time.

    Without --target, the project's own checks are looked for. Without --scope, everything but tests and
    the checks' settings may change. Exits with 1 if failures remain after 20 iterations, or --iterations.
    """
    defaults = {"goal": "Make the checks pass.", "metric": "failures", "direction": "lower", "target": "0"}
    values: dict[str, Any] = (
        defaults | {"scope": fixing.DEFAULT_SCOPE, "iterations": 20} | _stored(out) | given_settings(flags)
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
    with resume_hint(preset.kind, "--out", out):
        summary = run_solo(config, out, preset)
    lines = [
        summary["reason"],
        f"{config.metric_name}: {rounded(summary['baseline'])} → {rounded(summary['metric'])}, "
        f"with {summary['kept']} of {summary['iterations']} changes kept.",
        *summary["findings"],
        f"Results: {summary['results']}",
        f"To take the changes: git merge {summary['branch']}" if summary["kept"] else "",
    ]
    emit(summary, "\n".join(filter(None, lines)))
    return summary["metric"]
