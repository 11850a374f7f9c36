"""SVG, copied element by element without metadata, editor data, comments or scripts."""

import base64
import binascii
import re
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from . import raster
from .results import CleanFile, UnsupportedFile
from .text import decode

MAX_DEPTH = 200
MAX_ELEMENTS = 200_000
MAX_DRAWN_ELEMENTS = 1_000_000

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
# Diagram tools set their labels in HTML and MathML.
_DRAWN_NAMESPACES = {"", _SVG, "http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML"}
_ATTRIBUTE_PREFIXES = {"": "", _XLINK: "xlink:", "http://www.w3.org/XML/1998/namespace": "xml:"}
_DROPPED_ELEMENTS = {"metadata", "script"}
_DROPPED_ATTRIBUTE = re.compile(r"on|data-|content$")
_EMBEDDED_RASTER = re.compile(r"data:image/(?:png|jpe?g);base64,([\w+/=\s]+)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]{3}")


def read_svg(data: bytes) -> CleanFile:
    copier = _Copier()
    try:
        copier.parser.Parse(decode(data).lstrip(), True)
    except expat.ExpatError as error:
        raise UnsupportedFile(f"The content is not a valid SVG image: {error}.") from None
    if _drawn_elements(copier.root, copier.by_id, {}, 0) > MAX_DRAWN_ELEMENTS:
        raise UnsupportedFile(f"The SVG image draws more than {MAX_DRAWN_ELEMENTS:,} elements.")
    text = "\n".join(["".join(copier.text), *copier.asides])
    return CleanFile("".join(copier.output).encode(), "image/svg+xml", "svg", text, tuple(copier.links))


# An element is the list of what it draws: its children, and the id that a <use> points to.
_Element = list["_Element | str"]


class _Copier:
    def __init__(self) -> None:
        self.output: list[str] = []
        self.text: list[str] = []
        self.asides: dict[str, None] = {}
        self.links: dict[str, None] = {}
        self.root: _Element = []
        self.by_id: dict[str, _Element] = {}
        self.open: list[tuple[str, _Element]] = [("", self.root)]
        self.dropped_depth = 0
        self.elements = 0
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.specified_attributes = True
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.characters
        self.parser.CommentHandler = lambda comment: self.asides.setdefault(f"<!--{comment}-->")
        self.parser.EntityDeclHandler = self.refuse_entity

    def refuse_entity(self, *_: object) -> None:
        raise UnsupportedFile("The SVG image declares XML entities. Export it as plain SVG.")

    def start(self, name: str, attributes: dict[str, str]) -> None:
        namespace, _, tag = name.rpartition(" ")
        if not self.output and (tag != "svg" or namespace not in ("", _SVG)):
            raise UnsupportedFile("The content is not an SVG image: its root element is not <svg>.")
        if len(self.open) + self.dropped_depth > MAX_DEPTH:
            raise UnsupportedFile(f"The SVG image nests elements more than {MAX_DEPTH} deep.")
        self.elements += 1
        if self.elements > MAX_ELEMENTS:
            raise UnsupportedFile(f"The SVG image has more than {MAX_ELEMENTS:,} elements.")
        if self.dropped_depth or namespace not in _DRAWN_NAMESPACES or tag in _DROPPED_ELEMENTS:
            self.dropped_depth += 1
            return
        kept = self.kept_attributes(attributes)
        namespace = namespace or _SVG
        parent_namespace, parent = self.open[-1]
        if namespace != parent_namespace:
            kept["xmlns"] = namespace
        if not self.output:
            kept["xmlns:xlink"] = _XLINK
        self.output.append(f"<{tag}{''.join(f' {key}={quoteattr(kept[key])}' for key in kept)}>")

        element: _Element = []
        if tag == "use":
            element.append(kept.get("href", kept.get("xlink:href", "")).removeprefix("#"))
        if "id" in kept:
            self.by_id.setdefault(kept["id"], element)
        parent.append(element)
        self.open.append((namespace, element))

    def kept_attributes(self, attributes: dict[str, str]) -> dict[str, str]:
        kept = {}
        for name, value in attributes.items():
            namespace, _, key = name.rpartition(" ")
            if namespace not in _ATTRIBUTE_PREFIXES or _DROPPED_ATTRIBUTE.match(key):
                continue
            if key == "href" and not value.startswith(("#", "data:image/")):
                if not value.startswith(("https://", "http://")):
                    continue  # A script, or a path on the maker's disk that no reader could load.
                self.links[value] = None
            if _WORD.search(value):
                self.asides[_EMBEDDED_RASTER.sub("", value)] = None
            kept[_ATTRIBUTE_PREFIXES[namespace] + key] = _EMBEDDED_RASTER.sub(_clean_embedded, value)
        return kept

    def end(self, name: str) -> None:
        if self.dropped_depth:
            self.dropped_depth -= 1
            return
        tag = name.rpartition(" ")[2]
        self.open.pop()
        self.output.append(f"</{tag}>")
        self.text.append(" " if tag == "tspan" else "\n")

    def characters(self, text: str) -> None:
        if not self.dropped_depth:
            self.output.append(escape(text))
            self.text.append(text)


def _clean_embedded(uri: re.Match[str]) -> str:
    try:
        data = base64.b64decode(uri[1].encode() + b"==")
        image = raster.read_png(data) if data.startswith(raster.PNG_SIGNATURE) else raster.read_jpeg(data)
    except (binascii.Error, UnsupportedFile) as error:
        raise UnsupportedFile(f"An image inside the SVG image was refused. {error}") from None
    return f"data:{image.mime};base64,{base64.b64encode(image.data).decode()}"


def _drawn_elements(element: _Element, by_id: dict[str, _Element], known: dict[int, int], depth: int) -> int:
    """Count elements as a browser draws them: ten nested <use> levels can make billions."""
    if depth > MAX_DEPTH:
        raise UnsupportedFile("The SVG image has <use> references that loop or nest too deeply.")
    if element and id(element) not in known:
        parts = (by_id.get(part, []) if isinstance(part, str) else part for part in element)
        known[id(element)] = 1 + sum(_drawn_elements(part, by_id, known, depth + 1) for part in parts)
    return known[id(element)] if element else 1
