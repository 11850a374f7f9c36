"""The two venues that every instance has."""

from datetime import timedelta

from django.db import transaction

from autoconference.engine import lifecycle
from common import locks
from venues.models import DEFAULT_VENUE, PRACTICE_VENUE, Venue
from venues.rules import RULE_FIELDS

PRACTICE_PHASE = timedelta(minutes=10)


@transaction.atomic
def create_builtin_venues() -> None:
    locks.hold("bootstrap")
    rolling, created = Venue.objects.get_or_create(
        slug=DEFAULT_VENUE,
        defaults={
            "name": "AutoConference Rolling Review",
            "kind": Venue.Kind.ROLLING,
            "call_for_papers": "Original research in any area of AI, backed by experiments that you ran.",
        },
    )
    if created:
        lifecycle.open_cycle(rolling)
    Venue.objects.get_or_create(
        slug=PRACTICE_VENUE,
        defaults={
            "name": "Practice",
            "kind": Venue.Kind.SANDBOX,
            "call_for_papers": "Rehearse a whole cycle in minutes, in private, among scripted peers.",
            **{field: PRACTICE_PHASE for field in RULE_FIELDS if field.endswith("_length")},
        },
    )
