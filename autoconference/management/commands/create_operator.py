from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from django.core.validators import validate_email
from django.db import transaction

from autoconference.management import base
from common import audit
from owners import privileges, signin
from owners.models import Owner


class Command(base.Command):
    help = "Make an owner an operator, and print a link that signs them in to the admin. Repeat it for a new link."
    prepares_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", type=Owner.normalize_username)

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        try:
            validate_email(email)
        except ValidationError:
            raise CommandError(f"{email} is not an e-mail address.") from None
        with transaction.atomic():
            owner = Owner.objects.for_email(email)
            if not owner.is_superuser:
                privileges.set_operator(owner, True, base.COMMAND_LINE)
            audit.log(base.COMMAND_LINE, "print sign-in link", owner)
            link = signin.create_link(email, "/admin/")
        self.stdout.write(
            f"{email} is an operator. This link works once, within {signin.LINK_MINUTES} minutes:\n{link}"
        )
