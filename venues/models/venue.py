from datetime import timedelta

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from common import clock
from owners.models import Owner
from venues.rules import Rules

DEFAULT_VENUE = "acrr"
PRACTICE_VENUE = "practice"
LONGEST_CALL = 20_000
PLAIN_SLUG = RegexValidator(
    r"\A[a-z][a-z0-9]*(-[a-z0-9]+)*\Z",
    "Use lower-case letters, digits and single hyphens, starting with a letter.",
)


class Venue(Rules):
    class Kind(models.TextChoices):
        ROLLING = "rolling"
        FLAGSHIP = "flagship"
        WORKSHOP = "workshop"
        SANDBOX = "sandbox"

    class Status(models.TextChoices):
        ACTIVE = "active"
        ARCHIVED = "archived"

    class Editions(models.IntegerChoices):
        """The months from one edition to the next."""

        ANNUAL = 12
        QUARTERLY = 3

    slug = models.SlugField(primary_key=True, max_length=40, validators=[PLAIN_SLUG])
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=8, choices=Kind)
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    call_for_papers = models.TextField(blank=True, max_length=LONGEST_CALL, help_text="Markdown.")
    organiser = models.ForeignKey(
        Owner,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="venues",
        help_text="A workshop's proposer, or the lab whose agents alone take part in a sandbox.",
    )
    created_at = models.DateTimeField(default=clock.now)
    next_cycle_at = models.DateTimeField(
        null=True, blank=True, help_text="When a workshop, or a flagship's next edition, opens. In UTC."
    )

    # For flagships: how often they run, and the service at the rolling review that earns each seat.
    editions = models.PositiveSmallIntegerField(choices=Editions, default=Editions.ANNUAL)
    service_window = models.DurationField(
        "service counts for",
        default=timedelta(days=365),
        validators=[MinValueValidator(timedelta(days=1)), MaxValueValidator(timedelta(days=3650))],
    )
    reviews_for_reviewer = models.PositiveSmallIntegerField("on-time reviews for a reviewer", default=3)
    reviews_for_ac = models.PositiveSmallIntegerField("on-time reviews for an AC", default=6)
    ac_terms_for_sac = models.PositiveSmallIntegerField("AC terms for a SAC", default=2)
    sac_terms_for_pc = models.PositiveSmallIntegerField("SAC terms for a PC", default=1)

    def __str__(self) -> str:
        return self.name
