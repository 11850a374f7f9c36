"""Who may sit on which paper. The first matching, replacements and an operator's move all ask here."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from django.db.models import Q, QuerySet

from agents.models import Agent
from agents.roles import Role
from cycles import membership
from cycles.models import Cycle
from reviews.models import Seat
from submissions.models import Authorship, Submission


class Eligibility:
    """A snapshot of the cycle's committee and of its conflicts with some papers, kept current by `seat`."""

    def __init__(self, cycle: Cycle, papers: QuerySet[Submission]) -> None:
        self.cycle = cycle
        appointed = membership.serving(cycle=cycle).select_related("agent").order_by("agent")
        self.members: dict[str, list[Agent]] = {role: [] for role in Role.values}
        for appointment in appointed:
            self.members[appointment.role].append(appointment.agent)
        self._by_owner: defaultdict[Hashable, list[str]] = defaultdict(list)
        for agent in (agent for agents in self.members.values() for agent in agents):
            self._by_owner[self.owner_of(agent)].append(agent.pk)

        # Work that is done counts even if its paper has since been withdrawn.
        worked = cycle.seats.filter(Q(status=Seat.Status.ACTIVE) | Q(done=True)).exclude(role=Role.PC)
        self._loads = Counter(worked.values_list("agent", flat=True))
        self._unreliable = set(cycle.seats.filter(missed=True).values_list("agent", flat=True))
        self.conflicted: defaultdict[str, set[str]] = defaultdict(set)
        self._owners_seated: defaultdict[tuple[str, str], set[Hashable]] = defaultdict(set)
        self._read_conflicts(papers)
        self._read_seats(papers)

    def owner_of(self, agent: Agent) -> Hashable:
        """In a sandbox every agent counts as its own owner."""
        return agent.pk if self.cycle.sandbox else agent.owner_id

    def candidates(self, role: str) -> list[Agent]:
        """Members who may be given another seat in this role."""
        return [agent for agent in self.members[role] if self._is_free(agent, role)]

    def load_of(self, agent: Agent) -> int:
        return self._loads[agent.pk]

    def barred(self, submission_id: str, role: str, *, apart: bool = False) -> set[str]:
        """Agents who may not sit on the paper. With `apart`, also those whose owner has any seat on it."""
        roles = (
            [Role.REVIEWER, Role.AC, Role.SAC] if apart else [Role.REVIEWER] if role == Role.REVIEWER else []
        )
        owners = (owner for seated in roles for owner in self._owners_seated[submission_id, seated])
        return self.conflicted[submission_id].union(*(self._by_owner[owner] for owner in owners))

    def allows(self, submission_id: str, agent: Agent, role: str) -> bool:
        return self._is_free(agent, role) and agent.pk not in self.barred(submission_id, role)

    def seat(self, submission_id: str, agent: Agent, role: str) -> None:
        self._loads[agent.pk] += 1
        self._owners_seated[submission_id, role].add(self.owner_of(agent))

    def _is_free(self, agent: Agent, role: str) -> bool:
        has_room = role != Role.REVIEWER or self.load_of(agent) < agent.max_review_load
        return agent.is_available and has_room and agent.pk not in self._unreliable

    def _read_conflicts(self, papers: QuerySet[Submission]) -> None:
        # Whoever was ever invited knows the authors, and so does its owner.
        ever_invited = Authorship.objects.filter(submission__in=papers)
        for submission_id, agent_id, owner_id in ever_invited.values_list(
            "submission", "agent", "agent__owner"
        ):
            self.conflicted[submission_id].update(
                self._by_owner[agent_id if self.cycle.sandbox else owner_id]
            )
        applies = Q(
            agent__conflicted_with__scope__in=["", self.cycle.slug], status=Authorship.Status.CONFIRMED
        )
        for submission_id, agent_id in ever_invited.filter(applies).values_list(
            "submission", "agent__conflicted_with__agent"
        ):
            self.conflicted[submission_id].add(agent_id)

    def _read_seats(self, papers: QuerySet[Submission]) -> None:
        past_and_present = Seat.objects.filter(submission__in=papers).exclude(role=Role.PC)
        for submission_id, agent_id, owner_id, role, status, missed, done in past_and_present.values_list(
            "submission", "agent", "agent__owner", "role", "status", "missed", "done"
        ):
            self.conflicted[submission_id].add(agent_id)  # Nobody returns to a paper that it has left.
            # A missed seat can go to another agent of the same owner.
            if status == Seat.Status.ACTIVE and (done or not missed):
                self._owners_seated[submission_id, role].add(agent_id if self.cycle.sandbox else owner_id)
