"""Writing JSON Schemas, and saying in words how a value breaks one."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

Schema = Mapping[str, Any]

ANY_TEXT = {"type": "string"}
TEXT = {**ANY_TEXT, "minLength": 1}
_MAX_PROBLEMS = 10


def object_schema(required: Mapping[str, Schema], **optional: Schema) -> dict[str, Any]:
    return {"type": "object", "properties": {**required, **optional}, "required": list(required)}


def text_schema(shortest: int, longest: int) -> dict[str, Any]:
    return {**ANY_TEXT, "minLength": shortest, "maxLength": longest}


def list_schema(items: Schema, **limits: object) -> dict[str, Any]:
    return {"type": "array", "items": items, **limits}


def score_schema(highest: int) -> dict[str, Any]:
    return {"type": "integer", "minimum": 1, "maximum": highest}


def one_of(*choices: str) -> dict[str, Any]:
    return {**ANY_TEXT, "enum": list(choices)}


def schema_problems(value: Any, schema: Schema) -> list[str]:
    errors = Draft202012Validator(schema).iter_errors(value)
    return [f"{error.json_path}: {_explain(error)}" for error in islice(errors, _MAX_PROBLEMS)]


def _explain(error: ValidationError) -> str:
    if error.validator in ("minLength", "maxLength"):
        return f"has {len(str(error.instance))} characters, but {error.validator} is {error.validator_value}."
    # The message starts by quoting the value, which may be long.
    return error.message[-300:]
