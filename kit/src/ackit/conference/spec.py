"""Reads `conference.md`."""

import re
from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Any, Literal, NamedTuple, Self

from markdown_it import MarkdownIt
from pydantic import BaseModel, Field, model_validator

from ackit.errors import InputError
from ackit.research import fields
from ackit.research.config import Experiment
from ackit.research.scope import files_named
from ackit.textfile import read_text

_PROSE = ("goal", "success_criteria", "guard", "current_approach", "context_references", "keywords")
MACHINE_KEPT = ("shared_knowledge", "conference_log")
_SECTION_ALIASES = {"context_and_references": "context_references", "context": "context_references"}
_FIELD_ALIASES = {
    "researcher_count": "count",
    "researchers": "count",
    "verify": "evaluator",
    "evaluator_command": "evaluator",
    "holdout_command": "holdout",
    "critic_devil_s_advocate": "devils_advocate",
    "devil_s_advocate": "devils_advocate",
}
_FOCUS = re.compile(r"researcher_([a-z])(?:_.*)?")


class Section(NamedTuple):
    title: str
    heading_line: str
    body: str


class Spec(BaseModel):
    title: str = ""
    goal: str = Field(min_length=1)
    mode: Annotated[Literal["metric", "qualitative"], fields.Word] = "metric"
    success_criteria: str = ""
    metric: str = ""
    target: fields.OptionalTarget = None
    direction: fields.Direction | None = None
    evaluator: fields.OptionalCommand = None
    guard_command: fields.OptionalCommand = None
    holdout: fields.OptionalCommand = None
    scope: fields.Patterns = []
    link: fields.Patterns = []
    timeout: fields.Seconds = 600
    noise_runs: fields.Count = 1
    min_consensus_delta: fields.Margin = 0

    count: Annotated[fields.Count, Field(le=len(ascii_uppercase))]
    iterations_per_round: fields.Count = 5
    max_rounds: fields.Count = 4
    agent: fields.OptionalCommand = None
    reviewer: fields.OptionalCommand = None
    agent_timeout: fields.Seconds = 1800
    devils_advocate: Annotated[bool, fields.Word] = False
    strategy: Annotated[Literal["assigned", "free"], fields.Word] = "free"
    focus: dict[str, str] = {}

    max_total_iterations: fields.Limit = None
    time_budget: fields.TimeLimit = None
    token_budget: fields.Limit = None
    researcher_timeout: fields.TimeLimit = None

    allowed_changes: str = ""
    forbidden_changes: str = ""
    guard: str = ""
    constraints: str = ""
    current_approach: str = ""
    context_references: str = ""
    keywords: str = ""

    @model_validator(mode="after")
    def _check_agreement(self) -> Self:
        needed = ("metric", "direction") if self.mode == "metric" else ("success_criteria",)
        faults = [f"{fields.label(name)}: is missing" for name in needed if not getattr(self, name)]
        if self.target and self.direction and (fault := self.target.contradiction(self.direction)):
            faults.append(fault)
        if self.strategy == "assigned":
            unfocused = [name for name in self.researchers if name not in self.focus]
            faults += [
                f"Researcher {name} Focus: is missing, and the strategy is `assigned`" for name in unfocused
            ]
        if faults:
            raise ValueError("\n  - ".join(faults))
        return self

    @property
    def researchers(self) -> list[str]:
        return list(ascii_uppercase[: self.count])

    @property
    def most_iterations(self) -> int:
        planned = self.count * self.iterations_per_round * self.max_rounds
        return min(planned, self.max_total_iterations or planned)

    @property
    def seconds_per_turn(self) -> float | None:
        """How long one researcher may work in one round."""
        return self.researcher_timeout or (self.time_budget / self.count if self.time_budget else None)

    @property
    def lacks(self) -> list[str]:
        """The fields without which the file can be read, but not run."""
        needed = ("evaluator", "scope", "agent") if self.mode == "metric" else ("agent", "reviewer")
        return [name for name in needed if not getattr(self, name)]

    def is_met(self, metric: float | None) -> bool:
        return bool(
            self.target and metric is not None and self.target.is_met(metric, self.direction or "higher")
        )

    def experiment(self) -> Experiment:
        same = {"goal", "scope", "metric", "direction", "holdout", "target", "noise_runs", "timeout", "link"}
        renamed = {"verify": self.evaluator, "guard": self.guard_command}
        return Experiment.model_validate(self.model_dump(include=same) | renamed)


def read_spec(path: Path, flags: Mapping[str, Any]) -> tuple[Spec, list[str]]:
    """The conference, with `flags` winning over the file, and notes on what in the file has no effect."""
    values: dict[str, Any] = {"focus": {}}
    notes = []
    for heading, _, body in split_document(read_text(path)):
        name = section_name(heading)
        text = re.sub(r"^\s*(---+|\*\*\*+)\s*\Z", "", _without_comments(body), flags=re.MULTILINE).strip()
        if title := re.fullmatch(r"\W*conference\s?[:：–—-]\s*(.*)", heading, re.IGNORECASE):
            values["title"] = title[1]
        if name in MACHINE_KEPT:
            if name == "shared_knowledge" and text:
                notes.append(
                    "Shared Knowledge starts empty, since only claims validated in this run enter it."
                )
        elif focus := _FOCUS.fullmatch(name):
            key = f"researcher_{focus[1]}_focus"
            values[key] = values["focus"][focus[1].upper()] = text
        elif name in _PROSE:
            values[name] = _take_fields(text, values, {"guard_command"}, path)
        elif (
            name in Spec.model_fields and name not in ("constraints", "focus") and not fields.read_field(text)
        ):
            values[name] = re.sub(r"\A```.*\n|\n```\Z", "", text)
        else:
            rest = _take_fields(text, values, set(Spec.model_fields) - {"focus"}, path)
            if name == "constraints":
                values[name] = rest
            notes += _field_notes(text, name)
    given = {name: value for name, value in values.items() if value}
    if fields.field_name(str(given.get("mode"))).startswith("qualitative"):
        given.pop("target", None)
    spec = fields.validate(Spec, given | dict(flags), str(path))
    if spec.mode == "metric" and not spec.scope and (named := _allowed_files(spec, path.parent)):
        spec.scope = named
        notes.append("There is no Scope, so it is taken from Allowed changes.")
    return spec, notes


def _allowed_files(spec: Spec, folder: Path) -> list[str]:
    commands = filter(None, (spec.evaluator, spec.guard_command, spec.holdout))
    return files_named(spec.allowed_changes, folder, commands)


def section_name(title: str) -> str:
    name = fields.field_name(re.sub(r"^[\d.]+\s|\(.*\)", "", title))
    return _SECTION_ALIASES.get(name, name)


def split_document(text: str) -> list[Section]:
    """Each heading and the text under it. A third-level heading opens a section only for a researcher."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    lines = text.split("\n")
    tokens = MarkdownIt().disable(["inline", "lheading"]).parse(text)
    headings = [
        (token.map[0], title)
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.map and not token.level
        if (title := tokens[index + 1].content)
        if token.tag in ("h1", "h2") or _FOCUS.fullmatch(fields.field_name(title))
    ]
    starts = [(-1, ""), *headings]
    ends = [line for line, _ in headings] + [len(lines)]
    return [
        Section(title, lines[line] if line >= 0 else "", "\n".join(lines[line + 1 : end]))
        for (line, title), end in zip(starts, ends, strict=True)
    ]


def _without_comments(text: str) -> str:
    return re.sub(r"<!--.*?(?:-->|\Z)", "", text, flags=re.DOTALL)


def _take_fields(text: str, values: dict[str, Any], known: set[str], path: Path) -> str:
    """Moves the known fields of a section into `values`, and returns the rest of its text."""
    rest, open_field, depth = [], "", 0
    for line in text.split("\n"):
        name, value = fields.read_field(line) or ("", "")
        name, indent = _FIELD_ALIASES.get(name, name), len(line) - len(line.lstrip())
        if name in known:
            # The Pre-Flight Gate repeats the counts, and must not silently overrule them.
            earlier, later = (str(given).split()[:1] for given in (values.get(name, ""), value))
            if earlier and later and earlier != later and name != "max_total_iterations":
                raise InputError(
                    f"{path}: {fields.label(name)} is given as `{values[name]}` and as `{value}`."
                )
            values[name], open_field, depth = value or values.get(name, ""), name, indent
        elif open_field and line.strip() and indent > depth:
            values[open_field] = f"{values[open_field]}\n{line.strip().removeprefix('- ')}".strip()
        else:
            rest.append(line)
            open_field = ""
    return "\n".join(rest).strip()


def _field_notes(text: str, section: str) -> list[str]:
    notes = []
    for line in text.split("\n"):
        name, value = fields.read_field(line) or ("", "")
        name = _FIELD_ALIASES.get(name, name)
        if name in ("count", "iterations_per_round", "max_rounds") and len(re.findall(r"\d+", value)) > 1:
            notes.append(f"{fields.label(name)}: only the first number of `{value}` counts.")
        elif name and name not in Spec.model_fields and "**" in line and section != "pre_flight_gate":
            notes.append(f"{fields.label(name)} is not a setting, so the code does not enforce it.")
    return notes
