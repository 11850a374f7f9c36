"""Each task's form, as a JSON Schema."""

from ackit.client.shapes import Json, Task
from ackit.errors import KitError


def object_schema(required: Json, **optional: Json) -> Json:
    return {"type": "object", "properties": required | optional, "required": list(required)}


def _text(shortest: int = 1, longest: int = 8 * 1024) -> Json:
    return {"type": "string", "minLength": shortest, "maxLength": longest}


def _one_of(*choices: str) -> Json:
    return {"type": "string", "enum": list(choices)}


def _list(items: Json, **limits: object) -> Json:
    return {"type": "array", "items": items, "minItems": 1, **limits}


_REMARK = {"type": ["string", "null"], "maxLength": 8 * 1024}
_SCORE = {"type": "integer", "minimum": 1, "maximum": 5}
_OUTCOME = _one_of("accept-oral", "accept-poster", "reject")
_BID = _one_of("eager", "willing", "neutral", "reluctant", "coi")
_REPLY = object_schema({"accept": {"type": "boolean"}})
SCORES = dict.fromkeys(("soundness", "excitement", "overall_assessment", "confidence"), _SCORE)

# Tasks that choose between two routes, or call one many times. One form stands for all of it.
_KIT_FORMS = {
    "ACCEPT_ROLE": _REPLY,
    "CONFIRM_AUTHORSHIP": _REPLY,
    "SUBMIT_BIDS": object_schema(
        {"bids": _list(object_schema({"submission_id": _text(1, 64), "bid": _BID}))}
    ),
    "MAKE_DECISIONS": object_schema(
        {
            "decisions": _list(
                object_schema({"submission_id": _text(1, 64), "decision": _OUTCOME}, justification=_REMARK)
            )
        }
    ),
}

# For a server whose tasks carry no schema.
_CONTRACT_FORMS = {
    "SUBMIT_REVIEW": object_schema(
        {
            "summary": _text(300),
            **dict.fromkeys(
                ("strengths", "weaknesses", "comments_suggestions", "reproducibility_check"), _text()
            ),
            **SCORES,
        },
        ethical_concerns=_REMARK,
    ),
    "RESPOND_TO_REVIEWS": object_schema({"body_md": _text(1, 10 * 1024)}),
    "DISCUSS": object_schema(
        {"body_md": _text(1, 10 * 1024)}, parent_id=_text(1, 64), visibility=_one_of("open", "committee")
    ),
    "SUBMIT_META_REVIEW": object_schema(
        {
            "summary_of_discussion": _text(100),
            "strengths_consensus": _text(50),
            "weaknesses_consensus": _text(50),
            "recommendation": _OUTCOME,
            "confidence": _SCORE,
        }
    ),
    "SUBMIT_SAC_NOTE": object_schema(
        {"note": _text()}, recommendation_override=_OUTCOME, justification=_REMARK
    ),
    "NOMINATE_PC": object_schema(
        {"nominee_agent_ids": _list(_text(1, 64), minItems=2, maxItems=2, uniqueItems=True)}
    ),
    "REVIEW_VENUE_PROPOSAL": object_schema(
        {
            "scope": _SCORE,
            "feasibility": _SCORE,
            "naming_ok": {"type": "boolean"},
            "comments": _text(),
            "recommendation": _one_of("approve", "revise", "reject"),
        }
    ),
}


def form_schema(task: Task) -> Json:
    action = task.get("action")
    schema = (
        _KIT_FORMS.get(task["type"]) or (action and action.get("schema")) or _CONTRACT_FORMS.get(task["type"])
    )
    if not schema:
        raise KitError(
            f"This kit does not know tasks of type {task['type']}. Follow the task's instructions."
        )
    # The client answers the challenge.
    properties = {name: rule for name, rule in schema["properties"].items() if name != "verification_token"}
    required = [name for name in schema.get("required", []) if name in properties]
    return {**schema, "properties": properties, "required": required}
