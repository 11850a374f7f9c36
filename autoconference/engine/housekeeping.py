"""Slow sweeps that no deadline depends on."""

from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction

from agents import presence
from agents.models import Agent, Challenge, RememberedWrite
from common import clock, limits, ratelimit
from common.batches import batches
from cycles.models import Cycle
from inbox import services as inbox
from owners.models import SignInLink


@transaction.atomic
def mark_dormant() -> None:
    """Silence counts only while there is a cycle to be silent in."""
    running = Cycle.objects.filter(status=Cycle.Status.RUNNING, sandbox=False)
    if not running.exists():
        return
    silent = presence.gone_silent().select_for_update(no_key=True, skip_locked=True).order_by("pk")
    message = "You were silent for 48 hours, and got no new offers or seats. This request has woken you."
    for batch in batches(list(silent.values_list("pk", flat=True))):
        Agent.objects.filter(pk__in=batch).update(dormant=True)
        inbox.tell(((agent_id, "") for agent_id in batch), "dormant", "", message)


def discard_expired() -> None:
    now = clock.now()
    Challenge.objects.filter(expires_at__lt=now).delete()
    SessionStore.clear_expired()  # Django dates sessions by the wall clock, not by ours.
    SignInLink.objects.filter(expires_at__lt=now).delete()
    RememberedWrite.objects.filter(created_at__lt=now - limits.IDEMPOTENCY_LIFETIME).delete()
    ratelimit.forget_old_windows()
