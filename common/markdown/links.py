"""Links and images, with their targets, titles and alt text in view."""

import re
from html import escape
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from .invisible import visible_html
from .page import Page
from .rules import add_renderers

_EXTERNAL = re.compile(r"https?://|mailto:", re.IGNORECASE)
_LOCAL = re.compile(r"/(?![/\\])")
_BARE_URL = re.compile(r"\b(https?://[^\s<>\"]*[\w/])", re.ASCII)


def plugin(md: MarkdownIt) -> None:
    # Every target is parsed and kept as written; `_href` alone decides which become links.
    md.validateLink = lambda url: True  # type: ignore[method-assign]
    md.normalizeLink = md.normalizeLinkText = str  # type: ignore[method-assign, assignment]
    md.core.ruler.push("links", _write_links)
    add_renderers(md, markup=lambda token, _: token.content, definition=_definition)


def aside(text: str) -> str:
    return f' <span class="aside">{visible_html(text)}</span>'


def _write_links(state: StateCore) -> None:
    lines = state.src.split("\n")
    for token in state.tokens:
        if token.type == "definition" and token.map:
            token.content = "\n".join(lines[slice(*token.map)])
        elif token.children:
            token.children = _rewrite(token.children, state.env["page"], linked=False)


def _definition(token: Token, _: Page) -> str:
    return f'<p class="definition">{visible_html(token.content)}</p>\n'


def _rewrite(tokens: list[Token], page: Page, *, linked: bool) -> list[Token]:
    """Replace link and image tokens by markup. `linked` is true within a link, which cannot hold another."""
    result: list[Token] = []
    endings: list[str] = []
    for token in tokens:
        inside = linked or bool(endings)
        if token.type == "link_open":
            opening, ending = _link(token, str(token.attrs["href"]), page, linked=inside)
            result.append(_markup(opening))
            endings.append(ending)
        elif token.type == "link_close":
            result.append(_markup(endings.pop()))
        elif token.type == "image":
            result += _image(token, page, linked=inside)
        elif token.type in ("text", "text_special"):
            result += [_text(token.content)] if inside else _link_bare_urls(token.content)
        else:
            result.append(token)
    return result


def _link(token: Token, target: str, page: Page, *, linked: bool) -> tuple[str, str]:
    href = None if linked else _href(target, page)
    evident = token.markup == "autolink" or (target.startswith("#") and href)
    notes = _notes(token, "" if evident else target, page)
    if token.type == "image" and not token.children:
        return (_anchor(href) if href else "") + visible_html(target), "</a>" * bool(href) + _notes(
            token, "", page
        )
    return (_anchor(href), f"</a>{notes}") if href else ("", notes)


def _image(token: Token, page: Page, *, linked: bool) -> list[Token]:
    target = str(token.attrs["src"])
    url = _figure(target, page)
    caption = _rewrite(token.children or [], page, linked=linked or not url)
    if url:
        # The caption carries the alt text, so a screen reader should not say it twice.
        opening = f'<span class="figure"><img src="{escape(url)}" alt="Figure" loading="lazy"><span class="caption">'
        ending = _notes(token, "" if target in page.figures else target, page) + "</span></span>"
    else:
        opening, ending = _link(token, target, page, linked=linked)
    return [_markup(opening), *caption, _markup(ending)]


def _notes(token: Token, target: str, page: Page) -> str:
    title = str(token.attrs.get("title", ""))
    page.budget.link(len(target) + len(title))
    return (aside(f"({target})") if target else "") + (aside(f"“{title}”") if title else "")


def _figure(target: str, page: Page) -> str | None:
    """Attachments have no folders, so `./figures/loss%20curve.png` finds `loss curve.png`."""
    url = page.figures.get(target)
    if url is None and ":" not in target and not target.startswith("/"):
        url = page.figures.get(unquote(target).rpartition("/")[2])
    return url if url and _LOCAL.match(url) else None


def _href(target: str, page: Page) -> str | None:
    if target.startswith("#"):
        anchor = page.anchors.get(unquote(target[1:]).lower())
        return anchor and f"#{anchor}"
    if _EXTERNAL.match(target):
        return target
    return _figure(target, page)


def _anchor(href: str) -> str:
    if not _EXTERNAL.match(href):
        return f'<a href="{escape(href)}">'
    url = quote(href, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
    return f'<a href="{escape(url)}" rel="nofollow ugc noreferrer">'


def _link_bare_urls(text: str) -> list[Token]:
    return [
        _markup(f"{_anchor(piece)}{visible_html(piece)}</a>") if index % 2 else _text(piece)
        for index, piece in enumerate(_BARE_URL.split(text) if "://" in text else [text])
    ]


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)


def _markup(html: str) -> Token:
    return Token("markup", "", 0, content=html)
