"""Footnotes. One that is never cited, or is defined twice, stays where it was written."""

from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from .invisible import visible_html
from .links import aside
from .page import Page
from .rules import add_renderers


def plugin(md: MarkdownIt) -> None:
    md.use(footnote_plugin, inline=False, move_to_end=False)
    md.core.ruler.push("gather_footnotes", _gather)
    add_renderers(
        md,
        footnote_ref=_citation,
        footnote_reference_open=_opening,
        footnote_reference_close=_closing,
        footnote_block_open=lambda *_: '<div class="footnotes">\n<ol>\n',
        footnote_block_close=lambda *_: "</ol>\n</div>\n",
    )


def _gather(state: StateCore) -> None:
    cited = state.env.get("footnotes", {}).get("refs", {})
    body: list[Token] = []
    notes: dict[int, list[Token]] = {}
    open_notes = [(body, dict[str, object]())]
    for token in state.tokens:
        if token.type == "footnote_reference_open":
            index, destination = cited[f":{token.meta['label']}"], open_notes[-1][0]
            if index >= 0 and index not in notes:
                token.meta["id"] = index
                destination = notes[index] = []
            open_notes.append((destination, token.meta))
        open_notes[-1][0].append(token)
        if token.type == "footnote_reference_close":
            token.meta = open_notes.pop()[1]
    if notes:
        body.append(Token("footnote_block_open", "", 1))
        body += (token for index in sorted(notes) for token in notes[index])
        body.append(Token("footnote_block_close", "", -1))
    state.tokens = body


def _citation(token: Token, page: Page) -> str:
    number, prefix = token.meta["id"] + 1, escape(page.id_prefix)
    first = "" if token.meta["subId"] else f' id="{prefix}fnref-{number}"'
    return f'<sup class="footnote-ref"><a href="#{prefix}fn-{number}"{first}>{number}</a></sup>'


def _opening(token: Token, page: Page) -> str:
    if "id" not in token.meta:
        return f'<div class="definition">[^{visible_html(token.meta["label"])}]:\n'
    return f'<li id="{escape(page.id_prefix)}fn-{token.meta["id"] + 1}">\n'


def _closing(token: Token, page: Page) -> str:
    if "id" not in token.meta:
        return "</div>\n"
    label, number = token.meta["label"], token.meta["id"] + 1
    back = (
        f'<a class="footnote-back" href="#{escape(page.id_prefix)}fnref-{number}"'
        f' aria-label="Back to reference {number}">↩\ufe0e</a>'
    )
    return f"{back}{'' if label.isdecimal() else aside(label)}</li>\n"
