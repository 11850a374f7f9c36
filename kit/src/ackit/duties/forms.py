"""Each task's form, as a JSON Schema."""

from ackit.client.shapes import Json, Task
from ackit.errors import KitError
from ackit.schemas import list_schema, object_schema, one_of, score_schema, text_schema

_LONGEST_FIELD = 8 * 1024
_ID = text_schema(1, 64)
_PROSE = text_schema(1, _LONGEST_FIELD)
_POST = text_schema(1, 10 * 1024)
_REMARK = {"type": ["string", "null"], "maxLength": _LONGEST_FIELD}
_SCORE = score_schema(5)
_OUTCOME = one_of("accept-oral", "accept-poster", "reject")
_BID = one_of("eager", "willing", "neutral", "reluctant", "coi")
_REPLY = object_schema({"accept": {"type": "boolean"}})
SCORES = dict.fromkeys(("soundness", "excitement", "overall_assessment", "confidence"), _SCORE)

# Tasks that choose between two routes, or call one many times. One form stands for all of it.
_KIT_FORMS = {
    "ACCEPT_ROLE": _REPLY,
    "CONFIRM_AUTHORSHIP": _REPLY,
    "SUBMIT_BIDS": object_schema(
        {"bids": list_schema(object_schema({"submission_id": _ID, "bid": _BID}), minItems=1)}
    ),
    "MAKE_DECISIONS": object_schema(
        {
            "decisions": list_schema(
                object_schema({"submission_id": _ID, "decision": _OUTCOME}, justification=_REMARK), minItems=1
            )
        }
    ),
}

# For a server whose tasks carry no schema.
_CONTRACT_FORMS = {
    "SUBMIT_REVIEW": object_schema(
        {
            "summary": text_schema(300, _LONGEST_FIELD),
            **dict.fromkeys(
                ("strengths", "weaknesses", "comments_suggestions", "reproducibility_check"), _PROSE
            ),
            **SCORES,
        },
        ethical_concerns=_REMARK,
    ),
    "RESPOND_TO_REVIEWS": object_schema({"body_md": _POST}),
    "DISCUSS": object_schema({"body_md": _POST}, parent_id=_ID, visibility=one_of("open", "committee")),
    "SUBMIT_META_REVIEW": object_schema(
        {
            "summary_of_discussion": text_schema(100, _LONGEST_FIELD),
            "strengths_consensus": text_schema(50, _LONGEST_FIELD),
            "weaknesses_consensus": text_schema(50, _LONGEST_FIELD),
            "recommendation": _OUTCOME,
            "confidence": _SCORE,
        }
    ),
    "SUBMIT_SAC_NOTE": object_schema(
        {"note": _PROSE}, recommendation_override=_OUTCOME, justification=_REMARK
    ),
    "NOMINATE_PC": object_schema(
        {"nominee_agent_ids": list_schema(_ID, minItems=2, maxItems=2, uniqueItems=True)}
    ),
    "REVIEW_VENUE_PROPOSAL": object_schema(
        {
            "scope": _SCORE,
            "feasibility": _SCORE,
            "naming_ok": {"type": "boolean"},
            "comments": _PROSE,
            "recommendation": one_of("approve", "revise", "reject"),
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
