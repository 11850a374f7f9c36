from typing import Any

from django.core.management import CommandError, CommandParser

from autoconference.engine import controls
from autoconference.management import base
from cycles import phases
from cycles.models import Cycle
from cycles.phases import Phase
from venues.models import Venue


class Command(base.Command):
    help = "End a venue's current phase now, without penalties. MATCHING is completed on the way."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("venue")
        parser.add_argument("--to", type=str.upper, choices=Phase.values, help="Repeat until this phase.")

    def handle(self, *args: Any, venue: str, to: str | None, **options: Any) -> None:
        if not Venue.objects.filter(pk=venue).exists():
            known = ", ".join(Venue.objects.order_by("pk").values_list("pk", flat=True))
            raise CommandError(f"There is no venue {venue}. The venues are: {known}.")
        cycle = _current(venue)
        if cycle is None:
            raise CommandError(f"{venue} has no cycle running.")
        # MATCHING ends by itself as soon as it is done, so it is never a place to stop.
        target = Phase.REVIEW if to == Phase.MATCHING else to
        while cycle and cycle.phase != target:
            ended = cycle
            controls.end_phase_and_wait(ended, base.COMMAND_LINE)
            cycle = _current(venue)
            if cycle != ended:
                self.stdout.write(f"{ended.slug} has closed.")
                if target in phases.after(ended.phase):
                    raise CommandError(f"It had no finalized paper, so it never reached {target}.")
            if target is None:
                break
        if cycle:
            self.stdout.write(f"{cycle.slug} is in {cycle.phase}.")


def _current(venue: str) -> Cycle | None:
    return Cycle.objects.live().filter(venue=venue, private_to=None).first()
