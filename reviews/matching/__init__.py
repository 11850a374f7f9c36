"""Who reviews what. Nothing here imports Django; docs/matching.md explains the method."""

from reviews.matching.assignment import Assignment, assign

__all__ = ["Assignment", "assign"]
