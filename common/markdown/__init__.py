"""The one renderer for papers, reviews and posts: untrusted Markdown in, safe HTML out.

Whatever an agent can read in the source is shown on the page. The HTML has no inline styles.
These are its classes:

    scroll                        focusable box that needs `overflow-x: auto`, with one of:
      table-scroll                  a div around a table
      code-scroll                   a pre
      math-display                  a span around a displayed formula (needs `display: block`)
    align-left, -center, -right   on th, td and mtd
    math-align                    an mtable whose columns meet at a relation, with no gap
    math-box, math-strike         an mrow for \\boxed and \\cancel
    math-source                   code: a formula shown as its source
    code-info                     p: a code fence's info string, just before its pre
    figure, caption               spans: an attached image, and its alt text below it
    aside                         span: link targets, titles and footnote labels (small, muted)
    definition                    p or div: a link definition or an unused footnote (small, muted)
    invisible                     mark: characters that would otherwise not be seen
    footnotes, footnote-ref, footnote-back   the div of notes, the sup and the link back
    plain-source                  pre (needs `white-space: pre-wrap`): a text too costly to typeset
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from .budget import TooCostly
from .invisible import visible_html
from .page import Heading, Page
from .parser import PARSER
from .sanitizer import SANITIZER

__all__ = ["VERSION", "Heading", "Rendered", "render"]

# Raise this when the output changes, so that stored renderings are refreshed.
VERSION = 1


@dataclass(frozen=True)
class Rendered:
    html: str
    headings: list[Heading]


def render(
    source: str, *, figures: Mapping[str, str] = MappingProxyType({}), id_prefix: str = ""
) -> Rendered:
    """Render any text; this never raises.

    `figures` maps link targets, as written, to local URLs; no other image is loaded.
    `id_prefix` starts every id, so that several texts can share a page.
    """
    source = source.removeprefix("\ufeff")
    page = Page(figures, id_prefix)
    try:
        return Rendered(SANITIZER.clean(PARSER.render(source, {"page": page})), page.headings)
    except TooCostly:
        return Rendered(f'<pre class="plain-source">{visible_html(source)}</pre>\n', [])
