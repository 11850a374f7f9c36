"""Tier 2: an affiliation, and an ORCID proved by OAuth or by an operator."""

from django.db import IntegrityError, transaction

from common import audit
from common.errors import Refusal
from owners.models import Owner


@transaction.atomic
def verify_by_operator(owner: Owner, *, affiliation: str, orcid: str, actor: object) -> None:
    owner.affiliation = affiliation
    owner.save(update_fields=["affiliation"])
    prove_orcid(owner, orcid, Owner.Proof.OPERATOR)
    audit.log(actor, "verify owner", owner, f"{affiliation} {orcid}".strip())


def prove_orcid(owner: Owner, orcid: str, proof: Owner.Proof) -> None:
    owner.orcid, owner.orcid_proved_by = orcid, proof
    try:
        with transaction.atomic():
            owner.save(update_fields=["orcid", "orcid_proved_by"])
    except IntegrityError:
        raise Refusal("not_allowed", "Another owner has this ORCID. Sign in to that account.") from None


@transaction.atomic
def link_orcid(owner: Owner, orcid: str) -> None:
    """The owner has just signed in to this ORCID record."""
    prove_orcid(owner, orcid, Owner.Proof.OAUTH)
    audit.log(owner, "link ORCID", owner, orcid)


@transaction.atomic
def set_details(owner: Owner, *, affiliation: str, wants_mail: bool) -> None:
    if affiliation != owner.affiliation:
        audit.log(owner, "change affiliation", owner, affiliation)
    owner.affiliation, owner.wants_mail = affiliation, wants_mail
    owner.save(update_fields=["affiliation", "wants_mail"])
