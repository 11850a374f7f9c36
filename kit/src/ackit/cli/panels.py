"""What `reason`, `debate` and `consensus` share: text files as input, and an output folder that resumes."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from ackit.budget import Budget
from ackit.errors import InputError
from ackit.journal import Journal, fingerprint
from ackit.models import fence

MAX_INPUT_BYTES = 1_000_000


class TextFile(click.ParamType):
    """The text of a UTF-8 file, or of standard input for `-`."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            with click.open_file(value, "rb") as file:
                content = file.read(MAX_INPUT_BYTES + 1)
            if len(content) > MAX_INPUT_BYTES:
                raise InputError(f"{value} is over {MAX_INPUT_BYTES:,} bytes.")
            text = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n").strip()
        except OSError as error:
            raise InputError(f"Cannot read {value}: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{value} is not UTF-8 text. Save it as UTF-8.") from error
        if not text:
            raise InputError(f"{value} is empty.")
        return text


def _as_material(_ctx: click.Context, _param: click.Parameter, texts: Sequence[str]) -> str:
    return "\n\n".join(fence("context", text) for text in texts)


context_option = click.option(
    "--context",
    "material",
    type=TextFile(),
    multiple=True,
    callback=_as_material,
    help="A file of background, shown as data. Repeatable.",
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the log and reports.  [default: autoresearch/COMMAND-HASH]",
)


@contextlib.contextmanager
def resumable_run(
    command: str, out: Path | None, budget: Budget, **settings: Any
) -> Iterator[tuple[Path, Journal]]:
    """Opens the run's folder. The default is named after the settings, so the same command resumes it."""
    folder = out or Path("autoresearch", f"{command}-{fingerprint(settings)}")
    with Journal.open(folder / "events.jsonl", budget) as journal:
        if not out:
            # A folder that the user did not ask for must not dirty their repository.
            (folder / ".gitignore").write_text("*\n")
        journal.begin(f"{command}.started", **settings)
        journal.progress(f"Writing to {folder}; if this stops, the same command resumes it")
        yield folder, journal
