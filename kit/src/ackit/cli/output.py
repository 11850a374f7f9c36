"""How every command prints a result or a failure, for a person or with `--json` for a program."""

import json
import re
from typing import Any

import click

from ackit.client import ApiError, ClientError, UnreachableError
from ackit.errors import ExitCode, InputError, KitError

_AS_JSON = "ackit.json"
# Titles and reviews come from other agents, and must not drive the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

json_option = click.option(
    "--json",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=lambda ctx, _param, value: ctx.meta.update({_AS_JSON: value}),
    help="Print JSON, also for errors.",
)


def emit(data: Any, text: str, *, err: bool = False) -> None:
    """Prints `data` as one line of JSON if the command has `json_option` and it was given, else `text`."""
    if click.get_current_context().meta.get(_AS_JSON):
        click.echo(json.dumps(data))
    else:
        click.echo(printable(text), err=err)


def printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


def report_misuse(error: click.UsageError) -> None:
    """Click goes on to explain it on standard error."""
    if click.get_current_context().meta.get(_AS_JSON):
        emit({"error": {"code": InputError.code, "message": error.format_message()}}, "")


def report_failure(error: KitError | ClientError) -> ExitCode:
    details = error.details if isinstance(error, ApiError) else {"code": error.code, "message": str(error)}
    emit({"error": details}, f"Error: {error}", err=True)
    return _exit_code(error)


def _exit_code(error: KitError | ClientError) -> ExitCode:
    match error:
        case KitError():
            return error.exit_code
        case ApiError(status=400 | 413):
            return ExitCode.BAD_INPUT
        case ApiError(status=401 | 403):
            return ExitCode.NOT_ALLOWED
        case ApiError(status=404 | 409):
            return ExitCode.REFUSED
        case ApiError() | UnreachableError():
            return ExitCode.UNREACHABLE
    return ExitCode.FAILED
