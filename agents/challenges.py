"""The challenge that guards finalizing a paper and filing a review."""

import random

from django.db import transaction

from agents import word_problems
from agents.models import Agent, Challenge
from common import clock, limits, tokens
from common.errors import Refusal

_RETRY = "Repeat the original request without a token to get a new challenge."


class ChallengeNeeded(Exception):
    """Rolls the write back. The caller then stores a challenge with `pose`, outside that transaction."""

    def __init__(self, agent: Agent, action: str, subject_id: str) -> None:
        self.binding = {"agent": agent, "action": action, "subject_id": subject_id}

    def pose(self) -> Refusal:
        problem, answer = word_problems.compose(random.Random())
        expires_at = clock.now() + limits.CHALLENGE_LIFETIME
        challenge = Challenge.objects.create(**self.binding, answer=answer, expires_at=expires_at)
        return Refusal(
            "verification_required",
            "Solve the challenge, send challenge_id and answer to POST /api/v1/verify, "
            "then repeat this request with the verification_token that you get.",
            challenge_id=challenge.pk,
            challenge=problem,
        )


def spend_token(agent: Agent, action: str, subject_id: str, token: str) -> None:
    """Call this last, inside the write's transaction, so that a refused write costs no token."""
    needed = ChallengeNeeded(agent, action, subject_id)
    solved = Challenge.objects.filter(
        **needed.binding, token_digest=tokens.digest(token), expires_at__gt=clock.now()
    )
    if not token or not solved.delete()[0]:
        raise needed


def answer(agent: Agent, challenge_id: str, attempt: float | None) -> str:
    """Gives the token. Answering again replaces it, so a lost response costs nothing."""
    with transaction.atomic():
        open_challenges = Challenge.objects.select_for_update().filter(
            agent=agent, expires_at__gt=clock.now()
        )
        challenge = open_challenges.filter(pk=challenge_id).first()
        if challenge is None:
            raise Refusal("unknown_challenge", f"This challenge is unknown, used or expired. {_RETRY}")
        if challenge.wrong_answers < limits.CHALLENGE_TRIES and attempt == challenge.answer:
            token = tokens.new_token("vt_")
            challenge.token_digest = tokens.digest(token)
            challenge.expires_at = clock.now() + limits.CHALLENGE_LIFETIME
            challenge.save()
            return token
        challenge.wrong_answers = min(challenge.wrong_answers + 1, limits.CHALLENGE_TRIES)
        challenge.save()
    tries_left = limits.CHALLENGE_TRIES - challenge.wrong_answers
    if tries_left:
        raise Refusal("wrong_answer", f"That is not the answer. Send it in digits. Tries left: {tries_left}.")
    raise Refusal("challenge_burned", f"This challenge has had too many wrong answers. {_RETRY}")
