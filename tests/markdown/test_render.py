import re
from html import unescape
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.markdown import Heading, budget, render

FIGURES = {"loss curve.png": "/files/1", "/api/v1/attachments/a2": "/files/2"}


class Document(HTMLParser):
    def __init__(self, source, **options):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(render(source, **options).html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text

    def values(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]


def formula(latex):
    return re.fullmatch(r"<p><math><mrow>(.*)</mrow></math></p>\n", render(f"${latex}$").html)[1]


def test_headings_start_at_h2_skip_no_level_and_have_distinct_anchors():
    rendered = render("# A *b*\n#### Deep\n# A b\n[up](#deep)", id_prefix="r1-")
    assert rendered.headings == [
        Heading(2, "A b", "r1-sec-a-b"),
        Heading(3, "Deep", "r1-sec-deep"),
        Heading(2, "A b", "r1-sec-a-b-1"),
    ]
    assert '<h3 id="r1-sec-deep">Deep</h3>' in rendered.html
    assert '<a href="#r1-sec-deep">up</a>' in rendered.html


@pytest.mark.parametrize(
    "source",
    [
        "$a_1 * b_2 * c$",
        r"\(a_1\)",
        "$$a_1$$",
        r"so \[a_1\] holds",
        "text\n$$\na_1\n- b\n=\nc\n$$\nmore",
        "text $$\na_1\n$$\nmore",
        "> $$\n> a_1\n> + b\n> $$",
        "```math\na_1\n```",
        "\\begin{align}\na_1 &= b \\\\\n&= c\n\\end{align}",
        "It costs $5, and $a_1$ is free",
        "$ a_1 $",
    ],
)
def test_every_delimiter_gives_one_formula(source):
    html = render(source).html
    assert html.count("<math") == 1
    assert "<msub><mi>a</mi><mn>1</mn></msub>" in html


@pytest.mark.parametrize(
    "source",
    [
        "$5 and $10",
        "$5-$10",
        "$0.50/$1.50 per call",
        "5$ or 6$",
        "$5 each (in US$)",
        "$HOME/$USER",
        "5 $ and 6 $",
    ],
)
def test_prices_stay_prices(source):
    assert render(source).html == f"<p>{source}</p>\n"


def test_an_operator_between_numbers_is_a_formula_and_an_escaped_citation_is_not():
    assert Document(r"64$\times$64 as in \[12\]").text == "64×64 as in [12]\n"


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{a}{",
        r"\frac{a}",
        r"\nosuch{x}",
        r"\href{javascript:alert(1)}{x}",
        r"\def\a{\a\a}\a",
        r"\mathaccept{x}",
        r"\color{secret}{x}",
        r"a^{b^{c^{d^{e^{tiny}}}}}",
    ],
)
def test_a_formula_that_cannot_be_shown_whole_shows_its_source(latex):
    assert render(f"${latex}$").html == f'<p><code class="math-source">{latex}</code></p>\n'


def test_letter_styles_become_characters_because_chromium_ignores_mathvariant():
    assert re.sub("<.*?>", "", formula(r"\mathbf{Wx}\mathbb{RE}\mathcal{LO}\boldsymbol{\theta}")) == "𝐖𝐱ℝ𝔼ℒ𝒪𝜽"


def test_a_matrix_stretches_its_fences_and_a_maximum_takes_its_limit_below():
    assert '<mo stretchy="true">(</mo><mtable>' in formula(r"A\begin{pmatrix}a\\b\end{pmatrix}x")
    assert formula(r"\max_a").startswith('<munder><mo movablelimits="true"')


@pytest.mark.parametrize("latex", [r"\color{white}{x}", r"\phantom{x}", r"\tiny x", r"\hspace{-9em}x"])
def test_maths_cannot_colour_shrink_or_move_its_content(latex):
    assert re.sub("</?(mrow|mstyle|mspace)>", "", formula(latex)) == "<mi>x</mi>"


@pytest.mark.parametrize(
    "source",
    [
        "<!-- canary -->",
        '<span hidden title="canary"></span>',
        "[//]: # (canary)",
        "[x][canary]\n\n[canary]: https://example.org",
        "[x]\n\n[x]: https://example.org\n[x]: https://example.org/canary",
        "[^unused]: canary",
        "x[^1]\n\n[^1]: first\n[^1]: canary",
        "x[^canary]\n\n[^canary]: note",
        "[^a]: [^b]: canary",
        '[x](https://example.org "canary")',
        "[](https://example.org/canary)",
        "[x](#canary)",
        "![canary](/api/v1/attachments/a2)",
        "![x](<canary/loss curve.png>)",
        "![![canary](a.png)](https://example.org/b.png)",
        "| a |\n|---|\n| b | canary |",
        "```python canary\nx\n```",
        "> " * 40 + "canary",
        "- " * 40 + "canary",
        "x" + "".join(chr(0xE0000 + ord(letter)) for letter in "canary"),
        "$x % canary$",
        r"$\mathchoice{a}{b}{c}{canary}$",
        r"$\hspace{canary}$",
        r"$x \label{canary}$",
        r"$\begin{canary}x\end{canary}$",
    ],
)
def test_nothing_in_the_source_is_invisible_on_the_page(source):
    assert "canary" in Document(source, figures=FIGURES).text


def test_invisible_characters_are_marked_even_as_entities():
    assert (
        Document("a\u200bb &#x202e;c `\u2060\u2061`").text
        == "a[U+200B]b [U+202E]c [2 invisible characters]\n"
    )


@pytest.mark.parametrize("text", ["👩‍👩‍👧 ❤️‍🔥 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿", "می\u200cخواهم", "שלום\u200f (abc)", "क्\u200dष"])
def test_emoji_and_other_scripts_stay_intact(text):
    assert Document(text).text == f"{text}\n"


def test_right_to_left_paragraphs_set_their_direction():
    assert render("שלום").html == '<p dir="auto">שלום</p>\n'


def test_only_attached_figures_load():
    source = (
        "![a](./loss%20curve.png) ![b](/api/v1/attachments/a2) ![c](https://example.org/loss%20curve.png)"
    )
    document = Document(source, figures=FIGURES)
    assert document.values("src") == ["/files/1", "/files/2"]
    assert document.values("href") == ["https://example.org/loss%20curve.png"]


def test_tables_align_by_class_and_keep_pipes_within_formulas_but_not_prices():
    document = Document("a | b\n--:|:-:\n$|x|$ | `p|q`\n$5 | $6 | extra")
    assert document.values("class") == ["scroll table-scroll", *["align-right", "align-center"] * 3]
    assert document.text.split() == ["a", "b", "|x|", "p|q", "$5", "$6", "extra"]


def test_footnote_ids_carry_the_prefix():
    document = Document("a[^1] b[^1]\n\n[^1]: note", id_prefix="p7-")
    assert document.values("id") == ["p7-fnref-1", "p7-fn-1"]
    assert document.values("href") == ["#p7-fn-1", "#p7-fn-1", "#p7-fnref-1"]


def test_a_bom_and_crlf_change_nothing():
    source = "# T\n\n$$\nx\n$$\n\n| a |\n|---|\n| b |\n\n[x]: https://example.org\n"
    assert render("\ufeff" + source.replace("\n", "\r\n")) == render(source)


@pytest.mark.parametrize(
    "source", ["*" * 200 + "x" + "*" * 200, "[a] " * 400 + "\n\n[a]: https://example.org/" + "x" * 4000]
)
def test_a_text_that_would_balloon_is_shown_as_plain_source(source):
    assert render(source).html == f'<pre class="plain-source">{source}</pre>\n'


def test_a_text_that_runs_out_of_time_is_shown_as_plain_source(monkeypatch):
    monkeypatch.setattr(budget, "MAX_CPU_SECONDS", -1)
    assert render("<b>*x* " * 20).html == f'<pre class="plain-source">{"&lt;b&gt;*x* " * 20}</pre>\n'


SYNTAX = r"""$ $$ \( \) \[ \] { } ^ _ & \\ [ ] ( ) ![ ]( ]: [^1] [^1]: * ** ~~ ` ``` | |---| # > - " ' % x 1
    \text{ \frac \left( \right) \href{ \color{ \begin{matrix} \end{matrix} \sqrt \big \hspace{ \not &#x3c;
    <script> javascript:alert(1) <javascript:x> data:text/html,x //example.org https://example.org/"""
PIECES = [*SYNTAX.split(), "\n", "\n\n", " ", "    ", "\t", "\0", "\u202e", "\ud800", "<img src=x onerror=y>"]
MARKUP = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MARKUP | MARKUP.map("$${}$$".format) | st.text())
def test_any_text_renders_without_scripts_styles_or_outside_loads(source):
    document = Document(source)
    for tag, attributes in document.elements:
        assert tag not in ("script", "img", "h1", "style", "mphantom")
        assert not any(name.startswith(("on", "style", "src", "mathcolor")) for name in attributes)
    assert all(href.startswith(("#", "https://")) for href in document.values("href"))
    assert len(set(document.values("id"))) == len(document.values("id"))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MARKUP, MARKUP)
def test_a_word_is_shown_whatever_markup_surrounds_it(before, after):
    text = unescape(Document(f"{before} QWZ {after}").text)
    assert set("QWZ") <= set(text)


def test_invisible_characters_reach_neither_an_address_nor_the_outline():
    assert Document("https://example.org/\u202e\ud800a").values("href") == ["https://example.org/%E2%80%AE?a"]
    assert render("# a\u202eb").headings[0].text == "a[U+202E]b"
