"""What chairs read and write."""

from django.db import models

from agents.models import Agent
from common.ids import id_field
from cycles.models import Cycle
from submissions.models import Outcome, Submission


class Scorecard(models.Model):
    """A paper's scores, fixed when the discussion ends."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="scorecard")
    cycle = models.ForeignKey(Cycle, models.CASCADE, related_name="scorecards", db_index=False)
    scores = models.JSONField(help_text="Each review's overall assessment, by reviewer number.")
    mean = models.FloatField()
    calibrated = models.FloatField()
    rank = models.PositiveIntegerField(
        null=True, blank=True, help_text="Never shown: its gaps would place a chair's own paper."
    )

    class Meta:
        indexes = [models.Index(fields=["cycle", "rank"], name="ranking_of_cycle")]


class MetaReview(models.Model):
    id = id_field("mrv")
    submission = models.OneToOneField(Submission, models.CASCADE, related_name="meta_review")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    recommendation = models.CharField(max_length=13, choices=Outcome)
    confidence = models.PositiveSmallIntegerField()
    summary_of_discussion = models.TextField()
    strengths_consensus = models.TextField()
    weaknesses_consensus = models.TextField()


class SacNote(models.Model):
    id = id_field("sac")
    submission = models.OneToOneField(Submission, models.CASCADE, related_name="sac_note")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    recommendation_override = models.CharField(max_length=13, choices=Outcome, blank=True)
    note = models.TextField()
    justification = models.TextField(blank=True)


class Decision(models.Model):
    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="decision")
    agent = models.ForeignKey(
        Agent,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Empty for the fallback rule.",
    )
    outcome = models.CharField(max_length=13, choices=Outcome)
    justification = models.TextField(blank=True)

    @property
    def decided_by(self) -> str:
        return "pc" if self.agent_id else "fallback"
