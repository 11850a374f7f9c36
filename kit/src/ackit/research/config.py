"""What a research run is asked to do, from flags or from a file of `Name: value` lines."""

import re
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from ackit.errors import InputError
from ackit.research import fields
from ackit.research.scope import Scope
from ackit.textfile import read_text

_ALIASES = {
    "evaluator": "verify",
    "guard_command": "guard",
    "max_iterations": "iterations",
    "plateau_patience": "plateau",
    "noise": "noise_runs",
}
_NOISE_LEVELS = {"high": "5", "medium": "3", "low": "2", "none": "1"}
_STATED_DIRECTION = re.compile(r"\b(higher|lower)[ _]is[ _]better", re.IGNORECASE)


class Experiment(BaseModel):
    """What may change, and how a change is judged."""

    model_config = ConfigDict(extra="forbid")

    goal: str = Field(min_length=1)
    scope: fields.Patterns = Field(min_length=1)
    verify: fields.Command
    metric: str = "metric"
    direction: fields.Direction = "higher"
    guard: fields.OptionalCommand = None
    holdout: fields.OptionalCommand = None
    target: fields.OptionalTarget = None
    noise_runs: fields.Count = 5
    min_delta: fields.Margin = 0
    timeout: fields.Seconds = 600
    link: fields.Patterns = []

    @model_validator(mode="before")
    @classmethod
    def _take_direction_from_metric(cls, values: dict[str, Any]) -> dict[str, Any]:
        stated = _STATED_DIRECTION.search(str(values.get("metric")))
        return {"direction": stated[1]} | values if stated else values

    @field_validator("link")
    @classmethod
    def _normalize_links(cls, names: list[str]) -> list[str]:
        return [str(Path(name)) for name in names]

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if self.target and (fault := self.target.contradiction(self.direction)):
            raise ValueError(fault)
        return self

    @property
    def commands(self) -> list[str]:
        return [command for command in (self.verify, self.guard, self.holdout) if command]

    @property
    def editable(self) -> Scope:
        return Scope(self.scope, self.commands)

    @property
    def metric_name(self) -> str:
        return (
            re.sub(r"[\s,]*\(?\b(higher|lower)[ _]is[ _]better\)?", "", self.metric, flags=re.I) or "metric"
        )

    def gain(self, before: float, after: float) -> float:
        return after - before if self.direction == "higher" else before - after

    def is_met(self, metric: float) -> bool:
        return bool(self.target and self.target.is_met(metric, self.direction))


class ResearchConfig(Experiment):
    agent: fields.OptionalCommand = None
    agent_timeout: fields.Seconds = 1800
    iterations: fields.Limit = None
    plateau: fields.Limit = 15
    time_budget: fields.TimeLimit = None
    token_budget: fields.Limit = None

    @property
    def patience(self) -> int | None:
        """A run that is bounded uses its iterations, unless it was also given a plateau."""
        return None if self.iterations and "plateau" not in self.model_fields_set else self.plateau


def read_config(path: Path) -> dict[str, str]:
    """The file's settings, as typed. An indented line continues the one above it."""
    values: dict[str, str] = {}
    name = ""
    for number, line in enumerate(read_text(path).replace("\N{NO-BREAK SPACE}", " ").split("\n"), 1):
        if re.fullmatch(r"\s*(#.*|```.*|---|[/$]?autoresearch|)\s*", line):
            continue
        field = fields.read_field(line)
        key = _ALIASES.get(field[0], field[0]) if field else ""
        if name and line[0].isspace() and key not in ResearchConfig.model_fields:
            values[name] = f"{values[name]}\n{line.strip()}".strip()
        elif not field:
            raise InputError(
                f"{path}, line {number}: expected `Name: value`. Indent a line to continue a value."
            )
        elif key in values:
            raise InputError(f"{path}, line {number}: {fields.label(key)} is given twice.")
        else:
            name = key
            values[name] = _NOISE_LEVELS.get(field[1].lower(), field[1]) if field[0] == "noise" else field[1]
    return {name: value for name, value in values.items() if value}


def config_text(config: ResearchConfig) -> str:
    """A file that `read_config` reads back to the same settings."""
    lines = []
    for name, value in config:
        if name == "direction" or name in config.model_fields_set:
            if isinstance(value, list):
                value = ", ".join(
                    f"`{pattern}`" if re.search(r"[\s,;]", pattern) else pattern for pattern in value
                )
            text = "off" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
            lines.append(f"{fields.label(name)}: " + text.replace("\n", "\n  ") + "\n")
    return "".join(lines)
