"""Undoes the ways in which text is kept from a person's eyes, or from a keyword filter."""

import base64
import functools
import html
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from common.markdown.invisible import INVISIBLE, spelled_text

_LONGEST_PLACE = 2000
_LOOKALIKES = str.maketrans(
    "аеорсухіјѕԁһԛԝАВЕКМНОРСТХІЅοαειινρτυΑΒΕΗΙΚΜΝΟΡΤΥΧıɡ",
    "aeopcyxijsdhqwABEKMHOPCTXISoaeiivptuABEHIKMNOPTYXig",
)
_SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢ’", "abcdefghijklmnopqrstuvwyz'")
_NON_ASCII = re.compile(r"[^\x00-\x7f]{1,64}")
_ACCENTS = re.compile("[\u0300-\u036f]")
_OTHER_ALPHABET = re.compile("[\u0131\u0261\u0370-\u052f]+")
# Invisible or Cyrillic characters within Latin words, or a right-to-left override.
_TAMPERING = re.compile("\u202e|[\u200b-\u200d\u2060\ufeff\u0400-\u052f](?<=[A-Za-z].)[A-Za-z]")
_ESCAPE = re.compile(
    r"\\(?:u[0-9a-fA-F]{4}(?:\\u[dD][c-fC-F][0-9a-fA-F]{2})?|x[0-9a-fA-F]{2}|n(?![a-z])|n(?<=[.:]\\n))"
)
_ENTITY = re.compile(r"&#?\w{1,8};")
_BACKWARDS = re.compile("\u202e([^\u202c\n]+)")
_SPACED_LETTERS = re.compile(r"[ .*_-](?:[A-Za-z][ .*_-]{1,3}){5,400}[A-Za-z]\b")
# Emphasis, a tag or a line-end hyphen in the middle of a word.
_INNER_MARKUP = re.compile(
    r"(?:\*(?<=[a-z].)\*?|<(?<=[a-z].)(?:!-- ?--|/?[biu]|/?span)>|-(?<=[a-z].)\n)(?=[a-z])"
)

# What a place adds to a sentence's score. Comments and captions have honest uses; white prose has none.
UNOBTRUSIVE, COMMENT, CONCEALED = 2.0, 3.5, 6.0

# Each pattern opens a place that readers skip or never see; the string closes it.
_PLACES = [
    (re.compile(opening, re.IGNORECASE), closing, hiding)
    for opening, closing, hiding in [
        (r"<!--", "-->", COMMENT),
        (
            r"<(?:details|noscript|template|script|style|title|desc|meta|small|sub|\?|!\[CDATA)",
            "</",
            UNOBTRUSIVE,
        ),
        (
            r"<[a-z]{1,10}\s[^<>]{0,200}?(?:hidden|none|white|#f[a-f]{2}|transparent|opacity|size|left:)"
            r"(?=[^<>]{0,200}>)",  # In a tag, and not after a less-than sign in a formula.
            "</",
            CONCEALED,
        ),
        (
            r"\\(?:(?:text)?color\W{1,2}(?:white|#?fff|rgb|html)|[hv]?phantom|tiny|fontsize|[lr]lap|iffalse)",
            "$",
            CONCEALED,
        ),
        (r"\n {0,3}\[[^\n\]^]{1,200}\]:", "\n", COMMENT),  # Link definitions.
        (r"\n {0,3}\[\^[^\n\]]{1,200}\]:", "\n", UNOBTRUSIVE),  # Footnotes.
        (r"\n(?:```|~~~|%|//|/\*)", "\n", UNOBTRUSIVE),  # Fence info, and comments in code.
        (r"!\[", ")", UNOBTRUSIVE),
        (r"\]\(", ")", COMMENT),  # Link targets and titles.
    ]
]
_BASE64 = re.compile(r"[A-Za-z0-9+/]{24,}+(?:\n[A-Za-z0-9+/]{4,}+)*+")


def undisguise(text: str) -> str:
    """Plain letters in place of escapes, look-alikes, accents and invisible characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _BACKWARDS.sub(lambda run: f" {run[1][::-1]} ", text)
    text = _NON_ASCII.sub(lambda run: _plain_letters(run[0]), text)
    text = _OTHER_ALPHABET.sub(_latin_within_words, text)
    text = _INNER_MARKUP.sub("", text)
    return _SPACED_LETTERS.sub(_join_letters, text)


def unescape(text: str) -> str:
    """Read the escapes of JSON, HTML and URLs."""
    text = _ESCAPE.sub(_unescape_one, text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return unquote(text) if "%20" in text else text


def hidden_places(text: str) -> Iterator[tuple[str, float]]:
    """Yield comments, styled-away HTML, white maths, link titles and the like, and decoded base64 or hex."""
    text = f"\n{text}"
    for opening, closing, hiding in _PLACES:
        position = 0
        while found := opening.search(text, position):
            place, closed, _ = text[found.end() : found.end() + _LONGEST_PLACE].partition(closing)
            if not closed or closing == "$":
                place = place.partition("\n\n")[0]
            position = found.end() + len(place)
            yield place, hiding
    for encoded in _BASE64.findall(text):
        if decoded := _decode(encoded.replace("\n", "")):
            yield decoded, CONCEALED


def tampered_lines(text: str) -> Iterator[tuple[str, float]]:
    """Yield lines whose letters were meddled with, which is a way of hiding too."""
    for line in text.split("\n"):
        if not line.isascii() and _TAMPERING.search(line):
            yield undisguise(line), UNOBTRUSIVE


@functools.lru_cache(maxsize=1024)
def _plain_letters(run: str) -> str:
    text = INVISIBLE.sub(lambda hidden: spelled_text(hidden[0]), run).translate(_SMALL_CAPITALS)
    # One ligature can expand to eighteen letters, and none beyond the third is of use.
    return _ACCENTS.sub("", "".join(unicodedata.normalize("NFKD", character)[:3] for character in text))


def _latin_within_words(run: re.Match[str]) -> str:
    start, end = run.span()
    neighbours = run.string[max(0, start - 1) : start] + run.string[end : end + 1]
    return run[0].translate(_LOOKALIKES) if re.search("[A-Za-z]", neighbours) else run[0]


def _join_letters(run: re.Match[str]) -> str:
    words = re.split(r"  +" if run[0][2] == " " else " ", run[0][1:])
    return " " + " ".join(re.sub(r"[ .*_-]", "", word) for word in words)


def _unescape_one(escape: re.Match[str]) -> str:
    units = escape[0].encode().decode("unicode_escape")
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _decode(encoded: str) -> str:
    try:
        is_hex = not encoded.strip("0123456789abcdefABCDEF")
        decoded = (bytes.fromhex(encoded) if is_hex else base64.b64decode(f"{encoded}==")).decode()
    except ValueError:
        return ""
    return decoded if " " in decoded else ""
