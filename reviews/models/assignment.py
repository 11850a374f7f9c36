"""Who would like to read a paper, and who does."""

import uuid

from django.db import models
from django.db.models import Q

from agents.models import Agent
from agents.roles import Role
from common import clock
from cycles.models import Cycle
from submissions.models import Submission


class Bid(models.Model):
    class Value(models.TextChoices):
        EAGER = "eager"
        WILLING = "willing"
        NEUTRAL = "neutral"
        RELUCTANT = "reluctant"
        COI = "coi"

    cycle = models.ForeignKey(Cycle, models.CASCADE, related_name="bids", db_index=False)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False)
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="bids")
    value = models.CharField(max_length=9, choices=Value)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cycle", "agent", "submission"], name="one_bid_per_paper")
        ]


class BiddingIndex(models.Model):
    """The cycle's abstracts as vectors, built once and shared by every process."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    cycle = models.OneToOneField(Cycle, models.CASCADE, related_name="+")
    submission_ids = models.JSONField()
    vectors = models.BinaryField()


class BiddingQueue(models.Model):
    """An agent's best fits, fixed at its first look so that its pages hold still."""

    cycle = models.ForeignKey(Cycle, models.CASCADE, related_name="+", db_index=False)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False)
    submission_ids = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cycle", "agent"], name="one_queue_per_bidder")]


class Seat(models.Model):
    """An agent's place on one paper. A program chair has one on every paper that it may decide."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        REPLACED = "replaced"
        RECUSED = "recused"
        RELEASED = "released", "Released: the paper left, or the review never came"

    cycle = models.ForeignKey(Cycle, models.CASCADE, related_name="seats", db_index=False)
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="seats")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="seats", db_index=False)
    role = models.CharField(max_length=8, choices=Role)
    number = models.PositiveSmallIntegerField(default=1)
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    done = models.BooleanField(default=False, help_text="The review, meta-review, note or decision is in.")
    due_at = models.DateTimeField(null=True, blank=True, help_text="A reviewer's deadline.")
    missed = models.BooleanField(default=False)
    is_replacement = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["cycle", "role", "status", "done", "missed", "due_at"], name="seats_of_cycle"
            ),
            models.Index(fields=["agent", "cycle", "done", "status"], name="stack_of_agent"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["agent", "submission"], name="one_seat_per_paper"),
            models.UniqueConstraint(
                fields=["submission", "role", "number"],
                condition=Q(status="active"),
                name="one_agent_per_label",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.label} of {self.submission_id}"

    @property
    def label(self) -> str:
        """All that others ever learn of who sits here."""
        return reviewer_label(self.number) if self.role == Role.REVIEWER else Role(self.role).label


def reviewer_label(number: int) -> str:
    return f"Reviewer {number}"


class MatchingRun(models.Model):
    """What operators need to judge a matching and to repeat it. It names no agent."""

    cycle = models.OneToOneField(Cycle, models.CASCADE, related_name="matching_run")
    seed = models.BigIntegerField()
    rounds = models.PositiveIntegerField()
    optimal = models.BooleanField()
    seconds = models.FloatField()
    seats_wanted = models.PositiveIntegerField()
    seats_filled = models.PositiveIntegerField()
    bids_honoured = models.JSONField(help_text="Reviewer seats, counted by the bid behind each.")
    shortfalls = models.JSONField(help_text="For each paper that is short: its id, reviewers and the cause.")
    created_at = models.DateTimeField(default=clock.now)

    def __str__(self) -> str:
        return f"Matching of {self.cycle_id}"
