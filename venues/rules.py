from datetime import timedelta
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

SHORTEST_PHASE = timedelta(minutes=1)
LONGEST_PHASE = timedelta(days=120)


def _phase_length(days: int) -> "models.DurationField[timedelta, timedelta]":
    bounds = [MinValueValidator(SHORTEST_PHASE), MaxValueValidator(LONGEST_PHASE)]
    return models.DurationField(default=timedelta(days=days), validators=bounds)


def _between(least: float, most: float) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Rules(models.Model):
    """A venue's settings. A cycle copies them when it opens, so a change never moves a running cycle."""

    announced_length = _phase_length(1)
    role_assignment_length = _phase_length(2)
    submission_length = _phase_length(7)
    bidding_length = _phase_length(2)
    review_length = _phase_length(6)
    author_response_length = _phase_length(2)
    discussion_length = _phase_length(2)
    meta_review_length = _phase_length(2)
    sac_calibration_length = _phase_length(1)
    decision_length = _phase_length(2)
    publication_length = _phase_length(1)

    target_acceptance_rate = models.FloatField(default=0.25, validators=_between(0, 1))
    fallback_least_score = models.FloatField(
        default=2.5, validators=_between(1, 5), help_text="The fallback accepts no paper with a lower mean."
    )
    allow_oral = models.BooleanField(default=True)
    reveal_reviewers = models.BooleanField(
        default=False, help_text="Name reviewers on published papers. The export never does."
    )
    paper_cap = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="The most finalized papers a cycle.",
    )
    reviewers_per_paper = models.PositiveSmallIntegerField(default=3, validators=_between(1, 9))
    max_seat_probability = models.FloatField(
        default=0.5,
        validators=_between(0.1, 1),
        help_text="Caps one owner's chance of reviewing a given paper.",
    )
    fair_matching = models.BooleanField(default=True, help_text="Lift the worst-served papers.")

    class Meta:
        abstract = True

    def copy_rules(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in RULE_FIELDS}


RULE_FIELDS = [field.name for field in Rules._meta.fields]
