"""Lets a render rule be a plain function of its token and the page."""

from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.token import Token

from .page import Page


def add_renderers(md: MarkdownIt, **renderers: Callable[[Token, Page], str]) -> None:
    for name, render in renderers.items():
        md.add_render_rule(
            name,
            lambda _self, tokens, index, _options, env, render=render: render(tokens[index], env["page"]),
        )
