"""Reads the text files that users hand to the kit, and writes those that it hands back."""

import threading
from pathlib import Path

import click

from ackit.errors import InputError

LARGEST_BYTES = 1_000_000


def read_text(path: Path, largest: int = LARGEST_BYTES) -> str:
    """UTF-8 with any line endings, and with or without a byte-order mark. `-` is standard input."""
    try:
        with click.open_file(path, "rb") as file:
            content = file.read(largest + 1)
        if len(content) > largest:
            raise InputError(f"{path} is over {largest // 1_000_000} MB.")
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def write_atomically(path: Path, text: str) -> None:
    """Replaces the file in one move, so that neither a reader nor a kill finds half of it."""
    draft = path.with_name(f".{path.name}.{threading.get_native_id()}")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
