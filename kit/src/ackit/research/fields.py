"""Reads `Name: value` settings as people type them, and reports every fault by the field's name."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from ackit.errors import InputError
from ackit.formatting import listing
from ackit.quantities import NUMBER, parse_duration, parse_number
from ackit.research.scope import split_patterns

Settings = TypeVar("Settings", bound=BaseModel)

# "Goal: x", "- **Count:** 3", "**Count**: 3" and "max_rounds: 4".
_FIELD = re.compile(
    r"\s*(?:(?:[-*+•]|\d+[.)])\s+)?(?P<mark>\*\*|__|)(?P<name>[A-Za-z][\w /'’-]{0,40}?)"
    r"(?:\s?[:：](?P=mark)|(?P=mark)\s?[:：])\s*(?P<value>.*)"
)
_UNBOUNDED = re.compile(r"(unlimited|off|none|n/a|-|∞)(\s|$)", re.IGNORECASE)


def field_name(label: str) -> str:
    return re.sub(r"[\W_]+", "_", label.lower()).strip("_")


def read_field(line: str) -> tuple[str, str] | None:
    match = _FIELD.fullmatch(line)
    return (field_name(match["name"]), match["value"].strip()) if match else None


def is_placeholder(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"\{(?! )[^{}]*\}", value.strip()))


def _from_text(parse: Any) -> BeforeValidator:
    """Applies `parse` to what was typed, and lets a stored or given value through."""
    return BeforeValidator(lambda value: parse(value.strip()) if isinstance(value, str) else value)


def _number(text: str) -> float | None:
    text = text.lstrip("`*~")
    if _UNBOUNDED.match(text):
        return None
    return parse_number(text)


def _seconds(text: str) -> float | None:
    if _UNBOUNDED.match(text):
        return None
    return parse_duration(re.split(r"[(#;]|\s[-–—]", text)[0].strip("`*~ ."))


def _direction(text: str) -> str:
    if not (match := re.match(r"\W*(?:(higher|max)|lower|min)", text, re.IGNORECASE)):
        raise ValueError(f"`{text}` is neither higher (maximize) nor lower (minimize)")
    return "higher" if match[1] else "lower"


def _command(text: str) -> str | None:
    quoted = re.fullmatch(r"(`+)\s?(.+?)\s?\1(?:\s[^`]*)?", text)
    return quoted[2] if quoted else None if _UNBOUNDED.fullmatch(text) else text


class Target(BaseModel):
    operator: Literal["<", "<=", ">", ">=", ""]
    value: float

    def __str__(self) -> str:
        return f"{self.operator} {self.value:.12g}".strip()

    def is_met(self, metric: float, direction: str) -> bool:
        if metric == self.value:
            return self.operator not in ("<", ">")
        return (metric > self.value) == (direction == "higher")

    def contradiction(self, direction: str) -> str | None:
        if self.operator[:1] == ("<" if direction == "higher" else ">"):
            return f"Target: `{self}` contradicts the direction, {direction} is better"
        return None


def _target(text: str) -> dict[str, Any] | None:
    if _UNBOUNDED.fullmatch(text):
        return None
    text = text.replace("≤", "<=").replace("≥", ">=").replace("−", "-")
    if not (match := re.match(rf"[`*\"']*([<>]=?|)\s*({NUMBER})(?! \d|\s?[kKM]\b)", text)):
        raise ValueError(f"`{text}` is not a target such as `< 50` or `>= 0.95`")
    return {"operator": match[1], "value": float(match[2].replace(",", ""))}


Count = Annotated[int, _from_text(_number), Field(ge=1)]
Limit = Annotated[Annotated[int, Field(ge=1)] | None, _from_text(_number)]
Margin = Annotated[float, _from_text(_number), Field(ge=0, allow_inf_nan=False)]
Seconds = Annotated[float, _from_text(_seconds), Field(gt=0)]
TimeLimit = Annotated[Annotated[float, Field(gt=0)] | None, _from_text(_seconds)]
Direction = Annotated[Literal["higher", "lower"], _from_text(_direction)]
Command = Annotated[str, _from_text(_command), Field(min_length=1)]
OptionalCommand = Annotated[str | None, _from_text(_command)]
Patterns = Annotated[list[str], _from_text(split_patterns)]
OptionalTarget = Annotated[Target | None, _from_text(_target)]
Word = _from_text(lambda text: re.split(r"\W+", text.lower().strip("`*_"))[0])


def validate(kind: type[Settings], values: Mapping[str, Any], source: str) -> Settings:
    faults = {
        name: f"still holds the placeholder {value}"
        for name, value in values.items()
        if is_placeholder(value)
    }
    try:
        settings = kind.model_validate({name: value for name, value in values.items() if name not in faults})
    except ValidationError as error:
        for fault in error.errors():
            reason = {"missing": "is missing", "extra_forbidden": "is not a known setting"}.get(fault["type"])
            name = str(fault["loc"][0]) if fault["loc"] else ""
            faults.setdefault(name, reason or fault["msg"].removeprefix("Value error, "))
    if faults:
        lines = [f"{label(name)}: {reason}" if name else reason for name, reason in faults.items()]
        raise InputError(listing(f"{source} cannot be used:", lines))
    return settings


def label(name: str) -> str:
    return name.replace("_", " ").capitalize()
