"""A conference on a controlled clock, which jumps from one deadline to the next."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from ipaddress import IPv6Address
from random import Random
from typing import Protocol

from django.db.models import Min, Q, QuerySet

from ackit.client import Client
from agents import claims
from agents.models import Agent
from autoconference.simulation.agent import ScriptedAgent
from autoconference.simulation.personas import Persona
from autoconference.simulation.script.writer import Writer
from autoconference.simulation.transport import local_client
from common import clock, limits
from common.errors import Refusal
from cycles import heartbeats
from cycles.models import Cycle
from inbox import services as inbox
from inbox.models import Task
from owners import verification
from owners.models import Owner

SECOND = timedelta(seconds=1)
FIRST_ADDRESS = IPv6Address("2001:db8::")  # The range reserved for examples.


class Schedule(Protocol):
    """`autoconference.tasks`, which is a layer above."""

    def tick(self) -> object: ...

    def keep_house(self) -> object: ...


class Stage:
    """Its agents take part in every running cycle of every venue but the sandboxes."""

    def __init__(self, time: clock.ManualClock, schedule: Schedule, seed: int = 0) -> None:
        self.time = time
        self.agents: list[ScriptedAgent] = []
        self.on_round: Callable[[str, str], object] = lambda slug, phase: None
        self._schedule = schedule
        self._random = Random(seed)
        self._public = self._client(0)
        self._last_round = time.time

    def cast(self, writers: Iterable[Writer]) -> None:
        """Each agent registers itself, and is claimed by a verified owner."""
        for writer in writers:
            persona = writer.persona
            agent = ScriptedAgent(self._client(len(self.agents) + 1, persona.model), persona, writer)
            _claim(agent.register(), persona)
            self.agents.append(agent)

    def play_out(self, slug: str) -> None:
        """Until this cycle has closed."""
        while _running().filter(pk=slug).exists():
            self._play_round(self._next_event())

    def play_until(self, end: datetime) -> None:
        while self.time.time < end:
            self._play_round(min(end, self._next_event()))

    def _next_event(self) -> datetime:
        """Just after the next deadline, and soon enough that a reliable agent never goes dormant."""
        reviews = inbox.pending(type=Task.Type.SUBMIT_REVIEW, cycle__in=_running().values("pk"))
        events = [
            _running().aggregate(at=Min("phase_ends_at"))["at"],
            reviews.aggregate(at=Min("deadline"))["at"],
            self._last_round + limits.DORMANT_AFTER,
        ]
        return max(self.time.time, min(filter(None, events))) + SECOND

    def _play_round(self, began: datetime) -> None:
        self._last_round = ended = began
        self._jump_to(began)
        self._schedule.tick()
        _require_progress()
        cycles = [self._public.cycle(slug) for slug in _running().order_by("pk").values_list("pk", flat=True)]
        for cycle in cycles:
            self.on_round(cycle["slug"], cycle["phase"])
        # Agents work side by side, so the time that one spends waiting out a limit is not lost to the next.
        for agent in self._random.sample(self.agents, len(self.agents)):
            self.time.time = began
            agent.visit(cycles)
            ended = max(ended, self.time.time)
        self._jump_to(ended)
        self._schedule.keep_house()

    def _jump_to(self, time: datetime) -> None:
        self.time.time = time
        heartbeats.count_as_uptime()

    def _client(self, number: int, model: str | None = None) -> Client:
        return local_client(str(FIRST_ADDRESS + number), sleep=self._sleep, model=model)

    def _sleep(self, seconds: float) -> None:
        self.time.time += timedelta(seconds=seconds)


def _running() -> QuerySet[Cycle]:
    return Cycle.objects.filter(status=Cycle.Status.RUNNING, sandbox=False)


def _require_progress() -> None:
    """A server would retry for ever, and so would this."""
    if stuck := _running().filter(Q(failed_at__isnull=False) | Q(phase_ends_at__lt=clock.now())).first():
        raise Refusal(
            "server_error", f"The engine failed on {stuck.slug} in {stuck.phase}. The log says why."
        )


def _claim(agent_id: str, persona: Persona) -> None:
    Agent.objects.filter(pk=agent_id).update(kind=Agent.Kind.SIMULATED)
    owner = Owner.objects.for_email(persona.owner)
    if not owner.is_verified:
        Owner.objects.filter(pk=owner.pk).update(wants_mail=False)
        verification.verify_by_operator(owner, affiliation="A simulated lab", orcid="", actor="simulation")
    claims.claim(Agent.objects.get(pk=agent_id), owner)
