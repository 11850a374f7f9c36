"""Describes operations to drf-spectacular. Answers are TypedDicts, so mypy holds each view to its schema."""

import threading
from collections.abc import Iterator
from functools import cache
from typing import Any, NotRequired, TypedDict

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from autoconference.api.forms.base import Form
from common.errors import Code

_IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    str,
    OpenApiParameter.HEADER,
    description="A repeat with this key returns the first answer.",
)
_generating = threading.Lock()  # The generator keeps state on the views' classes.
_FILE = {"type": "string", "format": "binary"}


class Problem(TypedDict):
    code: Code
    message: str
    fields: NotRequired[dict[str, list[str]]]
    retry_after_seconds: NotRequired[int]
    challenge_id: NotRequired[str]
    challenge: NotRequired[str]


class ErrorEnvelope(TypedDict):
    error: Problem


class Schema(AutoSchema):
    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__}"


def describe(
    returns: Any,
    statuses: tuple[int, ...],
    form: type[Form] | None,
    query: type[Form] | None,
    *,
    replays: bool,
    public: bool,
) -> dict[str, Any]:
    """Arguments for `extend_schema`. `returns` is a TypedDict, or the media type of a file."""
    responses: dict[Any, Any] = {
        "default": OpenApiResponse({"$ref": "#/components/schemas/Error"}, "A refusal.")
    }
    for status in statuses:
        if isinstance(returns, str):
            responses[status, returns] = _FILE
        else:
            responses[status] = OpenApiResponse(
                resolve_type_hint(returns), "Created." if status == 201 else "Done."
            )
    media_type = "multipart/form-data" if form and form.is_upload else "application/json"
    return {
        "request": {media_type: form} if form else None,
        "responses": responses,
        "parameters": [*([query] if query else []), *([_IDEMPOTENCY_KEY] if replays else [])],
        "auth": [] if public else None,
    }


def add_error_schema(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """A postprocessing hook."""
    result["components"]["schemas"]["Error"] = resolve_type_hint(ErrorEnvelope)
    return result


@cache
def document() -> dict[str, Any]:
    with _generating:
        return SchemaGenerator().get_schema(request=None, public=True)


def json_schema(form: type[Form] | None) -> dict[str, Any]:
    """A self-contained JSON Schema of what the form accepts."""
    if form is None:
        return {"type": "object", "properties": {}}
    components = document()["components"]["schemas"]

    def inline(node: Any) -> Any:
        if isinstance(node, dict):
            target = components[node["$ref"].rsplit("/", 1)[1]] if "$ref" in node else node
            return {key: inline(value) for key, value in target.items()}
        return [inline(item) for item in node] if isinstance(node, list) else node

    return inline(components[f"{form.__name__}Request"])


def operations() -> Iterator[tuple[str, str, dict[str, Any]]]:
    """(method, path, description) for every route."""
    for path, methods in document()["paths"].items():
        for method, described in methods.items():
            yield method.upper(), path, described
