"""Putting a model's text in a Markdown report without letting it pass for the report's own."""

import re
from collections.abc import Iterable


def verbatim(text: str) -> str:
    """A code block whose fence is longer than any inside it, so no heading, link or image takes effect."""
    ticks = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks}text\n{text}\n{ticks}"


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(blocks) + "\n"
