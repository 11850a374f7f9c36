"""Bounds the time and memory that one text may take. No real paper comes near these limits."""

import time

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

MAX_CPU_SECONDS = 2.0
MAX_NESTING = 20
MAX_LINK_CHARACTERS = 1_000_000


class TooCostly(Exception):
    """The text is shown as plain source instead."""


class Budget:
    def __init__(self) -> None:
        # CPU time, so that a busy machine does not change the result.
        self._deadline = time.thread_time() + MAX_CPU_SECONDS
        self._steps = 0
        self._link_characters = 0

    def step(self) -> None:
        self._steps += 1
        if self._steps % 16 == 0 and time.thread_time() > self._deadline:
            raise TooCostly

    def link(self, characters: int) -> None:
        """One long definition can be referred to thousands of times."""
        self._link_characters += characters
        if self._link_characters > MAX_LINK_CHARACTERS:
            raise TooCostly


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("table", "budget", _block, {"alt": ["paragraph", "reference", "blockquote"]})
    md.inline.ruler.before("text", "budget", _inline)
    md.core.ruler.after("inline", "budget", _refuse_deep_emphasis)


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    state.env["page"].budget.step()
    # At its nesting limit markdown-it drops the rest of the block, so stop nesting just before it.
    return not silent and state.level >= MAX_NESTING - 2 and paragraph(state, start, end, silent)


def _inline(state: StateInline, silent: bool) -> bool:
    state.env["page"].budget.step()
    return False


def _refuse_deep_emphasis(state: StateCore) -> None:
    if any(child.level > 2 * MAX_NESTING for token in state.tokens for child in token.children or ()):
        raise TooCostly
