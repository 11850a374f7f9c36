"""Characters that a model reads and a person does not see."""

import re
from collections.abc import Iterator
from html import escape

INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f4\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

# What emoji, Persian, Indic scripts, Thai and ideographs need after a character.
_SHAPING = re.compile("[\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]?[\u200b-\u200d]?")
# Marks, embeddings and isolates. Overrides are left out, because they reorder letters.
_DIRECTION = re.compile("[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]{1,3}")
_TAGS = 0xE0000
_FLAGS = {
    "\U0001f3f4" + "".join(chr(_TAGS + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
}


def _hidden_runs(text: str) -> Iterator[re.Match[str]]:
    """Yield each run of invisible characters that no script or emoji around it accounts for."""
    for run in INVISIBLE.finditer(text):
        start, end = run.span()
        before = text[max(0, start - 1) : start]
        shapes = _SHAPING.fullmatch(run[0]) and (before >= "\u0590" or before in ("©", "®"))
        keycap = text[start : end + 1] == "\ufe0f\u20e3"
        directs = _DIRECTION.fullmatch(run[0]) and RIGHT_TO_LEFT.search(text, max(0, start - 200), end + 200)
        if not (shapes or keycap or directs or before + run[0] in _FLAGS):
            yield run


def spelled_text(run: str) -> str:
    """The text that Unicode tag characters spell: they are an invisible copy of ASCII."""
    return "".join(chr(code) for character in run if 0x20 <= (code := ord(character) - _TAGS) < 0x7F)


def visible_text(text: str) -> str:
    """`text` with each hidden run described."""
    hidden = {run.start() for run in _hidden_runs(text)}
    return INVISIBLE.sub(lambda run: _describe(run[0]) if run.start() in hidden else run[0], text)


def visible_html(text: str) -> str:
    """Escape `text`, with a mark in place of each hidden run."""
    parts, position = [], 0
    for run in _hidden_runs(text):
        parts.append(escape(text[position : run.start()]))
        parts.append(f'<mark class="invisible">{escape(_describe(run[0]))}</mark>')
        position = run.end()
    return "".join([*parts, escape(text[position:])])


def _describe(run: str) -> str:
    if spelled := spelled_text(run):
        return f"[hidden text: {spelled}]"
    return f"[U+{ord(run):04X}]" if len(run) == 1 else f"[{len(run)} invisible characters]"
