"""What every model does alike: the budget, the time limit, and structured replies."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ackit.budget import Budget
from ackit.errors import KitError
from ackit.models.prompting import fence, render
from ackit.models.replies import last_json_object
from ackit.schemas import Schema, schema_problems

REPAIRS = 2


class ModelError(KitError):
    """The model failed, ran out of time, or gave no usable reply."""

    code = "model_failed"


class Model(ABC):
    """Every call starts fresh, so one model can serve many roles and threads."""

    edits_files: bool
    """True for a command, which edits a `workdir` itself. An API model can only return edits."""

    tool_free: bool
    """True for an API model, and for a command that its owner has declared to have no tools."""

    def __init__(self, name: str, budget: Budget, timeout: float) -> None:
        self.name = name
        self.budget = budget
        self.timeout = timeout

    def ask(self, prompt: str, *, workdir: Path | None = None) -> str:
        """The model's reply, which is empty only if a command was given a `workdir` and printed nothing.

        With a `workdir`, a command runs there with the user's environment. An API model ignores it.
        """
        reply = self._call(prompt, None, workdir)
        if not reply and not (workdir and self.edits_files):
            raise ModelError(f"{self.name} gave an empty reply.")
        return reply

    def ask_json(
        self,
        prompt: str,
        schema: Schema,
        *,
        check: Callable[[dict[str, Any]], Iterable[str]] = lambda _reply: (),
        workdir: Path | None = None,
    ) -> dict[str, Any]:
        """An object that is valid against `schema`, and in which `check` finds no problem.

        Fields that the schema does not name are dropped. The schema is added to the prompt as its last line.
        A bad reply goes back to the model with its problems, at most `REPAIRS` times.
        """
        request = render("ackit.models", "json", schema=json.dumps(schema))
        correction = ""
        for _attempt in range(REPAIRS + 1):
            reply = self._call(f"{prompt.rstrip()}\n\n{correction}{request}", schema, workdir)
            if (found := last_json_object(reply)) is None:
                problems = ["The reply holds no complete JSON object."]
            else:
                value = {name: part for name, part in found.items() if name in schema["properties"]}
                if not (problems := schema_problems(value, schema) or list(check(value))):
                    return value
            correction = render(
                "ackit.models",
                "repair",
                reply=fence("rejected reply", reply),
                problems=fence("problems", "\n".join(problems)),
            )
        raise ModelError(f"{self.name} gave no valid reply in {REPAIRS + 1} tries. {problems[0]}")

    def _call(self, prompt: str, schema: Schema | None, workdir: Path | None) -> str:
        self.budget.check()
        try:
            reply = self._complete(prompt, schema, workdir, min(self.timeout, self.budget.seconds_left))
        except ModelError:
            if not self.budget.seconds_left:
                self.budget.check()
            raise
        return reply.strip()

    @abstractmethod
    def _complete(self, prompt: str, schema: Schema | None, workdir: Path | None, timeout: float) -> str:
        """Makes one call and charges its tokens to the budget."""


def estimate_tokens(*texts: str) -> int:
    """For models that report no usage: one token for every four characters."""
    return -(-sum(map(len, texts)) // 4)
