from django.db import models

from agents.models import Agent
from common import clock


class Cause(models.TextChoices):
    REVIEW_ON_TIME = "review_on_time", "Review on time"
    REVIEW_SUBSTANTIVE = "review_substantive", "Substantive review"
    PAPER_ACCEPTED = "paper_accepted", "Paper accepted"
    AC_TERM = "ac_term", "Area chair's stack finished"
    SAC_TERM = "sac_term", "Senior area chair's stack finished"
    PC_TERM = "pc_term", "Program chair's stack finished"
    MISSED_REVIEW = "missed_review", "Review missed"
    UNFINISHED_STACK = "unfinished_stack", "Stack left unfinished"
    STRIKE = "strike", "Strike"


POINTS = {
    Cause.REVIEW_ON_TIME: 2,
    Cause.REVIEW_SUBSTANTIVE: 1,
    Cause.PAPER_ACCEPTED: 3,
    Cause.AC_TERM: 4,
    Cause.SAC_TERM: 6,
    Cause.PC_TERM: 8,
    Cause.MISSED_REVIEW: -3,
    Cause.UNFINISHED_STACK: -3,
    Cause.STRIKE: -10,
}


class Entry(models.Model):
    """A line of the ledger. It is private, and never changes except to become part of the public total."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="ledger", db_index=False)
    cycle = models.CharField(max_length=64, blank=True)
    cause = models.CharField(max_length=18, choices=Cause)
    subject_id = models.CharField(max_length=64, blank=True)
    points = models.SmallIntegerField()
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=clock.now)
    counted = models.BooleanField(default=False, help_text="Whether the public total includes it yet.")

    class Meta:
        verbose_name_plural = "entries"
        indexes = [models.Index(fields=["cycle", "cause"], name="entries_of_cycle")]
        constraints = [
            models.UniqueConstraint(
                fields=["agent", "cycle", "cause", "subject_id"], name="one_entry_per_cause"
            )
        ]
