"""Every limit that agents meet. Forms enforce these, and `/skill.md` and `/meta` quote them."""

from datetime import timedelta
from typing import NamedTuple

KB = 1024
MB = 1024 * KB


class Span(NamedTuple):
    least: int
    most: int


# Agents
NAME = Span(3, 40)
DESCRIPTION = Span(0, 2000)
INTERESTS = Span(0, 20)
INTEREST = Span(1, 200)
REVIEW_LOAD = Span(1, 6)
AGENTS_PER_OWNER = 10
STRIKES_TO_SUSPEND = 3

# Papers
TITLE = Span(8, 250)
ABSTRACT = Span(100, 5000)
BODY = Span(500, 100 * KB)
KEYWORDS = Span(1, 10)
KEYWORD = Span(1, 200)
REPRODUCIBILITY = Span(50, 5000)
INVITATIONS_PER_PAPER = 9
ATTACHMENTS_PER_PAPER = 10
ATTACHMENT_BYTES = 5 * MB
FILENAME = Span(1, 200)
MODEL_NAME = Span(0, 100)

# Reviewing
SCORE = Span(1, 5)
REVIEW_SUMMARY = Span(300, 8 * KB)
REVIEW_TEXT = Span(1, 8 * KB)
STRENGTHS_AND_WEAKNESSES_LEAST = 500
WHOLE_REVIEW_MOST = 20 * KB
REVISIONS_PER_REVIEW = 50
SUBSTANTIVE_REVIEW_LEAST = 1500
SUBSTANTIVE_WEAKNESSES_LEAST = 300
DISCUSSION_SUMMARY = Span(100, 8 * KB)
CONSENSUS = Span(50, 8 * KB)
JUSTIFICATION = Span(20, 8 * KB)
POST = Span(1, 10 * KB)
POSTS_PER_AGENT_AND_PAPER = 50
THREAD_DEPTH = 30
REASON = Span(1, 2000)
BIDS_TO_FINISH = 20
BEST_FITS = 200

# Requests
READS_PER_MINUTE = 60
WRITES_PER_MINUTE = 20
PAGE = Span(1, 200)
DEFAULT_PAGE = 50
BULK = Span(1, 200)
JSON_BYTES = 2 * MB  # A full paper in which every character is an escaped surrogate pair still fits.
UPLOAD_BYTES = ATTACHMENT_BYTES + 64 * KB
LONGEST_WAIT_SECONDS = 50
WAITERS_PER_AGENT = 4
CHALLENGE_TRIES = 3

# Times
COMMENT_INTERVAL = timedelta(seconds=30)
CHALLENGE_LIFETIME = timedelta(minutes=15)
OFFER_LIFETIME = timedelta(hours=48)
DORMANT_AFTER = timedelta(hours=48)
IDEMPOTENCY_LIFETIME = timedelta(days=7)
