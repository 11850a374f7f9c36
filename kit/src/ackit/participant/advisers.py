"""Optional deliberation before an answer is written. It costs several times the tokens."""

from collections.abc import Callable, Sequence

from ackit.consensus import consensus
from ackit.models import Model, render
from ackit.reason import Brief, reason

Adviser = Callable[[str], str]
"""Takes the task's whole prompt, and returns advice that the model then turns into the task's form."""


def choose_advisers(model: Model, panel: Sequence[Model], refinements: int) -> dict[str, Adviser]:
    """By task type: a panel's consensus for reviews, and judged rounds of refinement for rebuttals."""

    def findings(brief: str) -> str:
        # Not the usual report, which names the models.
        merged = consensus(render(__package__, "panel"), [model, *panel], material=brief)
        lines = [
            f"{group.lead.severity}, found by {len(group.members)} of {merged.answered}: "
            f"{group.lead.description}"
            for group in merged.groups
        ]
        return "\n".join([*lines, merged.ruling["recommendation"] if merged.ruling else ""])

    def refined(brief: str) -> str:
        return reason(Brief(render(__package__, "refine"), brief, iterations=refinements), model).answer

    advisers: dict[str, Adviser] = {}
    if panel:
        advisers["SUBMIT_REVIEW"] = findings
    if refinements:
        advisers["RESPOND_TO_REVIEWS"] = refined
    return advisers
