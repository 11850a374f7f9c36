"""Grouping findings. Severity and agreement are counted here, so a chair can change neither."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

SEVERITIES = ("critical", "important", "suggestion")
MATCHING_OVERLAP = Fraction(3, 5)

_STOP_WORDS = frozenset(
    {"a", "an", "and", "are", "as", "at", "be", "by", "can", "could", "for", "from", "has", "have", "in"}
    | {"is", "it", "its", "may", "of", "on", "or", "should", "that", "the", "this", "to", "was", "with"}
)


@dataclass(frozen=True)
class Finding:
    member: int
    severity: str
    description: str
    file: str | None = None
    line: int | None = None

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.description.casefold())) - _STOP_WORDS

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file or ""

    def overlap(self, other: "Finding") -> Fraction:
        return Fraction(len(self.words & other.words), max(len(self.words), len(other.words), 1))


@dataclass(frozen=True)
class Group:
    """Findings that are about one problem."""

    findings: tuple[Finding, ...]

    @property
    def lead(self) -> Finding:
        """The most severe finding, which speaks for the group."""
        return min(self.findings, key=lambda finding: SEVERITIES.index(finding.severity))

    @property
    def members(self) -> list[int]:
        return sorted({finding.member for finding in self.findings})

    def agreement(self, answered: int) -> str:
        count = len(self.members)
        if count == 1:
            return "one"
        if count == answered:
            return "all"
        return "majority" if count * 2 > answered else "minority"


def group_by_wording(findings: Iterable[Finding]) -> list[Group]:
    """Puts each finding with the other members' findings that it shares the most words with, if enough."""
    groups: list[list[Finding]] = []
    for finding in findings:
        matches = [
            group
            for group in groups
            if finding.overlap(group[0]) >= MATCHING_OVERLAP
            and all(other.member != finding.member for other in group)
            and _in_one_file([finding, *group])
        ]
        if matches:
            max(matches, key=lambda group: finding.overlap(group[0])).append(finding)
        else:
            groups.append([finding])
    return [Group(tuple(group)) for group in groups]


def merge_problems(groups: Sequence[Group], duplicates: Sequence[Sequence[int]]) -> Iterator[str]:
    """What is wrong with a chair's sets of duplicates, which number the groups from 1."""
    numbers = [number for same in duplicates for number in same]
    if len(numbers) != len(set(numbers)):
        yield "A finding's number appears more than once."
    if unknown := [number for number in numbers if number not in range(1, len(groups) + 1)]:
        yield f"There are no findings numbered {unknown}."
        return
    for same in duplicates:
        if not _in_one_file(_joined(groups, same).findings):
            yield f"Findings {same} are in different files, so they are not duplicates."


def merge(groups: Sequence[Group], duplicates: Sequence[Sequence[int]]) -> list[Group]:
    """Joins the duplicates and keeps the rest, ordered by agreement and then by severity."""
    joined = {number for same in duplicates for number in same}
    rest = [[number] for number in range(1, len(groups) + 1) if number not in joined]
    merged = [_joined(groups, same) for same in [*duplicates, *rest] if same]
    return sorted(merged, key=lambda group: (-len(group.members), SEVERITIES.index(group.lead.severity)))


def _joined(groups: Sequence[Group], numbers: Iterable[int]) -> Group:
    return Group(tuple(finding for number in numbers for finding in groups[int(number) - 1].findings))


def _in_one_file(findings: Iterable[Finding]) -> bool:
    # Models copy the `a/` and `b/` of a diff's headers, or leave them out.
    return len({re.sub(r"^[ab.]/", "", finding.file) for finding in findings if finding.file}) <= 1
