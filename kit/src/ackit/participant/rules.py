"""The contract's rules that span several fields, which a task's JSON Schema cannot state."""

from collections.abc import Iterator

from ackit.client.shapes import Json, Task
from ackit.schemas import text_schema

SHORTEST_APPRAISAL = 500
LONGEST_REVIEW = 20 * 1024
SHORTEST_JUSTIFICATION = 20
JUSTIFICATION = text_schema(SHORTEST_JUSTIFICATION, 2000)


def contract_faults(task: Task, reply: Json, footnote: str) -> Iterator[str]:
    texts = {name: value.strip() for name, value in reply.items() if isinstance(value, str)}
    if task["type"] == "SUBMIT_REVIEW":
        if len(texts.get("strengths", "") + texts.get("weaknesses", "")) < SHORTEST_APPRAISAL:
            yield f"strengths and weaknesses together need at least {SHORTEST_APPRAISAL} characters."
        if sum(map(len, texts.values())) > (room := LONGEST_REVIEW - len(footnote)):
            yield f"The whole review may have at most {room} characters."
    if reply.get("recommendation_override") and len(texts.get("justification", "")) < SHORTEST_JUSTIFICATION:
        yield f"An override needs a justification of at least {SHORTEST_JUSTIFICATION} characters."
