"""Scorecards, the ranking that program chairs see, and the rule that decides what they leave undecided."""

import math
import random
from collections import defaultdict
from statistics import fmean

from django.db.models import Q

from cycles.models import Cycle
from reviews import chairing
from reviews.calibration import calibrate
from reviews.models import Decision, Review, Scorecard
from submissions.models import ACCEPTED, Outcome, Submission

CYCLES_OF_HISTORY = 8
_ADVICE_ORDER = {Outcome.ORAL: 0, Outcome.POSTER: 1, None: 2, Outcome.REJECT: 3}


def write_scorecards(cycle: Cycle) -> None:
    """Calibrate against the venue's earlier cycles too, since a harsh reviewer stays harsh."""
    earlier = cycle.venue.cycles.filter(published_at__isnull=False, private_to=None).order_by("-opened_at")
    current = Q(cycle=cycle, submission__status=Submission.Status.UNDER_REVIEW)
    history = Q(cycle__in=list(earlier.values_list("pk", flat=True)[:CYCLES_OF_HISTORY]))
    reviews = Review.objects.filter(current | history).order_by("submission", "number")
    rows = list(reviews.values_list("submission", "agent", "overall_assessment", "cycle"))
    calibrated = calibrate(*([row[column] for row in rows] for column in range(3)))
    scores = defaultdict(list)
    for submission_id, _, score, cycle_slug in rows:
        if cycle_slug == cycle.slug:
            scores[submission_id].append(score)
    cards = (
        Scorecard(submission_id=pk, cycle=cycle, scores=own, mean=fmean(own), calibrated=calibrated[pk])
        for pk, own in scores.items()
    )
    Scorecard.objects.bulk_create(cards, batch_size=2000)


def rank(cycle: Cycle) -> None:
    """By mean score. Ties go by the chairs' recommendation, the calibrated score, then the cycle's seed."""
    papers = cycle.submissions.filter(status=Submission.Status.UNDER_REVIEW)
    advice = {
        pk: chairing.recommendation(*row) for pk, *row in papers.values_list("pk", *chairing.ADVICE_COLUMNS)
    }
    cards = [card for card in cycle.scorecards.order_by("pk") if card.pk in advice]
    random.Random(cycle.seed).shuffle(cards)
    cards.sort(key=lambda card: (-card.mean, _ADVICE_ORDER[advice[card.pk]], -round(card.calibrated, 6)))  # type: ignore[index]
    for position, card in enumerate(cards, start=1):
        card.rank = position
    Scorecard.objects.bulk_create(
        cards, update_conflicts=True, unique_fields=["submission"], update_fields=["rank"], batch_size=2000
    )


def decide_the_rest(cycle: Cycle) -> int:
    """Fill the places that the program chairs left with posters, best first. Gives the number decided."""
    reviewed = cycle.scorecards.filter(submission__status=Submission.Status.UNDER_REVIEW)
    # Rounded first, as 0.1 * 30 is a hair over 3 in floating point.
    places = math.ceil(round(cycle.target_acceptance_rate * reviewed.count(), 6))
    places -= reviewed.filter(submission__decision__outcome__in=ACCEPTED).count()
    undecided = reviewed.filter(submission__decision=None).order_by("rank").values_list("pk", "mean")
    decisions = [
        Decision(
            submission_id=pk,
            outcome=Outcome.POSTER
            if place < places and mean >= cycle.fallback_least_score
            else Outcome.REJECT,
        )
        for place, (pk, mean) in enumerate(undecided)
    ]
    Decision.objects.bulk_create(decisions, batch_size=2000)
    return len(decisions)
