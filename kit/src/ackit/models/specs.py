"""From the string that names a model, or its entry in `models.toml`, to a `Model`."""

import os
import pkgutil
import re
import shlex
import shutil
import tomllib
from pathlib import Path
from typing import Any

from ackit.budget import Budget
from ackit.errors import InputError
from ackit.home import kit_home
from ackit.models.base import Model
from ackit.models.command import CommandModel
from ackit.quantities import parse_duration
from ackit.schemas import (
    TEXT,
    list_schema,
    schema_problems,
)
from ackit.textfile import read_text

TOOL_FREE = "tool-free:"
DEFAULT_TIMEOUT = 600.0

_AT_URL = re.compile(r"(?P<model>\S+?)@(?P<base_url>https?://\S+)")
_AT_PROVIDER = re.compile(r"[a-z][\w/-]*:\S+")

_TIMEOUT = {"type": ["string", "number"]}
_COMMAND_FIELDS = {
    "command": {"type": ["string", "array"], "items": {"type": "string"}},
    "tool_free": {"type": "boolean"},
    "pass_env": list_schema(TEXT),
    "timeout": _TIMEOUT,
}
_API_FIELDS = {"model": TEXT, "base_url": TEXT, "api_key_env": TEXT, "timeout": _TIMEOUT}


def load_model(spec: str, budget: Budget, timeout: float | None = None) -> Model:
    """The model that `spec` names, which is the first of these that fits:

    - `fast`: the table `[fast]` in `models.toml`;
    - `tool-free:llm -m mini`: a command that its owner declares to have no tools;
    - `smol@http://127.0.0.1:8080/v1`: a model at an OpenAI-compatible URL;
    - `openai:gpt-5`: a model of any provider that pydantic-ai knows;
    - `python agent.py`: any other command.

    `timeout` limits each call, in seconds, and overrides the table's.
    """
    spec = spec.strip()
    entry = _configured(spec) or _parse(spec)
    timeout = timeout or parse_duration(str(entry.get("timeout", DEFAULT_TIMEOUT)))
    if "command" in entry:
        return CommandModel(
            spec.removeprefix(TOOL_FREE),
            budget,
            timeout,
            _argv(entry["command"]),
            tool_free=entry.get("tool_free", False),
            pass_env=entry.get("pass_env", ()),
        )
    api_key = _api_key(entry)
    # Importing pydantic-ai takes longer than most commands run, so only API models pay for it.
    api_model = pkgutil.resolve_name("ackit.models.api:ApiModel")
    return api_model(spec, budget, timeout, entry["model"], base_url=entry.get("base_url"), api_key=api_key)


def models_file() -> Path:
    return kit_home() / "models.toml"


def _configured(name: str) -> dict[str, Any] | None:
    path = models_file()
    if not path.exists():
        return None
    try:
        entry = tomllib.loads(read_text(path)).get(name)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Cannot read {path} as TOML: {error}") from error
    if entry is None:
        return None
    is_command = isinstance(entry, dict) and "command" in entry
    schema = {
        "type": "object",
        "properties": _COMMAND_FIELDS if is_command else _API_FIELDS,
        "additionalProperties": False,
        "required": ["command" if is_command else "model"],
        "dependentRequired": {"api_key_env": ["base_url"]},
    }
    if problems := schema_problems(entry, schema):
        raise InputError(f"In {path}: " + "; ".join(problem.replace("$", name, 1) for problem in problems))
    return entry


def _parse(spec: str) -> dict[str, Any]:
    if spec.startswith(TOOL_FREE):
        return {"command": spec.removeprefix(TOOL_FREE), "tool_free": True}
    if at_url := _AT_URL.fullmatch(spec):
        return at_url.groupdict()
    return {"model": spec} if _AT_PROVIDER.fullmatch(spec) else {"command": spec}


def _argv(command: str | list[str]) -> list[str]:
    try:
        argv = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise InputError(f"Cannot read the model command {command!r}: {error}.") from error
    if not argv:
        raise InputError("The model command is empty.")
    if isinstance(command, str) and (operator := _shell_operator(command)):
        raise InputError(
            f"No shell reads a model command, so its `{operator}` would do nothing. "
            f"Write it as: sh -c {shlex.quote(command)}"
        )
    # A path may exist only in the folder where the command will run.
    if os.sep not in argv[0] and not shutil.which(argv[0]):
        raise InputError(
            f"{argv[0]!r} is not a program on PATH, a name in {models_file()}, PROVIDER:MODEL or MODEL@URL."
        )
    return argv


def _shell_operator(command: str) -> str | None:
    unquoted = re.sub(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""", "_", command)
    found = re.search(r"&&|\|\|?|;(?=\s)|(?<=\s)\d?[<>]+|^\w+=", unquoted)
    return found[0] if found else None


def _api_key(entry: dict[str, Any]) -> str | None:
    variable = entry.get("api_key_env")
    if variable and not os.environ.get(variable):
        raise InputError(f"Set {variable}, which {models_file()} names as the key for {entry['base_url']}.")
    return os.environ[variable] if variable else None
