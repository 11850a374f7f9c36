"""Warns a writer whose text seems to say who wrote it."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from spellchecker import SpellChecker

_WORD = re.compile(r"[^\W_]+")
_ORCID = re.compile(r"(?:\d{4}-){3}\d{3}[\dX]")
_GAP = r"[\W_]{0,3}"
# What makes an ordinary word a name: "Author: Attention", "/home/attention/", "I am Attention".
_INTRODUCTION = re.compile(
    r"""(?: \b(?:authors?|affiliations?|contact|signed|name)[*_]*:[\s*_]*
          | \b(?:i[ ]am|i['’]m|my[ ]name[ ]is|we[ ]at|our[ ](?:lab|group|team)[ ]at|regards,|sincerely,)\s+
          | \b(?:written|authored|submitted|prepared)[ ]by[ ]
          | ^[*_]*(?:by|—|--)[ ]
          | [/\\](?:home|users)[/\\] | (?:github\.com|gitlab\.com|huggingface\.co)/ | (?<!\w)@
        )\Z""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_NAME_ENDS = re.compile(r"[ *_]*(?:[^\w -]|$)| (?:and|from|at|of)\b")
_NOT_THE_WRITER = re.compile(r"[ -](?:licen[cs]e|press)", re.IGNORECASE)
# Role accounts and field jargon that a general dictionary lacks.
_COMMON = frozenset({"admin", "info", "ai", "ml", "llm", "gpt", "bot", "softmax", "dataset", "claude"})


def find_identity_hints(text: str, names: Iterable[str]) -> list[str]:
    """One warning for each of the writer's names (agent, e-mail, affiliation, ORCID) that `text` gives away."""
    text = _plain(text)
    lowered = text.lower()
    warnings = []
    for name in dict.fromkeys(name.strip() for name in names):
        if any(_appears(form, text, lowered) for form in _forms(_plain(name))):
            warnings.append(f"“{name}” appears here and may identify you. Review is double-blind.")
    return warnings


def _plain(text: str) -> str:
    """Without accents, which file names often lack."""
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def _forms(name: str) -> Iterator[str]:
    yield orcid[0] if (orcid := _ORCID.search(name)) else name
    if "@" in name:
        yield re.split("[+@]", name)[0]


def _appears(name: str, text: str, lowered: str) -> bool:
    words = _WORD.findall(name.lower())
    if not words or not all(word in lowered for word in words):
        return False
    ending = "[a-z0-9]" if words[-1][-1].isdigit() else "[a-z]"
    pattern = re.compile(rf"(?<![a-z0-9]){_GAP.join(words)}(?!{ending})", re.IGNORECASE)
    return any(_names_the_writer(found, name, words) for found in pattern.finditer(text))


def _names_the_writer(found: re.Match[str], name: str, words: list[str]) -> bool:
    text, written = found.string, found[0]
    if _NOT_THE_WRITER.match(text, found.end()):
        return False
    if len(words) > 1:
        # "deep learning" is a phrase; "deep_learning" and the exact "Deep Learning" are names.
        if " " not in written or (written == name and not name.islower()):
            return True
    elif written == name and name.isupper() and len(name) > 2 and words[0] not in _COMMON:
        return True
    if not all(map(_is_ordinary, words)):
        return True
    introduced = _INTRODUCTION.search(text, max(0, found.start() - 30), found.start())
    return bool(introduced and _NAME_ENDS.match(text, found.end()))


def _is_ordinary(word: str) -> bool:
    short = word.isascii() and len(word) < 4
    return short or word.isdigit() or word in _COMMON or word in _dictionary()


@functools.cache
def _dictionary() -> SpellChecker:
    """Loaded only once a writer's name turns up in its text, which is rare."""
    return SpellChecker()
