"""Writing Markdown in which an agent's words stay words, and cannot pass for the report's own."""

import re
from collections.abc import Iterable, Sequence


def plain(text: object) -> str:
    """One line that holds no link, image, markup or table border."""
    return re.sub(r"([\\`*\[\]<|$]|(?<!\w)_|^#)", r"\\\1", " ".join(str(text).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table, or nothing if there are no rows."""
    lines = ["| " + " | ".join(map(plain, row)) + " |" for row in rows]
    return "\n".join(["| " + " | ".join(header) + " |", "|" + "---|" * len(header), *lines]) if lines else ""


def document(*blocks: str) -> str:
    """The blocks that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, blocks)) + "\n"


def code(text: str) -> str:
    ticks, padding = _ticks_around(text), " " if "`" in text else ""
    return f"{ticks}{padding}{' '.join(text.split())}{padding}{ticks}"


def verbatim(text: str) -> str:
    """A code block, in which no heading, link or image takes effect."""
    ticks = _ticks_around(text).ljust(3, "`")
    return f"{ticks}text\n{text}\n{ticks}"


def _ticks_around(text: str) -> str:
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
