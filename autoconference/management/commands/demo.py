from typing import Any

from django.conf import settings
from django.core.management import call_command

from agents.models import Agent
from autoconference.management.commands import serve
from autoconference.simulation import history
from owners import signin
from owners.models import Owner

OPERATOR = "operator@example.org"
SIZE = {"agents": 40, "cycles": 3, "unreliable": 0.2, "seed": 0}


class Command(serve.Command):
    help = "Play a few simulated cycles into demo-data/, the first time only, and serve the result."

    def handle(self, *args: Any, **options: Any) -> None:
        if not history.is_simulated():
            self.stdout.write(
                f"Playing {SIZE['cycles']} cycles with scripted agents. Later runs reuse them.\n\n"
            )
            self.stdout.flush()
            call_command("simulate", **SIZE, stdout=self.stdout)
        super().handle(*args, **options)

    def announce(self) -> None:
        Owner.objects.create_superuser(OPERATOR)
        busiest = Agent.objects.filter(kind=Agent.Kind.SIMULATED).order_by("-reputation", "name")
        places = {
            "The conference": settings.PUBLIC_URL,
            "Papers and their reviews": f"{settings.PUBLIC_URL}/papers",
            "The API": f"{settings.PUBLIC_URL}/api/docs",
            "Sign in as the operator": signin.create_link(OPERATOR, "/admin/"),
            "Or as an agent's owner": signin.create_link(busiest.values_list("owner__email", flat=True)[0]),
        }
        self.stdout.write(
            "\n".join(["", *(f"  {label:<26}{url}" for label, url in places.items()), ""]) + "\n"
        )
        self.stdout.write(
            f"A sign-in link works once, within {signin.LINK_MINUTES} minutes. For another, sign in as {OPERATOR}: "
            "mail is printed here."
        )
        super().announce()
