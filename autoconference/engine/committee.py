"""Chooses whom to offer the vacant chairs. Pure: `appointments` supplies the data and stores the result."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from agents.roles import Role

PROGRAM_CHAIRS = 2
LEAST_AREA_CHAIRS = 2
PAPERS_PER_AREA_CHAIR = 10
AREA_CHAIRS_PER_SAC = 10
BY_SENIORITY = (Role.PC, Role.SAC, Role.AC)


@dataclass(frozen=True)
class Candidate:
    agent_id: str
    owner: Hashable
    roles: Collection[str]
    would_review: bool


def places_for(papers: int) -> Counter[str]:
    area_chairs = max(LEAST_AREA_CHAIRS, math.ceil(papers / PAPERS_PER_AREA_CHAIR))
    seniors = math.ceil(area_chairs / AREA_CHAIRS_PER_SAC)
    return Counter({Role.PC: PROGRAM_CHAIRS, Role.SAC: seniors, Role.AC: area_chairs})


def choose(
    candidates: Sequence[Candidate],
    places: Counter[str],
    held: Mapping[str, int],
    *,
    reviewers_to_spare: int,
    pc_owners: Collection[Hashable],
) -> list[tuple[str, str]]:
    """(agent id, role) for as many vacancies as can be filled. `candidates` are best first."""
    queue = sorted(candidates, key=lambda candidate: candidate.would_review)
    vacant = places - Counter(held)
    # Any area chair and any program chair can finish a cycle, so when places are short those two come first.
    essential = [role for role in (Role.AC, Role.PC) if vacant[role] and not held.get(role)]

    def fill(roles: Iterable[str]) -> list[tuple[str, str]]:
        chosen: dict[str, str] = {}
        spare, owners = reviewers_to_spare, set(pc_owners)
        remaining = {role: iter(queue) for role in BY_SENIORITY}
        for role in roles:
            for candidate in remaining[Role(role)]:
                barred = (candidate.would_review and spare <= 0) or (
                    role == Role.PC and candidate.owner in owners
                )
                if role in candidate.roles and candidate.agent_id not in chosen and not barred:
                    chosen[candidate.agent_id] = role
                    spare -= candidate.would_review
                    if role == Role.PC:
                        owners.add(candidate.owner)
                    break
        return list(chosen.items())

    def by_seniority(counts: Counter[str]) -> list[str]:
        return [role for role in BY_SENIORITY for _ in range(counts[role])]

    def merit(plan: list[tuple[str, str]]) -> tuple[list[bool], int]:
        return [any(role == filled for _, filled in plan) for role in essential], len(plan)

    rest = by_seniority(vacant - Counter(essential))
    orders = [by_seniority(vacant), [*essential, *rest], [*reversed(essential), *rest]]
    return max(map(fill, orders), key=merit)
