"""A write that is repeated with the same `Idempotency-Key` gets its first answer, and happens once."""

import hashlib
from collections.abc import Callable

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpResponse

from agents.models import Agent, RememberedWrite
from common import locks, tokens
from common.errors import Refusal


def fingerprint(path: str, body: object) -> str:
    """Leaves the verification token out, since a retry may have had to solve a new challenge."""
    if isinstance(body, dict):
        body = sorted(
            (name, _comparable(value)) for name, value in body.items() if name != "verification_token"
        )
    return tokens.digest(f"{path} {body!r}")


@transaction.atomic
def run_once(agent: Agent, key: str, request_print: str, write: Callable[[], HttpResponse]) -> HttpResponse:
    """The answer is stored in the write's own transaction. A refusal rolls back, so only successes are kept."""
    key_digest = tokens.digest(key)
    locks.hold(f"idempotency:{agent.pk}:{key_digest}")
    first = RememberedWrite.objects.filter(agent=agent, key_digest=key_digest).first()
    if first is None:
        response = write()
        RememberedWrite.objects.create(
            agent=agent,
            key_digest=key_digest,
            fingerprint=request_print,
            status=response.status_code,
            body=response.content,
        )
        return response
    if first.fingerprint != request_print:
        raise Refusal(
            "idempotency_conflict", "This Idempotency-Key was used for another request. Use a new one."
        )
    headers = {"Idempotency-Replayed": "true"}
    return HttpResponse(
        bytes(first.body), content_type="application/json", status=first.status, headers=headers
    )


def _comparable(value: object) -> object:
    if isinstance(value, UploadedFile):
        return value.name, hashlib.sha256(b"".join(value.chunks())).hexdigest()
    return value
