"""Finds the links, figures and comments in Markdown, leaving alone whatever only looks like one inside code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from markdown_it import MarkdownIt

_DESTINATION = re.compile(
    r"""\]\([ \t]{0,9}(?:<([^<>\n]{1,500})>|((?:[^()\n]|\([^()\n]{0,99}\)){1,500}?)(?=[ \t]["']|\)))"""
    r"""|^[ ]{0,3}\[[^^\]\n][^\]\n]{0,999}\]:[ \t]*(?:<([^<>\n]+)>|(\S+))"""
    r"""|<img\s(?:[^<>]{0,500}?\s)?src=["']([^"'\n]+)""",
    re.MULTILINE | re.IGNORECASE,
)
_MARKED = re.compile(r'(?:<img\s(?:[^<>]*?\s)?(src)|href)=["\']ackit-link-(\d+)', re.IGNORECASE)


@dataclass(frozen=True)
class Link:
    target: str
    start: int
    end: int
    is_figure: bool


def find_links(text: str) -> list[Link]:
    # The parser reports no positions. So each candidate is numbered, and those that it renders are real.
    spans = [match.span(match.lastindex or 0) for match in _DESTINATION.finditer(text)]
    if not spans:
        return []
    numbered = replace_spans(text, dict(zip(spans, (f"ackit-link-{n}" for n in count()), strict=False)))
    html = re.sub(r"<!--.*?(?:-->|\Z)", "", MarkdownIt().render(numbered), flags=re.DOTALL)
    rendered = _MARKED.findall(html)
    figures = {int(number) for source, number in rendered if source}
    real = {int(number) for _, number in rendered}
    return [
        Link(text[start:end].strip(), start, end, number in figures)
        for number, (start, end) in enumerate(spans)
        if number in real
    ]


def find_comments(text: str) -> list[tuple[int, int]]:
    """Their writer's preview hides them, but a reviewer reads the source."""
    numbered = re.sub("<!--", lambda match: f"<!--ackit-{match.start()} ", text)
    rendered = MarkdownIt().render(numbered) if numbered != text else ""
    spans, end = [], 0
    for start in sorted(set(map(int, re.findall(r"<!--ackit-(\d+) ", rendered)))):
        if start >= end:
            if (close := text.find("-->", start + 2)) < 0:
                break
            end = close + len("-->")
            spans.append((start, end))
    return spans


def replace_spans(text: str, replacements: Mapping[tuple[int, int], str]) -> str:
    pieces, position = [], 0
    for (start, end), replacement in sorted(replacements.items()):
        pieces += [text[position:start], replacement]
        position = end
    return "".join([*pieces, text[position:]])
