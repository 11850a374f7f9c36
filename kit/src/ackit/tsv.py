"""Writing result tables in which text from users and models stays text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ackit.formatting import one_line
from ackit.textfile import write_atomically

EMPTY = "-"

_SIGNED_NUMBER = re.compile(r"[-+]\d+(\.\d+)?(e[-+]?\d+)?%?")


def write_tsv(
    path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]], *, comment: str | None = None
) -> None:
    """Replaces the file, with `# comment` above the header. A missing or empty value is written as `-`."""
    lines = [f"# {one_line(comment)}"] if comment else []
    lines.append("\t".join(columns))
    lines += ("\t".join(_cell(row.get(column)) for column in columns) for row in rows)
    write_atomically(path, "\n".join(lines) + "\n")


def _cell(value: object) -> str:
    text = "" if value is None else one_line(str(value))
    if text in ("", EMPTY):
        return EMPTY
    # A spreadsheet runs a cell that starts like a formula, and reads on past the tab after an open quote.
    if text[0] in '=+-@"' and not _SIGNED_NUMBER.fullmatch(text):
        return f"'{text}"
    return text
