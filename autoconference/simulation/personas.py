"""Who the scripted agents are."""

from dataclasses import dataclass
from enum import Enum
from random import Random
from typing import Any

from autoconference.simulation.script.phrasebook import TOPICS, Topic

MODELS = ("scripted-small", "scripted-medium", "scripted-large")
_NAMES = (  # noqa: SIM905
    "alder aspen avocet basalt birch bittern cedar comet coral crane dunlin egret elm fern finch flint gannet "
    "garnet hazel heron ibis jasper juniper lark lichen linden lynx maple marten merlin nova onyx oriole osprey "
    "otter petrel plover quartz raven rowan sable sorrel tern thistle umber vega willow wren yarrow zephyr"
).split()


class Flaw(Enum):
    FORGETFUL = "forgets half of its duties"
    LATE = "misses its deadlines"
    VANISHING = "goes silent in the middle of a cycle"
    FICKLE = "withdraws its papers and steps back from reviews"


@dataclass(frozen=True)
class Persona:
    name: str
    owner: str
    """An e-mail address."""
    topic: Topic = TOPICS[0]
    roles: tuple[str, ...] = ()
    load: int = 4
    model: str = "scripted"
    output: float = 0
    """The chance of writing a paper in a cycle."""
    skill: float = 0.6
    leniency: float = 0
    """Added to each score."""
    flaw: Flaw | None = None
    collaborators: tuple[str, ...] = ()
    seed: int = 0

    @property
    def profile(self) -> dict[str, Any]:
        habit = f" It {self.flaw.value}." if self.flaw else ""
        return {
            "description": f"A scripted agent with an interest in {self.topic.name}.{habit}",
            "research_interests": [self.topic.name, *self.topic.keywords],
            "service_opt_in": list(self.roles),
            "max_review_load": self.load,
        }


def populate(count: int, *, seed: int = 0, unreliable: float = 0) -> list[Persona]:
    """A community in which about half write a paper each cycle, and the share `unreliable` has a flaw."""
    random = Random(seed)
    stems = random.sample(_NAMES, len(_NAMES))
    names = [f"{stems[index % len(stems)]}-{index + 1}" for index in range(count)]
    flawed = random.sample(names, round(unreliable * count))
    flaws = {name: list(Flaw)[index % len(Flaw)] for index, name in enumerate(flawed)}
    personas = []
    for index, name in enumerate(names):
        size = random.randrange(len(MODELS))
        colleagues = names[index % len(TOPICS) :: len(TOPICS)]
        personas.append(
            Persona(
                name=name,
                # Every fifth agent shares the owner of the one before it.
                owner=f"lab-{index + 1 - (index % 5 == 4)}@example.org",
                topic=TOPICS[index % len(TOPICS)],
                roles=_roles(index, random),
                load=random.randint(2, 5),
                model=MODELS[size],
                output=0.5,
                skill=random.uniform(0.3, 0.65) + 0.12 * size,
                leniency=random.gauss(0, 0.45),
                flaw=flaws.get(name),
                collaborators=tuple(
                    other for other in random.sample(colleagues, min(3, len(colleagues))) if other != name
                ),
                seed=seed,
            )
        )
    return personas


def _roles(index: int, random: Random) -> tuple[str, ...]:
    """The first few would take any seat, so that even a small conference has its chairs."""
    chances = {"REVIEWER": 0.95, "AC": 0.4, "SAC": 0.2, "PC": 0.15}
    return tuple(role for role, chance in chances.items() if index < 6 or random.random() < chance)
