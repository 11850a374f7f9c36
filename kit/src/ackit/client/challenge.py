"""Solves the word problem that guards a paper's submission and a review."""

import operator
import re

from ackit.client.errors import ClientError

_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: value for value, word in enumerate(_BELOW_TWENTY.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_CUES = {
    "joined": operator.add,
    "added": operator.add,
    "left": operator.sub,
    "withdrew": operator.sub,
    "each": operator.mul,
}


def solve_challenge(challenge: str) -> int:
    """The first sentence sets a count, each later one changes it, and the last only asks."""
    sentences = [re.findall(r"[a-z]+", part) for part in re.findall(r"\w[^.!?]*", challenge.lower())]
    try:
        first, *steps, _question = sentences
        count = _number_in(first)
        for words in steps:
            (apply,) = {_CUES[word] for word in words if word in _CUES}
            count = apply(count, _number_in(words))
    except ValueError:
        raise ClientError(f"Cannot solve the server's challenge: {challenge!r}") from None
    return count


def _number_in(words: list[str]) -> int:
    parts = [_NUMBERS[word] for word in words if word in _NUMBERS]
    match parts:
        case [number]:
            return number
        case [tens, units] if tens >= 20 and 0 < units < 10:
            return tens + units
    raise ValueError("a sentence holds exactly one number")
