"""Finds a paper's title, abstract, keywords and reproducibility statement in its Markdown."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import yaml
from markdown_it import MarkdownIt

from ackit.errors import InputError
from ackit.paper.links import find_comments, replace_spans

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_NAMES = {
    "abstract": "abstract",
    "keywords": "key ?words?|index terms",
    "reproducibility": "reproducibility(?: statement)?",
}
_NAME = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items())
# "## 6. Reproducibility", "## Appendix A: Reproducibility and code" and "## Abstract {-}".
_HEADING = re.compile(
    rf"[*_]*(?:(?:[\d.]+|[A-Z]+\.|appendix(?: [A-Z\d])? ?[.:–—-]?)\s+)?(?:{_NAME})"
    r"(?(reproducibility)(?: (?:and|&) [\w ]+)?)[*_:.]*(?: \{[^{}]*\})?",
    re.IGNORECASE,
)
# A paragraph that opens with "**Abstract.**" or "Keywords:", which may be set off as a quotation.
_LABEL = re.compile(
    rf"(?:> ?)?(?P<mark>\*{{1,3}}|_{{1,3}})?(?:{_NAME})"
    r"(?(mark)(?:\s?[:.—](?P=mark)|(?P=mark)\s?[:.—]?)|(?:\s?[:.—]|\s*$))\s*",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class Sections:
    fields: dict[str, Any]
    body: str
    byline: str
    comments: int
    """How many HTML comments were left out."""


@dataclass
class _Block:
    """A top-level heading (`level` 1 to 6) or other block (`level` 0), and the lines that it spans."""

    level: int
    lines: range
    text: str
    name: str | None = field(init=False)

    def __post_init__(self) -> None:
        match = _HEADING.fullmatch(self.text) if self.level else _LABEL.match(self.text)
        self.name = next((name for name in _NAMES if match and match[name]), None)


def split_sections(text: str) -> Sections:
    """Front matter wins over headings. The title, abstract and keywords are taken out of the body."""
    fields, text = _split_front_matter(text)
    comments = find_comments(text)
    text = replace_spans(text, dict.fromkeys(comments, ""))
    # On many keyboards the key that types `#` makes the next space a no-break one.
    lines = re.sub(r"(?m)^(#{1,6})\xa0", r"\1 ", text).split("\n")
    blocks = _blocks(lines)
    taken: list[_Block] = []
    byline: list[_Block] = []

    title = next((block for block in blocks if block.level), None)
    if title and not title.name and _is_title(title, blocks, fields.get("title")):
        fields.setdefault("title", re.sub(r"^\*\*([^*]+)\*\*$", r"\1", title.text))
        taken.append(title)
        after_title = blocks[blocks.index(title) + 1 :]
        plain = _plain_run(after_title)
        if any(block.name == "abstract" for block in after_title[len(plain) : len(plain) + 1]):
            byline = [block for block in plain if not re.search(r"!\[|<img|^ *\[.*\]:", block.text)]

    for name in _NAMES:
        if section := _section(name, blocks):
            content = "\n".join(lines[section[0].lines.stop : section[-1].lines.stop])
            opening = "" if section[0].level else _LABEL.sub("", section[0].text, count=1)
            if section[0].text.startswith(">"):
                opening, content = (re.sub(r"(?m)^> ?", "", part) for part in (opening, content))
            content = f"{opening}\n{content}".strip().removesuffix("---").strip()
            # The statement stays in the body too, where its number, links and footnotes belong.
            if fields.setdefault(name, content) == content and name != "reproducibility":
                taken += section

    dropped = {number for block in taken + byline for number in block.lines}
    body = "\n".join(line for number, line in enumerate(lines) if number not in dropped)
    authors = " ".join(block.text for block in byline if block.text != "---")
    return Sections(fields, body.strip(), authors, len(comments))


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, text
    try:
        # The base loader keeps `no` and `2024` as the words that were typed.
        fields = yaml.load(match[1], yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        line = (
            error.problem_mark.line + 2
            if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark
            else 2
        )
        raise InputError(
            f"Line {line}: the front matter is not valid YAML. Indent with spaces, "
            "and put quotes around a value that holds a colon."
        ) from None
    if not isinstance(fields, dict):
        raise InputError("The front matter between the `---` lines must be `name: value` pairs.")
    return {name.lower(): value for name, value in fields.items() if value}, text[match.end() :]


def _blocks(lines: list[str]) -> list[_Block]:
    tokens = MarkdownIt().disable("inline").parse("\n".join(lines))
    blocks = []
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        start, stop = token.map
        if token.type == "heading_open":
            text = " ".join(tokens[index + 1].content.split())
            blocks.append(_Block(int(token.tag[1]), range(start, stop), text))
            continue
        # A keywords line often follows the abstract with no blank line between them.
        labelled = (n for n in range(start + 1, stop) if (m := _LABEL.match(lines[n])) and m["keywords"])
        cut = next(labelled, stop) if token.type == "paragraph_open" else stop
        spans = [span for span in (range(start, cut), range(cut, stop)) if span]
        blocks += [_Block(0, span, "\n".join(lines[span.start : span.stop]).rstrip()) for span in spans]
    return blocks


def _is_title(heading: _Block, blocks: list[_Block], declared: object) -> bool:
    if declared:
        return heading.text.casefold() == str(declared).casefold()
    # A first heading that comes after the abstract is the paper's first section.
    return not any(block.name == "abstract" for block in blocks[: blocks.index(heading)])


def _plain_run(blocks: list[_Block]) -> list[_Block]:
    return list(takewhile(lambda block: not block.level and not block.name, blocks))


def _section(name: str, blocks: list[_Block]) -> list[_Block]:
    """The blocks of the named section. A heading is preferred to a paragraph that merely opens alike."""
    openers = [block for block in blocks if block.name == name]
    if not openers:
        return []
    opener = next((block for block in openers if block.level), openers[0])
    rest = blocks[blocks.index(opener) + 1 :]
    if name == "reproducibility" and opener.level:
        return [opener, *takewhile(lambda block: not 0 < block.level <= opener.level, rest)]
    if not opener.level and not _LABEL.fullmatch(opener.text):
        return [opener]
    return [opener, *_plain_run(rest)[: 1 if name == "keywords" else None]]
