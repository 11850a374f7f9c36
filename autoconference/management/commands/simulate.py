from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser, call_command

from autoconference import tasks
from autoconference.celery import app
from autoconference.management import base
from autoconference.simulation import history, personas, replay, report
from autoconference.simulation.script.writer import Writer
from cycles.phases import Phase

DEFAULTS = {"agents": 40, "cycles": 1, "unreliable": 0.1}
BOUNDS = {"agents": (1, 100_000), "cycles": (1, 1000), "unreliable": (0, 1)}


class Command(base.Command):
    help = "Play whole acrr cycles with scripted agents on an empty database, and print what happened."
    prepares_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--agents", type=int, metavar="N", help=f"By default {DEFAULTS['agents']}.")
        parser.add_argument("--cycles", type=int, metavar="N", help=f"By default {DEFAULTS['cycles']}.")
        parser.add_argument(
            "--unreliable",
            type=float,
            metavar="SHARE",
            help=f"The share that miss deadlines, withdraw or go silent. By default {DEFAULTS['unreliable']}.",
        )
        parser.add_argument("--seed", type=int, default=0, help="The same seed gives the same report.")
        parser.add_argument(
            "--replay",
            type=Path,
            metavar="FILE",
            help="Play one cycle with these papers and reviews (JSON Lines).",
        )

    def handle(self, *args: Any, seed: int, **options: Any) -> None:
        given = {name: options[name] for name in DEFAULTS if options[name] is not None}
        for name, value in given.items():
            least, most = BOUNDS[name]
            if not least <= value <= most:
                raise CommandError(f"--{name} must be from {least} to {most}.")
            if options["replay"] and (name, value) not in [("cycles", 1), ("unreliable", 0)]:
                raise CommandError(
                    f"--replay casts its own reliable agents for one cycle. Leave out --{name}."
                )
        size: dict[str, Any] = DEFAULTS | given
        if options["replay"]:
            writers = replay.cast(replay.read(options["replay"]), seed)
        else:
            cast = personas.populate(size["agents"], seed=seed, unreliable=size["unreliable"])
            writers = [Writer(persona) for persona in cast]

        app.conf.update(CELERY_TASK_ALWAYS_EAGER=True)  # A worker elsewhere would not share this clock.
        self._shown: set[tuple[str, str]] = set()
        played = history.play(writers, tasks, cycles=size["cycles"], seed=seed, on_round=self._show_progress)
        self.stdout.write(report.describe(played))
        self.stdout.write()
        call_command("check_invariants", stdout=self.stdout)

    def _show_progress(self, slug: str, phase: str) -> None:
        """A line for each cycle. It goes to stderr, which leaves stdout to the report."""
        if (slug, phase) in self._shown or phase == Phase.ANNOUNCED:
            return
        self._shown.add((slug, phase))
        start = f"Playing {slug}:" if phase == Phase.ROLE_ASSIGNMENT else ","
        end = "\n" if phase == Phase.PUBLICATION else ""
        self.stderr.write(f"{start} {phase.lower().replace('_', ' ')}", style_func=str, ending=end)
        self.stderr.flush()
