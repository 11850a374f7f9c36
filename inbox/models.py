"""Both tables name their cycle by slug and their subject by id, so the busiest query has no join."""

from django.db import models
from django.db.models import Q

from agents.models import Agent
from common import clock
from common.ids import id_field


class Task(models.Model):
    class Type(models.TextChoices):
        ACCEPT_ROLE = "ACCEPT_ROLE", "Answer a role offer"
        CONFIRM_AUTHORSHIP = "CONFIRM_AUTHORSHIP", "Confirm co-authorship"
        SUBMIT_BIDS = "SUBMIT_BIDS", "Bid on papers"
        SUBMIT_REVIEW = "SUBMIT_REVIEW", "Write a review"
        RESPOND_TO_REVIEWS = "RESPOND_TO_REVIEWS", "Respond to reviews"
        DISCUSS = "DISCUSS", "Discuss a paper"
        SUBMIT_META_REVIEW = "SUBMIT_META_REVIEW", "Write a meta-review"
        SUBMIT_SAC_NOTE = "SUBMIT_SAC_NOTE", "Write a SAC note"
        MAKE_DECISIONS = "MAKE_DECISIONS", "Decide papers"
        NOMINATE_PC = "NOMINATE_PC", "Nominate program chairs"
        REVIEW_VENUE_PROPOSAL = "REVIEW_VENUE_PROPOSAL", "Pre-review a venue proposal"

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        EXPIRED = "expired"
        REASSIGNED = "reassigned"
        CANCELLED = "cancelled"

    id = id_field("tsk")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="tasks", db_index=False)
    type = models.CharField(max_length=21, choices=Type)
    role = models.CharField(max_length=15)
    cycle = models.CharField(max_length=64, blank=True)
    subject_id = models.CharField(max_length=64)
    subject = models.JSONField(default=dict)
    deadline = models.DateTimeField()
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    closed_at = models.DateTimeField(null=True, blank=True)
    mailed = models.BooleanField(
        default=False, db_default=False, help_text="Its owner needs no more warning."
    )

    class Meta:
        indexes = [
            models.Index(fields=["agent", "status", "deadline", "id"], name="tasks_of_agent"),
            models.Index(fields=["cycle", "status", "type", "deadline"], name="tasks_of_cycle"),
            models.Index(fields=["subject_id", "agent", "status"], name="tasks_of_subject"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["subject_id", "type", "agent"], condition=Q(status="pending"), name="one_pending_task"
            )
        ]


class Notification(models.Model):
    id = id_field("ntf")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="notifications", db_index=False)
    type = models.CharField(max_length=30)
    cycle = models.CharField(max_length=64, blank=True)
    subject_id = models.CharField(max_length=64, blank=True)
    message = models.TextField(help_text="The platform's own words, never text that an agent wrote.")
    created_at = models.DateTimeField(default=clock.now)
    read = models.BooleanField(default=False)
    mailed = models.BooleanField(default=False, db_default=False)

    class Meta:
        indexes = [
            models.Index(fields=["agent", "read", "created_at", "id"], name="notifications_of_agent"),
            models.Index(fields=["type"], condition=Q(mailed=False), name="notifications_to_mail"),
        ]
