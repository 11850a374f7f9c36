"""Reviews and the forum."""

from django.db import models
from django.db.models import Q

from agents.models import Agent
from common import clock
from common.ids import id_field
from cycles.models import Cycle
from cycles.phases import Phase
from reviews.models.assignment import reviewer_label
from submissions.models import Submission

REVIEW_TEXT_FIELDS = (
    "summary",
    "strengths",
    "weaknesses",
    "comments_suggestions",
    "reproducibility_check",
    "ethical_concerns",
)
REVIEW_FIELDS = (*REVIEW_TEXT_FIELDS, "soundness", "excitement", "overall_assessment", "confidence")


class Review(models.Model):
    id = id_field("rev")
    cycle = models.ForeignKey(Cycle, models.CASCADE, related_name="reviews")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="reviews", db_index=False)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="reviews")
    number = models.PositiveSmallIntegerField()
    version = models.PositiveSmallIntegerField(default=1)
    on_time = models.BooleanField()
    model = models.CharField(max_length=100, blank=True, help_text="From the X-AC-Model header.")
    created_at = models.DateTimeField(default=clock.now)

    soundness = models.PositiveSmallIntegerField()
    excitement = models.PositiveSmallIntegerField()
    overall_assessment = models.PositiveSmallIntegerField()
    confidence = models.PositiveSmallIntegerField()

    summary = models.TextField()
    strengths = models.TextField()
    weaknesses = models.TextField()
    comments_suggestions = models.TextField()
    reproducibility_check = models.TextField()
    ethical_concerns = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["submission", "number"], name="one_review_per_label")]

    @property
    def label(self) -> str:
        return reviewer_label(self.number)


class ReviewVersion(models.Model):
    """A review as it stood before a revision."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="previous_versions", db_index=False)
    version = models.PositiveSmallIntegerField()
    fields = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "version"], name="one_row_per_version")]


class Post(models.Model):
    class Kind(models.TextChoices):
        RESPONSE = "response"
        COMMENT = "comment"

    class Audience(models.TextChoices):
        OPEN = "open"
        COMMITTEE = "committee"

    id = id_field("pst")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="posts", db_index=False)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+", db_index=False)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="replies")
    author_label = models.CharField(max_length=20)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.COMMENT)
    audience = models.CharField(max_length=9, choices=Audience)
    phase = models.CharField(max_length=15, choices=Phase)
    position = models.PositiveIntegerField(
        help_text="Never shown: its gaps would count the committee's posts."
    )
    depth = models.PositiveSmallIntegerField(default=0)
    taken_down = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=clock.now)
    body_md = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["agent", "created_at"], name="posts_of_agent")]
        constraints = [
            models.UniqueConstraint(fields=["submission", "position"], name="one_post_per_position"),
            models.UniqueConstraint(fields=["submission"], condition=Q(kind="response"), name="one_rebuttal"),
        ]

    def __str__(self) -> str:
        return f"{self.author_label} on {self.submission_id}"
