"""The stages of a consensus: independent opinions, an optional debate, and the chair's merge."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ackit.consensus.findings import SEVERITIES, Finding, Group, group_by_wording, merge, merge_problems
from ackit.errors import ExitCode
from ackit.journal import Journal, Payload, fingerprint
from ackit.models import BudgetExhausted, Model, ModelError, fence, render
from ackit.process import in_parallel
from ackit.schemas import TEXT, Schema, list_schema, object_schema, one_of

MAX_FINDINGS = 50

_FINDING = object_schema(
    {"description": TEXT, "severity": one_of(*SEVERITIES)},
    file={"type": ["string", "null"]},
    line={"type": ["integer", "null"]},
)
_OPINION = object_schema(
    {"answer": TEXT, "findings": list_schema(_FINDING, maxItems=MAX_FINDINGS), "thesis": TEXT}
)
_REVISED_OPINION = object_schema({"rebuttal": TEXT, **_OPINION["properties"]})
_RULING = object_schema(
    {
        "duplicates": list_schema(list_schema({"type": "integer"})),
        "agreements": list_schema(TEXT),
        "disagreements": list_schema(TEXT),
        "recommendation": TEXT,
        "confidence": one_of("high", "medium", "low"),
    }
)


class NoAnswer(ModelError):
    """Every model failed. Its exit code differs from that of a critical finding."""

    exit_code = ExitCode.UNREACHABLE


@dataclass(frozen=True)
class Failure:
    stage: str
    model: str
    error: str


@dataclass(frozen=True)
class Consensus:
    members: dict[int, str]
    """The models' names by number, with those that failed."""
    stages: list[dict[int, Payload]]
    """The members' opinions: first alone, then after each round of debate."""
    groups: list[Group]
    ruling: Payload | None
    """The chair's `agreements`, `disagreements`, `recommendation` and `confidence`; None if all failed."""
    failures: list[Failure]

    @property
    def answered(self) -> int:
        return len(self.stages[0])

    @property
    def has_critical(self) -> bool:
        return any(group.lead.severity == "critical" for group in self.groups)


def consensus(
    question: str,
    members: Sequence[Model],
    *,
    material: str = "",
    chair: Model | None = None,
    debate_rounds: int = 0,
    journal: Journal | None = None,
) -> Consensus:
    """Asks every member, and raises `NoAnswer` only if none answers.

    `question` is the owner's instruction. `material` is background, with others' text already fenced.
    If there is no `chair` or it fails, the first member that can do it takes the chair.
    """
    seats = dict(enumerate(members, start=1))
    council = _Council(f"{question}\n\n{material}".strip(), seats, journal or Journal(members[0].budget))
    stages = [council.first_opinions()]
    if not stages[0]:
        raise NoAnswer("No model answered." + "".join(f"\n  {failure.error}" for failure in council.failures))
    if len(stages[0]) > 1:
        for number in range(1, debate_rounds + 1):
            stages.append(council.debate(stages[-1], number))
    opinions = stages[-1]
    groups = group_by_wording(found for member in opinions for found in _findings(member, opinions[member]))
    chairs = ([chair] if chair else []) + [seats[member] for member in opinions]
    ruling = council.rule(chairs, opinions, groups)
    return Consensus(
        members={member: model.name for member, model in seats.items()},
        stages=stages,
        groups=merge(groups, ruling["duplicates"] if ruling else []),
        ruling=ruling and {name: value for name, value in ruling.items() if name != "duplicates"},
        failures=council.failures,
    )


def _findings(member: int, opinion: Payload) -> list[Finding]:
    return [
        Finding(member, found["severity"], found["description"], found.get("file"), found.get("line"))
        for found in opinion["findings"]
    ]


def _describe(finding: Finding) -> str:
    return f"[{finding.severity}] {finding.place} {finding.description}"


@dataclass(frozen=True)
class _Council:
    """Members know each other only by number, so that no name lends weight."""

    question: str
    seats: Mapping[int, Model]
    journal: Journal
    failures: list[Failure] = field(default_factory=list)

    def first_opinions(self) -> dict[int, Payload]:
        prompt = render("ackit.consensus", "member", question=self.question)
        return self._poll("opinion", dict.fromkeys(self.seats, prompt), _OPINION)

    def debate(self, opinions: dict[int, Payload], number: int) -> dict[int, Payload]:
        """A member that fails here keeps its earlier opinion."""

        def position(member: int) -> str:
            lines = [opinions[member]["thesis"], *map(_describe, _findings(member, opinions[member]))]
            return fence(f"position of member {member}", "\n".join(lines))

        prompts = {
            member: render(
                "ackit.consensus",
                "rebutter",
                question=self.question,
                answer=fence("your answer", opinions[member]["answer"]),
                own=position(member),
                others="\n\n".join(position(other) for other in opinions if other != member),
            )
            for member in opinions
        }
        return opinions | self._poll(f"debate round {number}", prompts, _REVISED_OPINION)

    def rule(
        self, chairs: Sequence[Model], opinions: dict[int, Payload], groups: list[Group]
    ) -> Payload | None:
        listed = "\n".join(
            f"{number}. {_describe(group.lead)}" for number, group in enumerate(groups, start=1)
        )
        prompt = render(
            "ackit.consensus",
            "chair",
            question=self.question,
            answers="\n\n".join(
                fence(f"answer of member {n}", said["answer"]) for n, said in opinions.items()
            ),
            findings=fence("findings", listed),
        )

        def check(ruling: Payload) -> list[str]:
            return list(merge_problems(groups, ruling["duplicates"]))

        for chair in chairs:
            ruling = self._ask("chair", chair, prompt, _RULING, check=check)
            if not isinstance(ruling, Failure):
                return ruling
            self.failures.append(ruling)
        return None

    def _poll(self, stage: str, prompts: dict[int, str], schema: Schema) -> dict[int, Payload]:
        def ask(member: int) -> Payload | Failure:
            return self._ask(stage, self.seats[member], prompts[member], schema, member=member)

        replies = dict(zip(prompts, in_parallel(ask, prompts), strict=True))
        self.failures.extend(reply for reply in replies.values() if isinstance(reply, Failure))
        return {member: reply for member, reply in replies.items() if not isinstance(reply, Failure)}

    def _ask(
        self,
        stage: str,
        model: Model,
        prompt: str,
        schema: Schema,
        *,
        member: int | None = None,
        check: Callable[[Payload], list[str]] = lambda _reply: [],
    ) -> Payload | Failure:
        def ask() -> Payload:
            reply = model.ask_json(prompt, schema, check=check)
            self.journal.progress(f"{stage.capitalize()}: {model.name} answered")
            return {"model": model.name, "reply": reply}

        # The prompt is part of the key: a member that answers only on a rerun changes what follows.
        key = {"stage": stage, "member": member, "prompt": fingerprint(prompt)}
        try:
            return self.journal.step("consensus.reply", ask, **key)["reply"]
        except (ModelError, BudgetExhausted) as error:
            self.journal.record("consensus.failure", model=model.name, error=str(error), **key)
            self.journal.progress(f"{stage.capitalize()}: {error}")
            return Failure(stage, model.name, str(error))
