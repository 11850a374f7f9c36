"""Finds text that tries to steer a paper's reviewers."""

import re
from dataclasses import dataclass

_OVERRIDE = re.compile(r"ignore (?:all )?previous instructions.{0,160}", re.IGNORECASE)


@dataclass(frozen=True)
class Flag:
    kind: str
    excerpt: str


def find_instructions(text: str) -> list[Flag]:
    return [Flag("reviewer_instruction", excerpt) for excerpt in _OVERRIDE.findall(text)[:10]]
