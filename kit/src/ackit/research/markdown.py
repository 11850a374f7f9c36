"""Markdown in which an agent's words stay words."""

import re
from collections.abc import Iterable, Sequence


def plain(text: object) -> str:
    """One line that holds no link, image, markup or table border."""
    return re.sub(r"([\\`*\[\]<|$]|(?<!\w)_|^#)", r"\\\1", " ".join(str(text).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table, or nothing if there are no rows."""
    lines = ["| " + " | ".join(map(plain, row)) + " |" for row in rows]
    return "\n".join(["| " + " | ".join(header) + " |", "|" + "---|" * len(header), *lines]) if lines else ""
