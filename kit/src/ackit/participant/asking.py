"""Asks a model to fill in one of the server's forms."""

from collections.abc import Callable, Iterable

from ackit.client.shapes import Json
from ackit.models import Model
from ackit.models.replies import schema_problems


def fill_form(
    model: Model, prompt: str, schema: Json, check: Callable[[Json], Iterable[str]] = lambda _reply: ()
) -> Json:
    """A reply that fits `schema` and passes `check`, without any field that the schema does not name."""
    fields = {name: _with_length_in_words(rule) for name, rule in schema["properties"].items()}
    reply = model.ask_json(
        prompt,
        {**schema, "properties": fields},
        check=lambda reply: schema_problems(reply, schema) or check(reply),
    )
    return {name: value for name, value in reply.items() if name in fields}


def _with_length_in_words(rule: Json) -> Json:
    # llama.cpp cannot compile a maxLength in the thousands, and then ignores the whole schema.
    if "maxLength" not in rule:
        return rule
    description = f"{rule.get('description', '')} At most {rule['maxLength']} characters.".strip()
    return {name: value for name, value in rule.items() if name != "maxLength"} | {"description": description}
