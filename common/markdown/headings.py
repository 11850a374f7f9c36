"""Headings start at h2, skip no level, and get anchors."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from .invisible import visible_text
from .page import Heading, Page


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.before("links", "outline", _outline)


def _outline(state: StateCore) -> None:
    page: Page = state.env["page"]
    parents: list[str] = []
    repeats = Counter[str]()
    for token, following in pairwise(state.tokens):
        if token.type == "heading_open":
            parents = [*(tag for tag in parents if tag < token.tag), token.tag]
            level = min(len(parents) + 1, 6)
            text = visible_text(_plain_text(following.children or ())).strip()
            token.tag = f"h{level}"
            if text:
                anchor = _new_anchor(text, page, repeats)
                token.attrSet("id", anchor)
                page.headings.append(Heading(level, text, anchor))
        elif following.type == "heading_close":
            following.tag = f"h{level}"


def _plain_text(tokens: Iterable[Token]) -> str:
    return "".join(" " if token.type.endswith("break") else token.content for token in tokens)


def _new_anchor(text: str, page: Page, repeats: Counter[str]) -> str:
    """Slugs are GitHub's, so that `[Method](#2-method)` works; "sec-" keeps them clear of the page's ids."""
    slug = base = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")[:80]
    while slug in page.anchors:
        repeats[base] += 1
        slug = f"{base}-{repeats[base]}"
    page.anchors[slug] = f"{page.id_prefix}sec-{slug}"
    return page.anchors[slug]
