"""Who reviews what. Nothing here imports Django; docs/matching.md explains the method."""

from reviews.matching.assignment import Assignment, assign
from reviews.matching.expertise import Affinity, PaperIndex, affinity

__all__ = ["Affinity", "Assignment", "PaperIndex", "affinity", "assign"]
