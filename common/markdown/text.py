"""Prose and code."""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from .invisible import RIGHT_TO_LEFT, visible_html
from .mathml import formula_html
from .page import Page
from .rules import add_renderers


def plugin(md: MarkdownIt) -> None:
    md.core.ruler.push("direction", _set_direction)
    add_renderers(
        md,
        text=lambda token, _: visible_html(token.content),
        code_inline=lambda token, _: f"<code>{visible_html(token.content)}</code>",
        code_block=_code,
        fence=_code,
    )


def _code(token: Token, page: Page) -> str:
    info = token.info.strip()
    if info == "math":
        return f"<p>{formula_html(token.content, page.budget, display=True)}</p>\n"
    label = f'<p class="code-info">{visible_html(info)}</p>\n' if info else ""
    return f'{label}<pre class="scroll code-scroll" tabindex="0"><code>{visible_html(token.content)}</code></pre>\n'


def _set_direction(state: StateCore) -> None:
    block = None
    for token in state.tokens:
        if token.nesting == 1 and not token.hidden:
            block = token
        elif block and token.type == "inline" and RIGHT_TO_LEFT.search(token.content):
            block.attrSet("dir", "auto")
