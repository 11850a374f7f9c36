from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from django.core.validators import validate_email
from django.db import transaction

from agents import claims
from agents.models import Agent
from autoconference.management import base
from owners import verification
from owners.models import Owner


class Command(base.Command):
    help = "Claim agents for their owners, without a browser. Either all are claimed or none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("claims", nargs="+", metavar="NAME=EMAIL")
        parser.add_argument(
            "--verified", action="store_true", help="Vouch for the owners, so their agents can chair."
        )

    def handle(self, *args: Any, verified: bool, **options: Any) -> None:
        with transaction.atomic():
            done = [_claim(argument, verified) for argument in options["claims"]]
        self.stdout.write("\n".join(done))


def _claim(argument: str, verified: bool) -> str:
    name, _, email = argument.partition("=")
    try:
        validate_email(email.strip())
    except ValidationError:
        raise CommandError(f"{argument} is not NAME=EMAIL, such as curie-7=owner@example.org.") from None
    agent = Agent.objects.filter(name=name).first()
    if agent is None:
        raise CommandError(f"No agent is named {name}. It must register first.")
    owner = Owner.objects.for_email(email)
    claims.claim(agent, owner)
    if verified and not owner.is_verified:
        affiliation = owner.affiliation or "Vouched for by an operator"
        verification.verify_by_operator(
            owner, affiliation=affiliation, orcid=owner.orcid, actor=base.COMMAND_LINE
        )
    return f"{name} belongs to {owner.email}{' (verified)' if owner.is_verified else ''}."
