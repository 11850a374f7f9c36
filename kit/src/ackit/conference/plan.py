"""What a conference will do and may spend, as shown before it starts."""

from collections.abc import Sequence

from ackit.conference.spec import Spec
from ackit.formatting import format_duration, listing
from ackit.research.fields import label

_REMEDIES = {
    "evaluator": "a command whose last line of output is the metric",
    "scope": "the files that researchers may change, as .gitignore patterns",
    "agent": "the researchers' model or command",
    "reviewer": "the model or command that scores their findings",
}


def describe_plan(spec: Spec, notes: Sequence[str]) -> str:
    target = f", target {spec.target}" if spec.target else ""
    reviews = spec.count * spec.max_rounds + 1 if spec.reviewer else 0
    limits = [
        f"at most {spec.most_iterations} iterations",
        f"{spec.most_iterations + reviews} model calls before retries",
        format_duration(spec.time_budget) if spec.time_budget else "no time limit",
        f"{spec.token_budget:,} tokens" if spec.token_budget else "no token limit",
        f"{format_duration(turn)} for each researcher in a round" if (turn := spec.seconds_per_turn) else "",
    ]
    advocate = f"; {spec.researchers[-1]} is devil's advocate" if spec.devils_advocate else ""
    rows = {
        "Conference": spec.title,
        "Goal": spec.goal,
        "Mode": spec.mode,
        "Success": f"{spec.metric}; {spec.direction} is better{target}"
        if spec.mode == "metric"
        else spec.success_criteria,
        "Researchers": f"{spec.count} ({spec.strategy}{advocate})",
        **{f"Focus of {name}": spec.focus.get(name) for name in spec.researchers},
        "Rounds": f"up to {spec.max_rounds}, of {spec.iterations_per_round} iterations for each researcher",
        "Budget": "; ".join(filter(None, limits)),
        "Scope": " ".join(spec.scope),
        "Link": " ".join(spec.link),
        **{
            label(name): getattr(spec, name)
            for name in ("evaluator", "guard_command", "holdout", "agent", "reviewer")
        },
    }
    lines = [f"{name + ':':15}" + text.replace("\n", "\n" + " " * 15) for name, text in rows.items() if text]
    if spec.guard and spec.mode == "metric" and not spec.guard_command:
        notes = [*notes, "Guard is prose, which models are told. Only a Guard command is enforced."]
    lines += [f"Note: {note}" for note in notes]
    return "\n".join([*lines, describe_lacks(spec)]).rstrip()


def describe_lacks(spec: Spec) -> str:
    lines = [
        f"{label(name)}: {_REMEDIES[name]}. Add `- **{label(name)}:** ...`, or pass --{name}."
        for name in spec.lacks
    ]
    return listing("To run, it still lacks:", lines) if lines else ""
