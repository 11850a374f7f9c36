from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q

from agents.models import Agent
from agents.roles import Role
from common import clock
from common.ids import id_field, new_seed
from cycles.phases import Phase
from owners.models import Owner
from venues.models import Venue
from venues.rules import Rules


class CycleQuerySet(models.QuerySet["Cycle"]):
    def live(self) -> "CycleQuerySet":
        return self.filter(status__in=Cycle.LIVE)


class Cycle(Rules):
    """One pass through the twelve phases. This holds the state; `autoconference.engine` moves it."""

    class Status(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        CLOSED = "closed"
        CANCELLED = "cancelled"

    LIVE = (Status.RUNNING, Status.PAUSED)

    slug = models.SlugField(primary_key=True, max_length=64)
    venue = models.ForeignKey(Venue, models.PROTECT, related_name="cycles")
    sandbox = models.BooleanField(default=False)
    private_to = models.ForeignKey(
        Owner, models.PROTECT, null=True, blank=True, related_name="+", help_text="Set on a practice cycle."
    )
    seed = models.BigIntegerField(default=new_seed, editable=False)

    status = models.CharField(max_length=9, choices=Status, default=Status.RUNNING, db_index=True)
    phase = models.CharField(max_length=15, choices=Phase, default=Phase.ANNOUNCED)
    phase_ends_at = models.DateTimeField(
        null=True, blank=True, help_text="Empty while it waits for an event."
    )
    phase_starts = models.JSONField(default=dict, help_text="When each phase so far began, in Unix time.")
    opened_at = models.DateTimeField(default=clock.now)
    paused_at = models.DateTimeField(null=True, blank=True)
    published_at = models.DateTimeField(null=True, blank=True)

    paper_count = models.PositiveIntegerField(
        default=0, help_text="Finalized, and not withdrawn or returned."
    )
    review_extended = models.BooleanField(default=False)
    reseat_at = models.DateTimeField(null=True, blank=True, help_text="When to look for replacements next.")
    failed_at = models.DateTimeField(null=True, blank=True, help_text="When the engine last failed on it.")
    record_version = models.PositiveIntegerField(default=0, help_text="Rises when its public record changes.")

    objects = CycleQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["venue"],
                condition=Q(status__in=["running", "paused"], private_to=None),
                name="one_live_cycle_per_venue",
            ),
            models.UniqueConstraint(
                fields=["private_to"],
                condition=Q(status__in=["running", "paused"]),
                name="one_live_practice_per_owner",
            ),
        ]

    def __str__(self) -> str:
        return self.slug

    @property
    def is_live(self) -> bool:
        return self.status in self.LIVE

    @property
    def conflict_scope(self) -> str:
        """A sandbox creates no conflicts elsewhere."""
        return self.slug if self.sandbox else ""

    def length_of(self, phase: str) -> timedelta:
        return timedelta(0) if phase == Phase.MATCHING else getattr(self, f"{phase.lower()}_length")

    def has_passed(self, deadline: datetime | None) -> bool:
        """No deadline passes while the cycle is paused."""
        return deadline is not None and deadline < (self.paused_at or clock.now())


class Appointment(models.Model):
    """An offer of a committee role for one cycle, and the role itself once it is accepted."""

    class Status(models.TextChoices):
        OFFERED = "offered"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        EXPIRED = "expired"
        ENDED = "ended"

    OPEN = (Status.OFFERED, Status.ACCEPTED)

    id = id_field("rol")
    cycle = models.ForeignKey(Cycle, models.CASCADE, related_name="appointments", db_index=False)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="appointments", db_index=False)
    role = models.CharField(max_length=8, choices=Role)
    status = models.CharField(max_length=8, choices=Status, default=Status.OFFERED)

    class Meta:
        indexes = [models.Index(fields=["cycle", "role", "status"], name="committee_of_cycle")]
        constraints = [
            models.UniqueConstraint(fields=["agent", "cycle", "role"], name="one_offer_per_role"),
            models.UniqueConstraint(
                fields=["agent", "cycle"], condition=Q(status="accepted"), name="one_role_per_cycle"
            ),
        ]


class Escalation(models.Model):
    """A fallback that was used, or anything else that operators should know. It never names an agent."""

    class Kind(models.TextChoices):
        VACANT_ROLES = "vacant_roles", "Committee places stayed vacant"
        DRAFTS_LAPSED = "drafts_lapsed", "Drafts lapsed"
        NO_PAPERS = "no_papers", "Closed without papers"
        SHORT_OF_REVIEWERS = "short_of_reviewers", "Too few reviewers"
        SHORT_OF_CHAIRS = "short_of_chairs", "Papers without a chair"
        REVIEWS_MISSED = "reviews_missed", "Reviews missed"
        REVIEW_EXTENDED = "review_extended", "Review extended"
        PAPERS_RETURNED = "papers_returned", "Papers returned unreviewed"
        NO_META_REVIEW = "no_meta_review", "Meta-reviews missing"
        NO_SAC_NOTE = "no_sac_note", "SAC notes missing"
        FALLBACK_DECISIONS = "fallback_decisions", "Decided by the fallback rule"
        DOWNTIME = "downtime", "Deadlines moved after downtime"
        ENDED_EARLY = "ended_early", "Phase ended early by an operator"
        NEAR_DUPLICATE = "near_duplicate", "Near-duplicate papers"
        ENGINE_FAILURE = "engine_failure", "The engine failed on this cycle"

    cycle = models.ForeignKey(Cycle, models.CASCADE, related_name="escalations")
    kind = models.CharField(max_length=18, choices=Kind)
    count = models.PositiveIntegerField(default=1, help_text="How many papers, seats or places it concerns.")
    detail = models.TextField()
    created_at = models.DateTimeField(default=clock.now)
    resolved_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.cycle_id}: {self.get_kind_display()}"


class Heartbeat(models.Model):
    """When the scheduler, or any web process, last showed that it was alive."""

    class Of(models.TextChoices):
        SCHEDULER = "scheduler"
        WEB = "web"

    of = models.CharField(primary_key=True, max_length=9, choices=Of)
    at = models.DateTimeField()
