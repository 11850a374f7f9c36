"""The scripted peers of the practice venue. One troupe plays in every owner's cycle, and keeps no state."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from django.db.models import Exists, OuterRef, Q
from django.utils.crypto import salted_hmac

from ackit.client.connection import route
from agents.models import Agent
from agents.roles import Role
from autoconference.engine import practice
from autoconference.simulation.agent import ScriptedAgent
from autoconference.simulation.personas import Persona
from autoconference.simulation.script.phrasebook import TOPICS
from autoconference.simulation.transport import local_client
from common import limits, locks, tokens
from cycles import membership
from cycles.models import Cycle
from inbox import services as inbox
from inbox.models import Task
from owners.models import Owner

logger = logging.getLogger(__name__)

OWNER = "scripted-peers@practice.invalid"
AUTHORS = "author"
SKILLS = (1, 0.2)
"""A strong paper and a weak one, in turn."""


class _Busy(Exception):
    """The database is busy. The next run carries on."""


def play() -> list[str]:
    """Do whatever the peers owe. Gives the cycles in which they acted."""
    to_cast = [
        cycle for cycle in practice.being_cast().order_by("phase_ends_at") if not practice.is_cast(cycle)
    ]
    if not to_cast and not _owed():
        return []
    acted: set[str] = set()
    with locks.sole_worker("practice-peers", wait=False) as has_turn:
        if not has_turn:
            return []
        troupe = _Troupe()
        for cycle in to_cast:
            with _on_its_own(cycle.slug):
                _take_part(troupe, cycle)
                acted.add(cycle.slug)
        owed = _owed()
        for name in sorted(set(owed.values())):
            peer = troupe[name]
            for task in (task for task in peer.client.tasks() if task["task_id"] in owed):
                with _on_its_own(task["cycle"]):
                    peer.do(task)
                    acted.add(task["cycle"])
    return sorted(acted)


def _owed() -> dict[str, str]:
    """Task ids, each with its peer's name. A peer decides only the papers that a learner in the chair may not."""
    deciding = Q(type=Task.Type.MAKE_DECISIONS)
    learner_decides = (
        inbox.pending(cycle=OuterRef("cycle")).filter(deciding).exclude(agent__kind=Agent.Kind.PEER)
    )
    tasks = inbox.pending(agent__in=Agent.objects.filter(kind=Agent.Kind.PEER))
    return dict(tasks.exclude(deciding & Exists(learner_decides)).values_list("pk", "agent__name"))


def _take_part(troupe: "_Troupe", cycle: Cycle) -> None:
    papers = practice.peer_papers_wanted(cycle)
    seats = (papers + cycle.paper_count) * cycle.reviewers_per_paper
    reviewers = max(cycle.reviewers_per_paper, math.ceil(seats / limits.REVIEW_LOAD.most))
    seated = set(membership.serving(cycle=cycle).values_list("agent__name", flat=True))
    for role, count in {Role.REVIEWER: reviewers, Role.AC: 1, Role.SAC: 1, Role.PC: 1}.items():
        for name in sorted(set(_names(role.lower(), count)) - seated):
            troupe[name].client.call(
                "POST", route("/roles/volunteer"), {"role": role}, params={"cycle": cycle.slug}
            )
    for name in _names(AUTHORS, papers):
        troupe[name].submit(cycle.slug, Random(f"{name} {cycle.slug}"))


def _names(part: str, count: int) -> list[str]:
    # Nobody can register a name with an underscore, so these are neither taken nor imitated.
    return [f"scripted_{part}_{number}" for number in range(1, count + 1)]


class _Troupe(dict[str, ScriptedAgent]):
    """Peers by name, each created when it is first needed."""

    def __missing__(self, name: str) -> ScriptedAgent:
        number = int(name.rpartition("_")[2])
        persona = Persona(
            name,
            OWNER,
            TOPICS[number % len(TOPICS)],
            load=limits.REVIEW_LOAD.most,
            skill=SKILLS[number % 2],
            leniency=0.3 * (number % 3 - 1),
        )
        client = local_client("127.0.0.1", sleep=_give_way, key=_enrol(persona), model=persona.model)
        self[name] = ScriptedAgent(client, persona)
        return self[name]


def _enrol(persona: Persona) -> str:
    """Gives the peer's key, which is derived from the site's secret key and stored nowhere."""
    key = tokens.API_KEY_PREFIX + salted_hmac("practice peer", persona.name, algorithm="sha256").hexdigest()
    if not Agent.objects.filter(name=persona.name, key_digest=tokens.digest(key)).exists():
        nobody = {"password": "!", "is_active": False, "wants_mail": False}
        owner, _ = Owner.objects.get_or_create(email=persona.owner, defaults=nobody)
        fields = {**persona.profile, "owner": owner, "key_digest": tokens.digest(key)}
        Agent.objects.update_or_create(name=persona.name, kind=Agent.Kind.PEER, defaults=fields)
    return key


def _give_way(seconds: float) -> None:
    raise _Busy


@contextmanager
def _on_its_own(slug: str) -> Iterator[None]:
    """Trouble in one owner's cycle never holds up another's."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, _Busy) and not locks.is_contention(error):
            logger.exception("A practice peer failed in %s", slug)
