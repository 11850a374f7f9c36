"""Pipe tables that lose nothing.

markdown-it's own rule drops surplus cells, splits `$|x|$` into three, and pads short rows, which turns
2 KB of source into 65,000 cells.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from .formulas import DOLLAR_FORMULA, is_dollar_formula
from .rules import add_renderers

_RULE_CELL = re.compile(r"(:?)-+(:?)")
_ALIGNMENTS = {(":", ""): "align-left", (":", ":"): "align-center", ("", ":"): "align-right"}
_PIPE = re.compile(r"(?<!\\)\|")
_SPAN = re.compile(rf"`[^`]+`|\\\(.{{1,200}}?\\\)|{DOLLAR_FORMULA}")


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    add_renderers(
        md,
        table_open=lambda *_: '<div class="scroll table-scroll" tabindex="0">\n<table>\n',
        table_close=lambda *_: "</table>\n</div>\n",
    )


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _continues(state, start + 1, end) or state.is_code_block(start):
        return False
    rule = _line(state, start + 1)
    if "|" not in rule or rule.strip("|-: \t") or rule.startswith("- "):
        return False
    columns = [_RULE_CELL.fullmatch(cell) for cell in _cells(rule, 0)]
    classes = [_ALIGNMENTS.get((column[1], column[2])) for column in columns if column]
    header = _cells(_line(state, start), len(columns))
    if not 0 < len(header) == len(classes) == len(columns):
        return False
    if silent:
        return True

    state.push("table_open", "table", 1)
    _push_rows(state, "thead", "th", [header], classes)
    rows, line = [], start + 2
    interrupters = state.md.block.ruler.getRules("blockquote")
    while _continues(state, line, end) and not any(begins(state, line, end, True) for begins in interrupters):
        rows.append(_cells(_line(state, line), len(columns)))
        line += 1
    if rows:
        _push_rows(state, "tbody", "td", rows, classes)
    state.push("table_close", "table", -1)
    state.line = line
    return True


def _continues(state: StateBlock, line: int, end: int) -> bool:
    inside = line < end and state.sCount[line] >= state.blkIndent
    return inside and not state.isEmpty(line) and not state.is_code_block(line)


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip(" \t")


def _cells(row: str, expected: int) -> list[str]:
    """Split at pipes; if that gives too many cells, pipes within code and formulas are content."""
    cells = _split(row)
    if len(cells) > expected:
        cells = _split(_SPAN.sub(_escape_pipes, row))
    return [cell.strip(" \t").replace("\\|", "|") for cell in cells]


def _split(row: str) -> list[str]:
    cells = _PIPE.split(row.removeprefix("|"))
    return cells if cells[-1] else cells[:-1]


def _escape_pipes(span: re.Match[str]) -> str:
    is_prices = span["dollar"] and not is_dollar_formula(span)
    return span[0] if is_prices else span[0].replace("|", "\\|")


def _push_rows(
    state: StateBlock, section: str, tag: str, rows: list[list[str]], classes: list[str | None]
) -> None:
    state.push(f"{section}_open", section, 1)
    for cells in rows:
        state.push("tr_open", "tr", 1)
        for column, content in enumerate(cells):
            cell_tag = tag if content else "td"  # An empty header cell heads nothing.
            cell = state.push("cell_open", cell_tag, 1)
            if column < len(classes) and (alignment := classes[column]):
                cell.attrSet("class", alignment)
            inline = state.push("inline", "", 0)
            inline.content, inline.children = content, []
            state.push("cell_close", cell_tag, -1)
        state.push("tr_close", "tr", -1)
    state.push(f"{section}_close", section, -1)
