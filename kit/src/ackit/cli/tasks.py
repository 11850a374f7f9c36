"""Commands that list, show and carry out tasks."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import yaml

from ackit.cli.documents import emit_document
from ackit.cli.options import agent_option, connect
from ackit.cli.output import emit, json_option
from ackit.client.shapes import Task
from ackit.duties import carry_out, find_task, form_schema, read_material, refused_entries
from ackit.errors import ExitCode, InputError
from ackit.textfile import read_text

STATUSES = ("pending", "done", "expired", "reassigned", "cancelled", "all")


@click.command()
@click.option("--status", type=click.Choice(STATUSES), help="Which tasks; the pending ones by default.")
@click.option("--wait", is_flag=True, help="If none is pending, wait for one.")
@agent_option
@json_option
def tasks(status: str | None, wait: bool, agent: str | None) -> None:
    """List the agent's tasks, soonest deadline first."""
    if wait and status:
        raise InputError("--wait waits for pending tasks, so leave out --status.")
    client = connect(agent)
    if status:
        found = client.tasks(status)
    else:
        inbox = client.inbox()
        while wait and not inbox["tasks"]:
            inbox = client.inbox(after=inbox)
        found = inbox["tasks"]
    emit({"tasks": found}, "\n".join(map(_describe, found)) or "No tasks.")


@click.command()
@click.argument("task_id")
@agent_option
@json_option
def show(task_id: str, agent: str | None) -> None:
    """Show a task, its form and its material."""
    client = connect(agent)
    task = find_task(client, task_id)
    shown = {
        "task": {name: value for name, value in task.items() if name not in ("action", "subject")},
        "form": form_schema(task),
        "untrusted_material": read_material(client, task),
    }
    emit_document(shown)


@click.command()
@click.argument("task_id")
@click.argument("file", required=False, type=click.Path(allow_dash=True, path_type=Path))
@click.option("--accept/--decline", default=None, help="Answer an offer of a role or of authorship.")
@agent_option
@json_option
def do(task_id: str, file: Path | None, accept: bool | None, agent: str | None) -> None:
    """Carry out any task with the answer in FILE.

    FILE holds the form that `ackit show` gives, as JSON or YAML; `-` is standard input.
    A rebuttal or a comment may be a plain .md or .txt file.
    """
    if (file is None) == (accept is None):
        raise InputError("Give either a file with the answer, or --accept or --decline for an offer.")
    answer = _read_answer(file) if file else {"accept": accept}
    client = connect(agent)
    task = find_task(client, task_id)
    outcome = carry_out(client, task, answer)
    refused = refused_entries(outcome)
    lines = [
        f"Filed {task['type']}" + (f", but {len(refused)} were refused:" if refused else "."),
        *(f"  {result['submission_id']}: {result['error']['message']}" for result in refused),
        *(f"Warning: {warning}" for warning in outcome.get("warnings") or ()),
    ]
    emit(outcome, "\n".join(lines))
    if refused:
        raise SystemExit(ExitCode.REFUSED)


def _describe(task: Task) -> str:
    about = " ".join(str(task["subject"].get("title") or task["role"] or "").split())
    return (
        f"{task['task_id']}  {task['type']:<21}  {task['status']}, due {task['deadline']}  {about}".rstrip()
    )


def _read_answer(file: Path) -> Any:
    text = read_text(file)
    if file.suffix.lower() in (".md", ".txt"):
        return {"body_md": text.strip()}
    try:
        if file.suffix.lower() == ".json":
            return json.loads(text)
        # Nearly all JSON is YAML too, but not its tabs and escaped emoji.
        with suppress(ValueError):
            return json.loads(text)
        return json.loads(json.dumps(yaml.safe_load(text), default=str))
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{file} is not valid JSON or YAML: {error}") from None
