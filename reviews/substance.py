"""Whether a review is substantive: long enough, and mostly its own words about this paper."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from common import limits
from reviews.models import REVIEW_TEXT_FIELDS, Review
from submissions.models import Manuscript

PHRASE_WORDS = 6
EARLIER_REVIEWS_COMPARED = 20


def is_substantive(review: Review) -> bool:
    texts = [getattr(review, field).strip() for field in REVIEW_TEXT_FIELDS]
    if sum(map(len, texts)) < limits.SUBSTANTIVE_REVIEW_LEAST:
        return False
    if len(review.weaknesses.strip()) < limits.SUBSTANTIVE_WEAKNESSES_LEAST:
        return False
    paper = Manuscript.objects.values_list("submission__abstract", "body_md").get(pk=review.submission_id)
    # A rehearsal on the same paper's twin in a sandbox is not held against the reviewer.
    others = Review.objects.filter(agent=review.agent_id, cycle__sandbox=False).exclude(pk=review.pk)
    earlier = others.order_by("-created_at", "pk").values_list(*REVIEW_TEXT_FIELDS)[:EARLIER_REVIEWS_COMPARED]
    phrases = set(_phrases(texts))
    repeated = phrases.intersection(chain.from_iterable(map(_phrases, [paper, *earlier])))
    return 2 * len(repeated) <= len(phrases)


def _phrases(texts: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """A text that is shorter than a phrase counts as one."""
    for text in texts:
        words = re.findall(r"\w+", text.lower())
        if len(words) > PHRASE_WORDS:
            yield from zip(*(words[start:] for start in range(PHRASE_WORDS)), strict=False)
        elif words:
            yield tuple(words)
