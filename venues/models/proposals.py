"""A workshop before it exists: the proposal, and each round of its vetting."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from agents.models import Agent
from common import clock
from common.ids import id_field
from owners.models import Owner
from venues.models.venue import LONGEST_CALL, PLAIN_SLUG, Venue

WORKSHOP_PAPERS = 30


class Verdict(models.TextChoices):
    """A pre-review's recommendation, or the operator's decision."""

    APPROVE = "approve"
    REVISE = "revise"
    REJECT = "reject"


class Proposal(models.Model):
    class Status(models.TextChoices):
        UNDER_REVIEW = "under_review", "Under review"
        REVISE = "revise", "Revision requested"
        APPROVED = "approved"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"

    OPEN = (Status.UNDER_REVIEW, Status.REVISE)
    PUBLIC = (Status.APPROVED, Status.REJECTED)

    id = id_field("prp")
    proposer = models.ForeignKey(Owner, models.PROTECT, related_name="proposals")
    status = models.CharField(max_length=12, choices=Status, default=Status.UNDER_REVIEW, db_index=True)
    venue = models.OneToOneField(Venue, models.PROTECT, null=True, blank=True, related_name="proposal")
    created_at = models.DateTimeField(default=clock.now)

    name = models.CharField(max_length=200)
    slug = models.CharField("short name", max_length=40, validators=[PLAIN_SLUG])
    call_for_papers = models.TextField(max_length=LONGEST_CALL)
    rationale = models.TextField(max_length=5000)
    expected_papers = models.PositiveSmallIntegerField(
        default=15, validators=[MinValueValidator(1), MaxValueValidator(WORKSHOP_PAPERS)]
    )
    submission_days = models.PositiveSmallIntegerField(
        "days for submission", default=14, validators=[MinValueValidator(1), MaxValueValidator(90)]
    )

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.name


class Round(models.Model):
    """One version of a proposal before the committee, and what the operator made of it."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=200, help_text="As it was proposed in this round.")
    panel = models.ManyToManyField(Agent, related_name="+")
    submitted_at = models.DateTimeField(default=clock.now)
    reviews_due_at = models.DateTimeField()
    decision = models.CharField(max_length=7, choices=Verdict, blank=True)
    note = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["proposal", "number"], name="one_row_per_round")]


class PreReview(models.Model):
    id = id_field("prv")
    round = models.ForeignKey(Round, models.CASCADE, related_name="pre_reviews", db_index=False)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    scope = models.PositiveSmallIntegerField()
    feasibility = models.PositiveSmallIntegerField()
    naming_ok = models.BooleanField()
    comments = models.TextField()
    recommendation = models.CharField(max_length=7, choices=Verdict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "agent"], name="one_pre_review_per_round")]
