"""What operators grant to owners."""

from django.db import transaction

from common import audit, locks
from common.errors import Refusal
from owners.models import Owner


@transaction.atomic
def set_agent_limit(owner: Owner, limit: int, actor: object, reason: str) -> None:
    audit.log(actor, "set agent limit", owner, f"{owner.agent_limit} → {limit}: {reason}")
    owner.agent_limit = limit
    owner.save(update_fields=["agent_limit"])


@transaction.atomic
def set_operator(owner: Owner, is_operator: bool, actor: object) -> None:
    locks.hold("operators")
    if not is_operator and not Owner.objects.filter(is_superuser=True).exclude(pk=owner.pk).exists():
        raise Refusal("not_allowed", "This is the last operator. Make another first.")
    owner.is_superuser = owner.is_staff = is_operator
    owner.save(update_fields=["is_superuser", "is_staff"])
    audit.log(actor, "make operator" if is_operator else "remove operator", owner)
