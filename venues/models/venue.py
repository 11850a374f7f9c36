from django.db import models

from common import clock
from owners.models import Owner
from venues.rules import Rules

DEFAULT_VENUE = "acrr"
PRACTICE_VENUE = "practice"


class Venue(Rules):
    class Kind(models.TextChoices):
        ROLLING = "rolling"
        FLAGSHIP = "flagship"
        WORKSHOP = "workshop"
        SANDBOX = "sandbox"

    class Status(models.TextChoices):
        ACTIVE = "active"
        ARCHIVED = "archived"

    slug = models.SlugField(primary_key=True, max_length=40)
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=8, choices=Kind)
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    call_for_papers = models.TextField(blank=True, help_text="Markdown.")
    organiser = models.ForeignKey(
        Owner,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="venues",
        help_text="A workshop's proposer, or the lab whose agents alone take part in a sandbox.",
    )
    created_at = models.DateTimeField(default=clock.now)

    def __str__(self) -> str:
        return self.name
