"""Finds numbers in prose that the log does not hold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

# Addresses, list markers, citations and cross-references hold numbers that claim nothing.
_NO_CLAIM = re.compile(
    r"\]\([^)\n]*\)|https?://\S+|^\s*(?:#+\s*)?\d+(?:\.\d+)*[.)]\s|^#+\s*\d+(?:\.\d+)*\s"
    r"|(?<!\w)\[\d{1,2}(?:, ?\d{1,2})*\]"
    r"|\b(?:Table|Figure|Fig\.|Section|Equation|Appendix)\s\d+(?:\.\d+)?"
    r"|(?:\(|, |\bin )(?:19|20)\d\d(?=[).,;](?!\d))",
    re.MULTILINE,
)
_NUMBER = re.compile(
    r"(?<![\w.])((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)(?:e([-+]?\d+))?"
    r"(?:\s?(\\?%|percent|per cent)|\s?(×|x\b|-?fold|times (?:\w+er|as|more|less)\b))?"
)


@dataclass
class Facts:
    """What a paper may state, by kind, so that 3 rounds cannot vouch for "3 times faster"."""

    values: set[float] = field(default_factory=set)
    percentages: set[float] = field(default_factory=set)
    factors: set[float] = field(default_factory=set)
    settings: set[float] = field(default_factory=set)

    def add_change(self, before: float, after: float) -> None:
        self.values |= {abs(before), abs(after), abs(after - before)}
        if before and after:
            self.percentages.add(abs(100 * (after - before) / before))
            self.factors |= {abs(after / before), abs(before / after)}

    def add_settings(self, text: str) -> None:
        """Sizes and parameters, which may be quoted exactly, but never as a percentage or a factor."""
        self.settings |= {_value(match) for match in _NUMBER.finditer(text) if not (match[3] or match[4])}

    def unsupported(self, text: str) -> list[str]:
        """Each number in `text` that is no fact rounded to the digits given, with the words around it."""
        text = _NO_CLAIM.sub(lambda match: " " * len(match[0]), text)
        return [
            f"{match[0]} in “{' '.join(text[max(0, match.start() - 40) : match.end() + 40].split())}”"
            for match in _NUMBER.finditer(text)
            if not self._holds(match)
        ]

    def _holds(self, match: re.Match[str]) -> bool:
        if match[3] or match[4]:
            return _is_rounding(match, self.percentages if match[3] else self.factors)
        return _value(match) in self.settings or _is_rounding(match, self.values)


def _value(match: re.Match[str]) -> float:
    return float(f"{match[1].replace(',', '')}e{match[2] or 0}")


def _is_rounding(match: re.Match[str], facts: Iterable[float]) -> bool:
    value = _value(match)
    half_unit = float(f"0.5e{int(match[2] or 0) - len(match[1].partition('.')[2])}")
    # 1.5 may not pass as "2", although it rounds to it.
    return any(abs(value - fact) <= min(half_unit * 1.000001, fact / 10) for fact in facts)
