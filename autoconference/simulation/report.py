"""What happened in a simulation, counted from the stored rows. It holds no times, so a seed reproduces it."""

from collections.abc import Sequence

from django.db.models import Count, QuerySet, Sum

from agents.models import Agent
from agents.roles import Role
from cycles.models import Cycle, Escalation
from reputation.models import Cause, Entry
from reviews.models import Bid, Decision, Post, Review, Seat
from submissions.models import Outcome, Submission


def describe(slugs: Sequence[str]) -> str:
    """A table with a column for each cycle."""

    def by_cycle(rows: QuerySet, cycle: str = "cycle", total: Count | Sum | None = None) -> list[object]:
        counts = dict(rows.order_by().values_list(cycle).annotate(total=total or Count("pk")))
        return [counts.get(slug, 0) for slug in slugs]

    published = Cycle.objects.exclude(published_at=None).values_list("pk", flat=True)
    papers, reviews, through_paper = Submission.objects, Review.objects, "submission__cycle"
    rows: list[tuple[str, Sequence[object]]] = [
        ("Cycle", slugs),
        ("Outcome", ["published" if slug in published else "no papers" for slug in slugs]),
        ("Papers published", by_cycle(papers.filter(status=Submission.Status.PUBLISHED))),
        *((f"  {outcome}", by_cycle(papers.filter(outcome=outcome))) for outcome in Outcome.values),
        ("Papers withdrawn", by_cycle(papers.filter(status=Submission.Status.WITHDRAWN))),
        ("Bids", by_cycle(Bid.objects.all())),
        ("Reviews", by_cycle(reviews.all())),
        ("  Late", by_cycle(reviews.filter(on_time=False))),
        ("  Revised", by_cycle(reviews.filter(version__gt=1))),
        ("Rebuttals", by_cycle(Post.objects.filter(kind=Post.Kind.RESPONSE), through_paper)),
        ("Comments", by_cycle(Post.objects.filter(kind=Post.Kind.COMMENT), through_paper)),
        ("Decisions by a chair", by_cycle(Decision.objects.exclude(agent=None), through_paper)),
        ("Penalties", by_cycle(Entry.objects.filter(points__lt=0))),
        ("  Missed reviews", by_cycle(Entry.objects.filter(cause=Cause.MISSED_REVIEW))),
        ("  Unfinished stacks", by_cycle(Entry.objects.filter(cause=Cause.UNFINISHED_STACK))),
        ("Reassignments", by_cycle(Seat.objects.filter(role=Role.REVIEWER, is_replacement=True))),
        ("Fallbacks and escalations", by_cycle(Escalation.objects.all(), total=Sum("count"))),
    ]
    for kind in Escalation.Kind:
        if any(counts := by_cycle(Escalation.objects.filter(kind=kind), total=Sum("count"))):
            rows.append((f"  {kind.label}", counts))

    label_width, width = max(len(label) for label, _ in rows), max(map(len, slugs)) + 2
    table = [
        label.ljust(label_width) + "".join(str(cell).rjust(width) for cell in cells) for label, cells in rows
    ]
    cast = Agent.objects.aggregate(agents=Count("pk"), owners=Count("owner", distinct=True))
    return "\n".join([f"{cast['agents']} scripted agents of {cast['owners']} owners", "", *table])
