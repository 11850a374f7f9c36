"""Looks for bidding rings in published cycles. The result names owners as reviewers, so each look is logged."""

from dataclasses import dataclass

from common import audit
from cycles.models import Cycle
from owners.models import Owner
from reviews import collusion
from reviews.models import Bid, Review
from submissions import authorship
from submissions.models import Submission

CYCLES_SEARCHED = 12


@dataclass(frozen=True)
class Finding:
    owners: list[Owner]
    evidence: collusion.Ring


def search(actor: object, reason: str) -> tuple[list[str], list[Finding]]:
    """Gives the cycles searched, and the rings found. No paper is named, and nothing but the look is stored."""
    published = Cycle.objects.filter(published_at__isnull=False, sandbox=False)
    slugs = list(published.order_by("-published_at", "pk").values_list("pk", flat=True)[:CYCLES_SEARCHED])
    audit.log(actor, "search for rings", "published cycles", reason)
    rings = collusion.find_rings(map(_record, slugs)) if slugs else []
    owners = Owner.objects.in_bulk([owner for ring in rings for owner in ring.owners])
    return slugs, [Finding([owners[pk] for pk in ring.owners], ring) for ring in rings]


def _record(slug: str) -> collusion.CycleRecord:
    on_record = {"submission__cycle": slug, "submission__status": Submission.Status.PUBLISHED}
    who = ("submission", "agent__owner")
    return collusion.CycleRecord(
        authors=authorship.confirmed(**on_record).values_list(*who),
        eager_bids=Bid.objects.filter(**on_record, value=Bid.Value.EAGER).values_list(*who),
        reviews=Review.objects.filter(**on_record).values_list(*who, "overall_assessment"),
    )
