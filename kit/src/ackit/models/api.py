"""A model behind an API, through pydantic-ai. It is offered no tools."""

import asyncio
import time
from pathlib import Path
from typing import Any

from pydantic_ai import ModelRequest, ModelResponse, models
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import AgentRunError, UserError
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.providers.openai import OpenAIProvider

from ackit.budget import Budget
from ackit.errors import InputError
from ackit.models.base import Model, ModelError, estimate_tokens
from ackit.process import POLL_SECONDS, raise_if_interrupted
from ackit.schemas import Schema


class ApiModel(Model):
    """`model` is `provider:name`, or with `base_url` the name at an OpenAI-compatible server."""

    edits_files = False
    tool_free = True

    def __init__(
        self,
        name: str,
        budget: Budget,
        timeout: float,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
    ) -> None:
        super().__init__(name, budget, timeout)
        self._model = model
        self._base_url = base_url
        self._api_key = api_key
        try:
            self._connect()
        except (UserError, ImportError) as error:
            raise InputError(f"Cannot use the model {name}: {error}") from error

    def _connect(self) -> models.Model:
        if not self._base_url:
            return models.infer_model(self._model)
        # Given no key, the client would send OPENAI_API_KEY to this other server.
        provider = OpenAIProvider(base_url=self._base_url, api_key=self._api_key or "none")
        return OpenAIChatModel(self._model, provider=provider)

    def _complete(self, prompt: str, schema: Schema | None, workdir: Path | None, timeout: float) -> str:
        try:
            response = asyncio.run(self._request_within(timeout, prompt, schema))
        except (AgentRunError, UserError) as error:
            raise ModelError(f"{self.name} failed: {str(error)[:500]}") from error
        reply = response.text or ""
        self.budget.charge(response.usage.total_tokens or estimate_tokens(prompt, reply))
        if response.finish_reason == "length":
            raise ModelError(f"{self.name} reached its length limit before it finished its reply.")
        return reply

    async def _request_within(self, timeout: float, prompt: str, schema: Schema | None) -> ModelResponse:
        deadline = time.monotonic() + timeout
        # `asyncio.run` cancels the request if this is left early.
        request = asyncio.create_task(self._request(prompt, schema))
        while not request.done():
            raise_if_interrupted()
            if time.monotonic() >= deadline:
                self.budget.charge(estimate_tokens(prompt))
                raise ModelError(f"{self.name} timed out after {timeout:.0f} s")
            await asyncio.wait([request], timeout=POLL_SECONDS)
        return request.result()

    async def _request(self, prompt: str, schema: Schema | None) -> ModelResponse:
        # A client belongs to one event loop, and each call has its own.
        async with self._connect() as model:
            parameters = models.ModelRequestParameters()
            if schema and model.profile.get("supports_json_schema_output"):
                reply = OutputObjectDefinition(_without_longest_lengths(schema), name="reply")
                parameters = models.ModelRequestParameters(output_mode="native", output_object=reply)
            messages = [ModelRequest.user_text_prompt(prompt)]
            return await model_request(model, messages, model_request_parameters=parameters)


def _without_longest_lengths(rule: Any) -> Any:
    """llama.cpp cannot compile a maxLength in the thousands, and then ignores the whole schema.

    The limits still stand in the prompt, and the reply is checked against them.
    """
    if isinstance(rule, list):
        return list(map(_without_longest_lengths, rule))
    if isinstance(rule, dict):
        return {name: _without_longest_lengths(part) for name, part in rule.items() if name != "maxLength"}
    return rule
