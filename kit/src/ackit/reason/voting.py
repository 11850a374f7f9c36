"""From what the judges said to a round's winner."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ackit.journal import Payload
from ackit.models import render
from ackit.reason.panel import Judge, Sitting
from ackit.schemas import ANY_TEXT, object_schema, one_of

COUNTED = "counted"
FOLLOWED_THE_LABEL = "followed the label"
INCONSISTENT = "inconsistent"
FAILED = "failed"


def ask_for_vote(task: str, judge: Judge, candidates: str, labels: Sequence[str]) -> dict[str, Any]:
    schema = object_schema({"reasoning": ANY_TEXT, "winner": one_of(*labels), "runner_up": one_of(*labels)})
    return judge.model.ask_json(
        render("ackit.reason", "judge", persona=judge.persona, task=task, candidates=candidates),
        schema,
        check=lambda vote: ["The runner-up is the winner."] if vote["winner"] == vote["runner_up"] else [],
    )


def ballot(sitting: Sitting) -> Payload:
    """A choice counts only if the judge made it in both viewings."""

    def chosen_twice(place: str) -> str | None:
        names = {viewing["label_map"][viewing["reply"][place]] for viewing in sitting.viewings}
        return names.pop() if len(names) == 1 else None

    winner = chosen_twice("winner")
    if sitting.failure:
        status = FAILED
    elif winner:
        status = COUNTED
    elif len({viewing["reply"]["winner"] for viewing in sitting.viewings}) == 1:
        status = FOLLOWED_THE_LABEL
    else:
        status = INCONSISTENT
    return {
        "judge": sitting.judge.number,
        "persona": sitting.judge.persona,
        "status": status,
        "winner": winner,
        "runner_up": chosen_twice("runner_up") if winner else None,
        "failure": sitting.failure,
        "viewings": [{"label_map": seen["label_map"], **seen["reply"]} for seen in sitting.viewings],
    }


def tally(ballots: Sequence[Payload], candidates: Sequence[str]) -> dict[str, int]:
    return {name: sum(cast["winner"] == name for cast in ballots) for name in candidates}


def elect(ballots: Sequence[Payload], candidates: Sequence[str]) -> str | None:
    """The plurality winner, or None if no ballot counts.

    A tie goes by runner-up votes, then to whichever comes first in `candidates`.
    """
    firsts = tally(ballots, candidates)
    seconds = Counter(cast["runner_up"] for cast in ballots)
    return max(candidates, key=lambda name: (firsts[name], seconds[name])) if any(firsts.values()) else None
