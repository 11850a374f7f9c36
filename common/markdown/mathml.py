"""Typesets one formula as the MathML Core that every browser draws.

latex2mathml's own serializer passes HTML through, so its tree is written out here, from an allow-list.
Nothing that could move, shrink, colour or hide content is on that list.
"""

import functools
import re
import unicodedata
from collections import Counter
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from .budget import Budget
from .invisible import INVISIBLE, visible_html
from .latex import NotTypeset, prepare, wording

MAX_DEPTH = 40
MAX_SCRIPT_DEPTH = 4

_TOKENS = {"mi", "mn", "mo", "mtext"}
_SCRIPTS = {"msub": 2, "msup": 2, "msubsup": 3, "munder": 2, "mover": 2, "munderover": 3, "mroot": 2}
_ARITY = {**_SCRIPTS, "mfrac": 2}
TAGS = {*_TOKENS, *_ARITY, "math", "mrow", "msqrt", "mspace", "mstyle", "mtable", "mtr", "mtd"}

_BOOLEANS = ("accent", "accentunder", "displaystyle", "fence", "largeop", "movablelimits", "stretchy")
_SIZE = re.compile(r"(?:\d?\.\d{1,4}|\d)em|0")
ATTRIBUTES = {
    **dict.fromkeys(_BOOLEANS, re.compile("true|false")),
    **dict.fromkeys(("width", "minsize", "maxsize", "lspace", "rspace"), _SIZE),
    "form": re.compile("prefix|infix|postfix"),
    "linethickness": re.compile("0"),
    "mathvariant": re.compile("normal"),
}
_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
_TEXT_ESCAPE = re.compile(r"\\([%&_#$\xa0])")
_LETTERLIKE = {"script": "SCRIPT", "double-struck": "DOUBLE-STRUCK", "fraktur": "BLACK-LETTER"}
_FENCES = set("()[]{}|‖⟨⟩⌊⌋⌈⌉")
_ACCENTS = set("^~¯˙¨→")
_TAKES_LIMITS = re.compile(r"(?:arg|lim)?\s?(?:lim|max|min|sup|inf)")
_THIN_SPACE = '<mspace width="0.167em"></mspace>'


def formula_html(latex: str, budget: Budget, *, display: bool) -> str:
    budget.step()
    try:
        html = _typeset(latex, display)
    except NotTypeset:
        html = f'<code class="math-source">{visible_html(latex.strip())}</code>'
    return f'<span class="scroll math-display" tabindex="0">{html}</span>' if display else html


def _typeset(source: str, display: bool) -> str:
    if INVISIBLE.search(source) or "&#" in source:
        raise NotTypeset
    latex = prepare(source)
    try:
        tree = convert_to_element(latex, display="block" if display else "inline")
    except Exception as error:  # On bad input the converter raises anything from StopIteration up.
        raise NotTypeset from error
    if Counter(unicodedata.normalize("NFKC", wording(latex))) - Counter(_letters(tree)):
        raise NotTypeset
    content = _write(tree[0], depth=0, script_depth=0)
    return f'<math display="block">{content}</math>' if display else f"<math>{content}</math>"


def _letters(tree: Element) -> str:
    return unicodedata.normalize("NFKC", "".join(map(_text, tree.iter())))


def _write(element: Element, depth: int, script_depth: int) -> str:
    _follow_tex(element)
    tag = element.tag if element.tag in TAGS else "mrow"
    if depth > MAX_DEPTH or script_depth > MAX_SCRIPT_DEPTH or len(element) != _ARITY.get(tag, len(element)):
        raise NotTypeset
    if tag in _TOKENS and not len(element):
        return _write_token(element)
    if tag in _TOKENS:
        tag = "mrow"
    parts = [escape(_text(element))]
    for index, child in enumerate(element):
        shrinks = tag == "mfrac" or (tag in _SCRIPTS and index > 0)
        html = _write(child, depth + 1, script_depth + shrinks)
        parts.append(html if tag in _ARITY else _space_function(html, element, index))
    return f"<{tag}{_attributes(element)}>{''.join(parts)}</{tag}>"


def _follow_tex(element: Element) -> None:
    """Mark what TeX infers from a symbol's neighbours and browsers do not."""
    for index, child in enumerate(element):
        if element.tag not in _ARITY and _is_sign(element, index):
            child.set("form", "prefix")
        if child.tag == "mo" and len(element) == 3 and element[1].tag == "mtable":
            child.set("stretchy", "true")
    if element.tag == "mover" and len(element) and _text(element[-1]) in _ACCENTS:
        element.set("accent", "true")
    if element.tag == "msub" and len(element) and _TAKES_LIMITS.fullmatch(_text(element[0])):
        element.tag = "munder"
        element[0].set("movablelimits", "true")


def _write_token(element: Element) -> str:
    tag, text = element.tag, _text(element)
    if tag == "mtext":
        text = _TEXT_ESCAPE.sub(r"\1", text)
    elif len(text) > 1 and text.startswith("\\"):
        if not (symbol := convert_symbol(text)):
            raise NotTypeset  # An unknown command.
        text = chr(int(symbol, 16))
    if tag == "mi" and _is_operator(text):
        tag = "mo"
    elif text == "∞":
        tag = "mi"
    if text in _FENCES and "minsize" not in element.attrib:
        element.attrib.setdefault("stretchy", "false")
    if "Α" <= text <= "Ω":
        element.attrib.setdefault("mathvariant", "normal")
    if tag == "mo" and text.isalpha() and len(text) > 1:
        element.attrib.update(lspace="0.167em", rspace="0.167em")
    if variant := element.get("mathvariant"):
        text = "".join(_styled(character, variant) for character in text)
    return f"<{tag}{_attributes(element)}>{escape(text)}</{tag}>"


def _is_operator(text: str) -> bool:
    """The converter takes many signs for identifiers, which get no space around them."""
    return len(text) == 1 and (text in ":;" or unicodedata.category(text) == "Sm") and text not in "∞∂∇∅⊤|"


def _is_sign(row: Element, index: int) -> bool:
    """True for the minus in `x = -y`, which browsers would space as a subtraction."""
    before = _text(row[index - 1]) if index else ""
    return _text(row[index]) in ("−", "+", "±") and (before in (",", "(", "[") or _is_operator(before))


def _space_function(html: str, row: Element, index: int) -> str:
    r"""Part `\log` from its neighbours, as TeX does and browsers do not."""
    child = row[index]
    name = child[0] if child.tag in _SCRIPTS else child
    if name.tag != "mi" or not re.fullmatch("[A-Za-z]{2,}", name.text or ""):
        return html
    before = index > 0 and row[index - 1].tag != "mo"
    after = index + 1 < len(row) and row[index + 1].tag != "mo"
    return _THIN_SPACE * before + html + _THIN_SPACE * after


def _attributes(element: Element) -> str:
    kept = {
        name: value
        for name, value in element.attrib.items()
        if name in ATTRIBUTES and ATTRIBUTES[name].fullmatch(value) and element.tag in TAGS
    }
    if element.tag == "menclose":
        kept["class"] = "math-strike" if "strike" in element.get("notation", "") else "math-box"
    elif element.tag == "mtd" and element.get("columnalign") in ("left", "right"):
        kept["class"] = f"align-{element.get('columnalign')}"
    elif element.tag == "mtable" and element.get("displaystyle") == "true":
        kept["class"] = "math-align"
    return "".join(f' {name}="{value}"' for name, value in kept.items())


def _text(element: Element) -> str:
    return _REFERENCE.sub(lambda reference: chr(int(reference[1], 16)), element.text or "")


@functools.lru_cache(maxsize=4096)
def _styled(character: str, variant: str) -> str:
    """The bold, script or other form of a letter: Chromium ignores `mathvariant`."""
    name = re.sub("^(?:LATIN|GREEK) | LETTER| LUNATE", "", unicodedata.name(character, ""))
    style = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    for candidate in (f"MATHEMATICAL {style} {name}", f"{_LETTERLIKE.get(variant)} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return "ℎ" if (character, variant) == ("h", "italic") else character
