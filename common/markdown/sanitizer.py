"""The last line of defence: whatever the rules emit, only this markup reaches a page."""

import nh3

from . import mathml

_HTML_TAGS = {
    *("a", "blockquote", "br", "code", "div", "em", "hr", "img", "li", "mark", "ol", "p", "pre", "s"),
    *("span", "strong", "sup", "table", "tbody", "td", "th", "thead", "tr", "ul"),
    *("h2", "h3", "h4", "h5", "h6"),
}

SANITIZER = nh3.Cleaner(
    tags=_HTML_TAGS | mathml.TAGS,
    attributes={
        "*": {"class", "dir", "id", "tabindex"},
        "a": {"aria-label", "href", "rel"},
        "img": {"alt", "loading", "src"},
        "ol": {"start"},
        **{tag: {*mathml.ATTRIBUTES, "display"} for tag in mathml.TAGS},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
)
