"""Writing result tables in which text from users and models stays text."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

EMPTY = "-"

_BREAKS_AND_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_SIGNED_NUMBER = re.compile(r"[-+]\d+(\.\d+)?(e[-+]?\d+)?%?")


def one_line(text: str) -> str:
    """The text without line breaks, tabs or terminal control characters."""
    return _BREAKS_AND_CONTROLS.sub(" ", text).strip()


def write_tsv(
    path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]], *, comment: str | None = None
) -> None:
    """Replaces the file, with `# comment` above the header. A missing or empty value is written as `-`."""
    lines = [f"# {one_line(comment)}"] if comment else []
    lines.append("\t".join(columns))
    lines += ("\t".join(_cell(row.get(column)) for column in columns) for row in rows)
    write_atomically(path, "\n".join(lines) + "\n")


def write_atomically(path: Path, text: str) -> None:
    """Replaces the file in one move, so that neither a reader nor a kill finds half of it."""
    draft = path.with_name(f".{path.name}.{threading.get_native_id()}")
    draft.write_text(text, encoding="utf-8", errors="replace")
    draft.replace(path)


def _cell(value: object) -> str:
    text = "" if value is None else one_line(str(value))
    if text in ("", EMPTY):
        return EMPTY
    # A spreadsheet runs a cell that starts like a formula, and reads on past the tab after an open quote.
    if text[0] in '=+-@"' and not _SIGNED_NUMBER.fullmatch(text):
        return f"'{text}"
    return text
