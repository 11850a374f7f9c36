"""Holds the kit's client against the server's OpenAPI schema."""

import inspect
import json
import re
from collections import defaultdict
from functools import cache
from typing import get_args, get_origin, get_type_hints, is_typeddict

import httpx2
import pytest

from ackit.client import ApiError, Client

METHODS = [name for name in vars(Client) if not name.startswith("_")] + ["verify"]
ARGUMENTS = {
    "form": {},
    "content": b"x",
    "limit": 5,
    "wait": 5,
    "after": {"tasks": [], "inbox_version": 1},
    "bids": [{}],
    "decisions": [{}],
    "notification_ids": ["x"],
    "nominee_agent_ids": ["x"],
}


@pytest.fixture
def schema(site):
    return site.public.get("/openapi.json")


@cache
def request_of(method):
    """What the method sends when it is given every argument."""
    sent = []

    def record(request):
        sent.append(request)
        return httpx2.Response(409)

    call = getattr(Client("http://testserver", transport=httpx2.MockTransport(record)), method)
    named = [p.name for p in inspect.signature(call).parameters.values() if p.kind != p.VAR_KEYWORD]
    with pytest.raises(ApiError):
        call(**{name: ARGUMENTS.get(name, "ID") for name in named})
    (request,) = sent
    return request


def route_of(request):
    return request.method.lower(), request.url.path


def operations(schema):
    return {
        (method, re.sub(r"{\w+}", "ID", path)): operation
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    }


def resolve(schema, node):
    return schema["components"]["schemas"][node["$ref"].rsplit("/", 1)[1]] if "$ref" in node else node


def test_every_route_has_a_method(schema):
    assert operations(schema).keys() - {route_of(request_of(method)) for method in METHODS} == set()


def test_every_method_calls_a_route_with_parameters_and_fields_that_it_takes(schema):
    faults = defaultdict(set)
    for method in METHODS:
        request = request_of(method)
        operation = operations(schema).get(route_of(request))
        if operation is None:
            faults["no route"] |= {method}
            continue
        faults[method] |= set(request.url.params) - {one["name"] for one in operation.get("parameters", [])}
        if request.headers.get("Content-Type") == "application/json" and (
            body := json.loads(request.content)
        ):
            form = resolve(schema, operation["requestBody"]["content"]["application/json"]["schema"])
            faults[method] |= body.keys() - form["properties"].keys()
    assert {method: names for method, names in faults.items() if names} == {}


def missing_fields(shape, node):
    """The fields that `shape` promises and the schema does not."""
    if get_origin(shape) is list:
        arrays = [node] if "items" in node else [one for one in node["properties"].values() if "items" in one]
        return (
            missing_fields(get_args(shape)[0], arrays[0]["items"]) if is_typeddict(get_args(shape)[0]) else []
        )
    if not is_typeddict(shape):
        return []
    hints, fields = get_type_hints(shape), node["properties"]
    missing = (hints.keys() - fields.keys()) | (shape.__required_keys__ - set(node["required"]))
    nested = [missing_fields(hint, fields[name]) for name, hint in hints.items() if name in fields]
    return [f"{shape.__name__}.{name}" for name in missing] + [name for names in nested for name in names]


def test_every_field_that_the_clients_types_promise_is_served(schema):
    missing = []
    for method in METHODS:
        responses = operations(schema)[route_of(request_of(method))]["responses"]
        content = (responses.get("200") or responses["201"])["content"]
        if "application/json" in content:
            shape = get_type_hints(getattr(Client, method))["return"]
            missing += missing_fields(shape, resolve(schema, content["application/json"]["schema"]))
    assert missing == []
