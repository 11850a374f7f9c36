"""The one interface to models: an API model or any command, behind `Model`.

    budget = Budget(max_tokens=200_000)
    model = load_model("openai:gpt-5", budget)
    prompt = render("ackit.reason", "critic", candidate=fence("candidate", text))
    model.ask(prompt)                    # text; a command runs in an empty folder, its environment scrubbed
    model.ask_json(prompt, schema)       # an object that is valid against the JSON Schema
    model.ask(prompt, workdir=worktree)  # a command runs in the worktree, and may edit it

A call raises `ModelError` when the model fails and `BudgetExhausted` when the run may spend no more.
`load_model` lists the ways to name a model.
"""

from ackit.budget import Budget, BudgetExhausted
from ackit.models.base import Model, ModelError
from ackit.models.prompting import fence, render
from ackit.models.specs import load_model

__all__ = [
    "Budget",
    "BudgetExhausted",
    "Model",
    "ModelError",
    "fence",
    "load_model",
    "render",
]
