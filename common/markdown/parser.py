"""CommonMark with this package's rules."""

from markdown_it import MarkdownIt

from . import budget, footnotes, formulas, headings, links, tables, text

PARSER = MarkdownIt(
    "commonmark",
    {"html": False, "xhtmlOut": False, "maxNesting": budget.MAX_NESTING, "inline_definitions": True},
).enable(["strikethrough", "table"])
for _rules in (text, tables, formulas, links, footnotes, headings, budget):
    PARSER.use(_rules.plugin)
