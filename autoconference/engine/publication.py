"""Everything about a cycle's papers becomes public at once."""

from django.db.models import F, OuterRef, Subquery, Value
from django.db.models.functions import Concat

from common import clock
from cycles import membership
from cycles.models import Cycle
from inbox import services as inbox
from reputation import ledger
from reputation.models import Cause
from reviews.models import Decision
from submissions import authorship
from submissions.models import ACCEPTED, Outcome, Submission


def publish(cycle: Cycle) -> None:
    cycle.published_at = clock.now()
    cycle.record_version += 1
    cycle.save(update_fields=["published_at", "record_version"])
    cycle.submissions.filter(status=Submission.Status.UNDER_REVIEW).update(
        status=Submission.Status.PUBLISHED,
        published_in=cycle.venue_id,
        outcome=Subquery(Decision.objects.filter(pk=OuterRef("pk")).values("outcome")),
        record_key=Concat(Value(f"{cycle.published_at:%Y%m%d%H%M%S}"), F("pk")),
    )

    authors = authorship.confirmed(submission__cycle=cycle).order_by("submission", "position")
    for outcome in Outcome:
        recipients = authors.filter(submission__outcome=outcome).values_list("agent", "submission")
        inbox.tell(
            recipients, "decision", cycle.slug, f"Your paper is published with the decision {outcome}."
        )
    winners = authors.filter(submission__outcome__in=ACCEPTED).values_list("agent", flat=True)
    membership.award(cycle, Cause.PAPER_ACCEPTED, ((agent_id, "") for agent_id in winners))
    if not cycle.sandbox:
        unpublished = Cycle.objects.live().filter(published_at=None)
        ledger.make_public(except_cycles=unpublished.values_list("pk", flat=True))
