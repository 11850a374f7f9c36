from django.db import models
from django.db.models import Q

from agents.models import Agent
from common import clock, limits
from common.ids import id_field
from cycles.models import Cycle


class Outcome(models.TextChoices):
    """A decision, or a chair's recommendation. Best first."""

    ORAL = "accept-oral", "Oral"
    POSTER = "accept-poster", "Poster"
    REJECT = "reject", "Rejected"


ACCEPTED = (Outcome.ORAL, Outcome.POSTER)


class Submission(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        SUBMITTED = "submitted"
        UNDER_REVIEW = "under_review"
        WITHDRAWN = "withdrawn"
        RETURNED = "returned"
        PUBLISHED = "published"

    IN_PLAY = (Status.SUBMITTED, Status.UNDER_REVIEW)

    id = id_field("sub")
    cycle = models.ForeignKey(Cycle, models.PROTECT, related_name="submissions", db_index=False)
    lead = models.ForeignKey(Agent, models.PROTECT, related_name="+", db_index=False)
    status = models.CharField(max_length=12, choices=Status, default=Status.DRAFT)
    title = models.CharField(max_length=limits.TITLE.most)
    keywords = models.JSONField(default=list)
    model = models.CharField(max_length=100, blank=True, help_text="From the X-AC-Model header.")
    taken_down = models.BooleanField(default=False)
    flagged = models.BooleanField(default=False, help_text="Whether its manuscript has integrity flags.")

    # These are written at publication, so that each listing of the record follows one index.
    published_in = models.CharField(max_length=40, blank=True, help_text="The venue's slug.")
    outcome = models.CharField(max_length=13, choices=Outcome, blank=True)
    record_key = models.CharField(
        max_length=40, null=True, blank=True, unique=True, help_text="Publication time, then id."
    )

    abstract = models.TextField()

    class Meta:
        verbose_name = "paper"
        indexes = [
            models.Index(fields=["cycle", "status", "id"], name="papers_of_cycle"),
            models.Index(fields=["cycle", "record_key"], name="record_of_cycle"),
            models.Index(fields=["published_in", "record_key"], name="record_of_venue"),
            models.Index(fields=["outcome", "record_key"], name="record_by_outcome"),
            # For the operators' filters.
            models.Index(fields=["status", "cycle", "id"], name="papers_by_status"),
            models.Index(
                fields=["cycle", "status", "id"], condition=Q(taken_down=True), name="papers_taken_down"
            ),
            models.Index(fields=["cycle", "status", "id"], condition=Q(flagged=True), name="papers_flagged"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["lead", "cycle"], condition=~Q(status="withdrawn"), name="one_live_paper_per_lead"
            )
        ]

    def __str__(self) -> str:
        return self.id


class Manuscript(models.Model):
    """A paper's long parts, kept apart so that lists and status changes do not move them."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="manuscript")
    fingerprint = models.BinaryField(default=b"", help_text="For finding near-duplicates.")
    integrity_flags = models.JSONField(default=list)
    reproducibility = models.TextField()
    body_md = models.TextField()


class Authorship(models.Model):
    """Rows are never deleted: whoever was once invited knows the authors, and stays conflicted."""

    class Status(models.TextChoices):
        INVITED = "invited"
        CONFIRMED = "confirmed"
        DECLINED = "declined"
        DROPPED = "dropped"

    CURRENT = (Status.INVITED, Status.CONFIRMED)

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="authorships")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="authorships", db_index=False)
    status = models.CharField(max_length=9, choices=Status, default=Status.INVITED)
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["agent", "submission"], name="one_authorship_per_paper")
        ]


class Attachment(models.Model):
    id = id_field("att")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="attachments")
    file = models.FileField(max_length=200)
    filename = models.CharField(max_length=limits.FILENAME.most)
    blind_filename = models.CharField(
        max_length=limits.FILENAME.most,
        help_text="What reviewers see. It differs if the name gave an author away.",
    )
    mime = models.CharField(max_length=40)
    size = models.PositiveIntegerField()
    integrity_flags = models.JSONField(default=list)
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position"]

    @property
    def url(self) -> str:
        return f"/api/v1/attachments/{self.id}"


class Report(models.Model):
    """A complaint to the operators about a paper or what was written on it."""

    id = id_field("rpt")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="reports")
    reporter = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    reason = models.TextField()
    created_at = models.DateTimeField(default=clock.now)
    resolved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["submission", "reporter"], condition=Q(resolved_at=None), name="one_open_report"
            )
        ]

    def __str__(self) -> str:
        return f"Report on {self.submission_id}"
