"""What `reason`, `debate` and `consensus` share: text files as input, and an output folder that resumes."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from ackit.budget import Budget
from ackit.cli.options import out_option
from ackit.errors import InputError
from ackit.journal import Journal, fingerprint
from ackit.models import fence
from ackit.textfile import read_text


def text_file(name: str) -> str:
    """An option's type: the text of the file, or of standard input for `-`."""
    if not (text := read_text(Path(name)).strip()):
        raise InputError(f"{name} is empty.")
    return text


def _as_material(_ctx: click.Context, _param: click.Parameter, texts: Sequence[str]) -> str:
    return "\n\n".join(fence("context", text) for text in texts)


context_option = click.option(
    "--context",
    "material",
    type=text_file,
    metavar="FILE",
    multiple=True,
    callback=_as_material,
    help="A file of background, shown as data. Repeatable.",
)
run_folder_option = out_option("autoresearch/COMMAND-HASH")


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
