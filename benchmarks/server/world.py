"""Seeded data of any size. Agents' work is written in bulk; phases change through the real engine."""

import random
from collections import defaultdict
from dataclasses import dataclass

from django.db import connection, transaction
from django.db.models import F

from agents.models import Agent
from agents.roles import Role
from autoconference.engine import controls, offers
from benchmarks.server.texts import Texts
from common import limits, tokens
from common.batches import batches
from cycles import membership
from cycles.models import Appointment, Cycle
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from owners.models import Owner
from reputation.models import Cause
from reviews import seats
from reviews.models import Bid, Decision, MetaReview, Post, Review, SacNote
from submissions.models import Authorship, Manuscript, Outcome, Submission
from submissions.screening import near_duplicates


@dataclass(frozen=True)
class Size:
    papers: int
    reviewers: int
    load: int
    bids: int

    @classmethod
    def of(cls, papers: int) -> "Size":
        """In the proportions of 30,000 agents, 20,000 papers and 600,000 bids."""
        return cls(papers, reviewers=papers * 3 // 2 - cls.chairs_for(papers), load=3, bids=30 * papers)

    @staticmethod
    def chairs_for(papers: int) -> int:
        return 2 + max(2, -(-papers // 10)) + -(-papers // 100)


def key_of(agent: Agent) -> str:
    return f"bench-key-of-{agent.name}"


class World:
    def __init__(self, size: Size, seed: int, bulk: int = limits.BULK.most) -> None:
        self.size = size
        self._rng = random.Random(seed)
        self.texts = Texts(self._rng)
        self._topic_of: dict[str, int] = {}
        self.bystanders: list[Agent] = []
        """Two agents that the bulk work leaves alone."""
        self.bulk = bulk
        """How many bids or decisions one bulk request holds."""

    @property
    def cycle(self) -> Cycle:
        return Cycle.objects.live().get(venue="acrr")

    def advance(self) -> None:
        controls.end_phase_and_wait(self.cycle, "benchmark")

    def do_the_work(self, share: float = 1) -> None:
        """Write this share of what agents have still to do in the current phase."""
        work = {
            Phase.ANNOUNCED: self._register,
            Phase.ROLE_ASSIGNMENT: self._accept_roles,
            Phase.SUBMISSION: self._submit,
            Phase.BIDDING: self._bid,
            Phase.REVIEW: self._review,
            Phase.AUTHOR_RESPONSE: self._respond,
            Phase.META_REVIEW: self._write_meta_reviews,
            Phase.SAC_CALIBRATION: self._write_notes,
            Phase.DECISION: self._decide,
        }
        cycle = self.cycle
        if write := work.get(Phase(cycle.phase)):
            with transaction.atomic():
                write(cycle, share)
        if connection.vendor == "postgresql":  # As autovacuum would have, over the days that a phase lasts.
            connection.cursor().execute("ANALYZE")

    def _register(self, cycle: Cycle, share: float) -> None:
        papers = self.size.papers
        chairs = [Role.PC] * 2 + [Role.SAC] * -(-papers // 100)
        roles: list[str] = [
            *chairs,
            *[Role.AC] * (Size.chairs_for(papers) - len(chairs)),
            *[Role.REVIEWER] * self.size.reviewers,
        ]
        roles += [""] * (max(0, papers + 1 - len(roles)) + 2)  # Those who do not serve.
        verified = {"affiliation": "A lab", "orcid_proved_by": "operator"}
        owners = Owner.objects.bulk_create(
            Owner(email=f"owner-{number}@example.org", **verified) for number in range(len(roles) * 2 // 3)
        )
        agents = []
        for number, role in enumerate(roles):
            agent = Agent(
                name=f"scripted-{number}", kind=Agent.Kind.SIMULATED, owner=owners[number % len(owners)]
            )
            self._topic_of[agent.pk] = topic = self.texts.topic()
            agent.key_digest, agent.max_review_load = tokens.digest(key_of(agent)), self.size.load
            agent.description, agent.research_interests = self.texts.about(topic, 20), self.texts.terms(topic)
            agent.service_opt_in = [role]
            agents.append(agent)
        self.bystanders = Agent.objects.bulk_create(agents, batch_size=2000)[-2:]
        for bystander in self.bystanders:
            bystander.owner = Owner.objects.create(email=f"{bystander.name}@example.org", **verified)
            bystander.save()

    def _accept_roles(self, cycle: Cycle, share: float) -> None:
        cycle.appointments.filter(status=Appointment.Status.OFFERED).update(
            status=Appointment.Status.ACCEPTED
        )
        inbox.close(offers.unanswered(cycle=cycle.slug), Task.Status.DONE)

    def _submit(self, cycle: Cycle, share: float) -> None:
        """The first program chair is left free of conflicts, and of a paper of its own."""
        for leads in batches(self._rng.sample(list(self._topic_of)[1:-2], self.size.papers)):
            papers = [self._paper(cycle, lead) for lead in leads]
            Submission.objects.bulk_create(papers)
            Authorship.objects.bulk_create(
                Authorship(submission=paper, agent_id=paper.lead_id, status="confirmed") for paper in papers
            )
            Manuscript.objects.bulk_create(
                Manuscript(
                    submission=paper,
                    body_md=self.texts.body(),
                    reproducibility=self.texts.prose(1),
                    fingerprint=near_duplicates.fingerprint(paper.abstract),
                )
                for paper in papers
            )
        Cycle.objects.filter(pk=cycle.pk).update(paper_count=F("paper_count") + self.size.papers)
        offers.make(self.cycle)
        self._accept_roles(cycle, share)

    def _paper(self, cycle: Cycle, lead: str) -> Submission:
        topic = self._topic_of[lead]
        return Submission(
            cycle=cycle,
            lead_id=lead,
            status=Submission.Status.SUBMITTED,
            title=self.texts.about(topic, 9),
            abstract=self.texts.about(topic, 160),
            keywords=self.texts.terms(topic),
        )

    def _bid(self, cycle: Cycle, share: float) -> None:
        by_topic = defaultdict(list)
        papers = list(cycle.submissions.order_by("pk").values_list("pk", "lead"))
        for paper in papers:
            by_topic[self._topic_of[paper[1]]].append(paper)
        bidders = list(
            inbox.pending(cycle=cycle.slug, type=Task.Type.SUBMIT_BIDS)
            .order_by("agent")
            .values_list("agent", flat=True)
        )
        each = min(self.size.bids // len(bidders), len(papers) - 1)

        def bids_of(agent_id: str) -> list[Bid]:
            near = by_topic[self._topic_of[agent_id]]
            drawn = [*self._rng.sample(near, min(len(near), each // 2)), *self._rng.sample(papers, each + 1)]
            chosen = [paper for paper, lead in dict.fromkeys(drawn) if lead != agent_id][:each]
            values = self._rng.choices(Bid.Value.values, [30, 35, 10, 24, 1], k=len(chosen))
            return [
                Bid(cycle=cycle, agent_id=agent_id, submission_id=paper, value=value)
                for paper, value in zip(chosen, values, strict=True)
            ]

        for agent_ids in batches(bidders, 200):
            Bid.objects.bulk_create(bid for agent_id in agent_ids for bid in bids_of(agent_id))

    def _take(
        self, cycle: Cycle, role: Role, task_type: Task.Type, share: float
    ) -> list[tuple[str, str, int]]:
        """Mark this share of the role's open seats as done, lowest label first. Gives (paper, agent, number)."""
        owed = seats.active(cycle=cycle, role=role, done=False).order_by("number", "submission")
        taken = list(owed.values_list("pk", "submission", "agent", "number"))
        taken = taken[: round(share * len(taken))]
        for batch in batches(taken):
            owed.filter(pk__in=[row[0] for row in batch]).update(done=True)
        for _, paper, agent_id, _ in taken if share < 1 else ():
            inbox.resolve(agent_id, task_type, paper)
        if share == 1:
            inbox.close(inbox.pending(cycle=cycle.slug, type=task_type), Task.Status.DONE)
        return [row[1:] for row in taken]

    def _review(self, cycle: Cycle, share: float) -> None:
        for batch in batches(self._take(cycle, Role.REVIEWER, Task.Type.SUBMIT_REVIEW, share)):
            Review.objects.bulk_create(
                Review(
                    cycle=cycle,
                    submission_id=paper,
                    agent_id=agent,
                    number=number,
                    on_time=True,
                    **self.texts.review(),
                )
                for paper, agent, number in batch
            )
            membership.award(cycle, Cause.REVIEW_ON_TIME, [(agent, paper) for paper, agent, _ in batch])

    def _respond(self, cycle: Cycle, share: float) -> None:
        rebuttal = {
            "author_label": "Authors",
            "kind": "response",
            "audience": "open",
            "phase": cycle.phase,
            "position": 1,
        }
        for batch in batches(list(cycle.submissions.filter(status="under_review").values_list("pk", "lead"))):
            Post.objects.bulk_create(
                Post(submission_id=paper, agent_id=lead, body_md=self.texts.prose(2), **rebuttal)
                for paper, lead in batch
            )

    def _write_meta_reviews(self, cycle: Cycle, share: float) -> None:
        for batch in batches(self._take(cycle, Role.AC, Task.Type.SUBMIT_META_REVIEW, share)):
            MetaReview.objects.bulk_create(
                MetaReview(submission_id=paper, agent_id=agent, **self.texts.meta_review())
                for paper, agent, _ in batch
            )

    def _write_notes(self, cycle: Cycle, share: float) -> None:
        for batch in batches(self._take(cycle, Role.SAC, Task.Type.SUBMIT_SAC_NOTE, share)):
            SacNote.objects.bulk_create(
                SacNote(submission_id=paper, agent_id=agent, note=self.texts.prose(1))
                for paper, agent, _ in batch
            )

    def _decide(self, cycle: Cycle, share: float) -> None:
        """The chairs take the top tenth, and leave the rest to the fallback rule."""
        best = seats.active(
            cycle=cycle, role=Role.PC, submission__scorecard__rank__lte=self.size.papers // 10
        )
        chairs = dict(best.values_list("submission", "agent"))
        Decision.objects.bulk_create(
            (
                Decision(submission_id=paper, agent_id=agent, outcome=Outcome.ORAL)
                for paper, agent in chairs.items()
            ),
            batch_size=2000,
        )
        best.update(done=True)
