"""Finds formulas in Markdown, and tells them from prices and escaped brackets."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from .mathml import formula_html
from .rules import add_renderers

MAX_LINES = 100

DOLLAR_FORMULA = r"\$(?P<dollar>(?:\\text\{[^{}]*+\}|\\.|[^\\$`])++)\$"
_ENVIRONMENTS = r"(?:equation|align|gather|multline|eqnarray)\*?"
_FORMULA = re.compile(
    rf"""\$\$(?P<dollars>(?:\\.|[^\\$]|\$(?!\$))++)\$\$
       | {DOLLAR_FORMULA}
       | \\\((?P<parentheses>(?:\\[^()]|[^\\])++)\\\)
       | \\\[(?P<brackets>(?:\\[^][]|[^\\])++)\\\]
       | (?P<environment>\\begin\{{{_ENVIRONMENTS}\}}.{{1,8000}}?\\end\{{{_ENVIRONMENTS}\}})""",
    re.DOTALL | re.VERBOSE,
)
_BLOCK_START = re.compile(rf"\$\$|\\\[|\\begin\{{{_ENVIRONMENTS}\}}")
_NOTATION = re.compile(r"[\\^_={]")
_OPERATOR = re.compile(r"[\\<>=^_]|[-+~]$")
_PROSE = re.compile(r"(?:^|\s)\(?[A-Za-z]{2,}[\s,.;:]|[A-Za-z]{2}[.,;]?\s|\s[A-Za-z]{2,}$")
_AMOUNT = re.compile(r"[\d.,]+[kKMB]?(?:\s|[*_)]|/[a-z]{2})")


def plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("escape", "formula", _inline)
    md.block.ruler.before("table", "formula", _block, {"alt": ["paragraph", "reference", "blockquote"]})
    add_renderers(
        md,
        formula=lambda token, page: formula_html(token.content, page.budget, display=token.meta["display"]),
    )


def is_dollar_formula(found: re.Match[str]) -> bool:
    """False for what lies between the dollar signs of two prices or two shell variables."""
    body = found["dollar"]
    if found.string[found.end() : found.end() + 1].isdigit() and not _OPERATOR.match(body):
        return False  # "$5-$10", unlike "64$\times$64".
    opens, closes = not body[0].isspace(), not body[-1].isspace()
    if opens and closes:
        is_price = _AMOUNT.match(body) and _PROSE.search(body) and not _NOTATION.search(body)
        return not is_price and not (len(body) > 1 and body.endswith(("/", ":", "**", " ~", " (")))
    if "\\" in body:
        return not body[0].isdigit() or not _PROSE.search(body)
    return opens == closes and bool(re.search("[A-Za-z]", body)) and not _PROSE.search(body)


def _inline(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if not found or not _is_formula(found):
        return False
    if not silent:
        kind = found.lastgroup or ""
        token = state.push("formula", "math", 0)
        token.content, token.meta = found[kind], {"display": kind not in ("dollar", "parentheses")}
    state.pos = found.end()
    return True


def _is_formula(found: re.Match[str]) -> bool:
    if found["dollar"]:
        return is_dollar_formula(found)
    if body := found["brackets"]:
        # Converters write the citation [12] as \[12\].
        alone = len(found[0]) == len(found.string)
        return alone or body[0].isspace() or bool(re.search(r"\\[A-Za-z]|[\^_=+<>]", body))
    return True


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Claim a displayed formula's lines, which may start with `-`, `+` or `=`, before lists and headings do."""
    opening = _BLOCK_START.match(state.src, state.bMarks[start] + state.tShift[start])
    if not opening or state.is_code_block(start):
        return False
    closer = {"$$": "$$", "\\[": "\\]"}.get(opening[0]) or opening[0].replace("begin", "end")
    for line in range(start, min(end, start + MAX_LINES)):
        if state.isEmpty(line) and state.isEmpty(line - 1):
            return False
        first = opening.end() if line == start else state.bMarks[line]
        _, closed, rest = state.src[first : state.eMarks[line]].partition(closer)
        if closed:
            break
    content = state.getLines(start, line + 1, state.blkIndent, False).strip(" \t")
    if not closed or rest.strip(" \t.,") or _BLOCK_START.fullmatch(content) or _closes_earlier(state, start):
        return False
    if not silent:
        state.push("paragraph_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content, inline.children = content, []
        state.push("paragraph_close", "p", -1)
        state.line = line + 1
    return True


def _closes_earlier(state: StateBlock, line: int) -> bool:
    """True for a `$$` that ends a formula begun within the paragraph above."""
    dollars = 0
    for above in range(line - 1, max(-1, line - MAX_LINES), -1):
        if state.isEmpty(above):
            break
        dollars += state.src.count("$$", state.bMarks[above], state.eMarks[above])
    return dollars % 2 == 1
