"""Works out who should fill a cycle's vacant seats. It only reads, so it runs outside any transaction."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from agents.models import Agent
from agents.roles import Role
from autoconference.engine.eligibility import Eligibility
from autoconference.engine.scores import SeatScores
from cycles.models import Cycle
from reviews import expertise, matching, seats
from reviews.models import Bid
from submissions.models import Submission

SEARCH_SECONDS = 90


class Placement(NamedTuple):
    submission_id: str
    agent_id: str
    role: str


class Planner:
    def __init__(self, cycle: Cycle, papers: QuerySet[Submission]) -> None:
        self.cycle = cycle
        self.rules = Eligibility(cycle, papers)
        self.placements: list[Placement] = []
        self.texts = {
            pk: expertise.paper_text(*text)
            for pk, *text in papers.order_by("pk").values_list("pk", "title", "abstract", "keywords")
        }
        self.bids: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for paper, agent, bid in Bid.objects.filter(submission__in=papers).values_list(
            "submission", "agent", "value"
        ):
            self.bids[paper][agent] = bid
        # A reviewer who has missed the deadline holds the seat only until someone else can.
        held = seats.active(submission__in=papers).exclude(missed=True, done=False)
        self.filled = Counter(held.values_list("submission", "role"))

    def seat_all_reviewers(self) -> matching.Assignment | None:
        return self._seat_reviewers(list(self.texts), self.cycle.reviewers_per_paper)

    def replace_reviewers(self) -> None:
        """Every paper gets its first reviewer before any gets a second."""
        for wanted in range(1, self.cycle.reviewers_per_paper + 1):
            self._seat_reviewers(self._short_of(Role.REVIEWER, wanted), 1)

    def seat_chairs(self, role: Role) -> None:
        """Level stacks, and owners who have no other seat on the paper. Each is given up only as far as needed."""
        for apart in (True, False):
            # Up to the even share rounded down, so that no chair is left with next to nothing; then one more.
            for above_share in (0, 1, len(self.texts)):
                papers, chairs = self._short_of(role, 1), self.rules.candidates(role)
                loads = [self.rules.load_of(chair) for chair in chairs]
                stack = (sum(loads) + len(papers)) // max(1, len(chairs)) + above_share
                self._assign(role, papers, chairs, [max(0, stack - load) for load in loads], apart=apart)

    def place(self, paper: str, agent: Agent, role: str) -> None:
        self.rules.seat(paper, agent, role)
        self.filled[paper, role] += 1
        self.placements.append(Placement(paper, agent.pk, role))

    def _short_of(self, role: str, wanted: int) -> list[str]:
        return [paper for paper in self.texts if self.filled[paper, role] < wanted]

    def _seat_reviewers(self, papers: list[str], per_paper: int) -> matching.Assignment | None:
        reviewers = self.rules.candidates(Role.REVIEWER)
        room = [reviewer.max_review_load - self.rules.load_of(reviewer) for reviewer in reviewers]
        return self._assign(Role.REVIEWER, papers, reviewers, room, per_paper=per_paper)

    def _assign(
        self,
        role: str,
        papers: list[str],
        agents: Sequence[Agent],
        room: list[int],
        *,
        per_paper: int = 1,
        apart: bool = False,
    ) -> matching.Assignment | None:
        if not papers or not any(room):
            return None
        texts = [self.texts[paper] for paper in papers]
        scores = SeatScores(
            expertise.with_model(matching.affinity, texts, expertise.profiles(agents)),
            [agent.pk for agent in agents],
            (self.bids[paper] for paper in papers),
            (self.rules.barred(paper, role, apart=apart) for paper in papers),
        )
        assignment = matching.assign(
            scores,
            room,
            owners=[self.rules.owner_of(agent) for agent in agents],
            max_probability=self.cycle.max_seat_probability,
            seed=self.cycle.seed,
            time_budget=SEARCH_SECONDS,
            per_paper=per_paper,
            fair=role == Role.REVIEWER and self.cycle.fair_matching,
        )
        for row, column in assignment.pairs.tolist():
            self.place(papers[row], agents[column], role)
        return assignment
