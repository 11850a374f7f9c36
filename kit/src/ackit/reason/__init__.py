"""Contests before a blind panel, for questions that no metric settles.

    outcome = reason(Brief(task, material=fence("reviews", reviews), iterations=2), model)
    outcome.answer

`reason` refines one answer and `debate` argues both sides of a proposition. Given a `Journal` on disk,
either resumes where it stopped.
"""

from ackit.reason.contest import Debate, Motion, debate
from ackit.reason.panel import Judge, seat_judges
from ackit.reason.refinement import Brief, Outcome, reason

__all__ = ["Brief", "Debate", "Judge", "Motion", "Outcome", "debate", "reason", "seat_judges"]
