"""Removes each reviewer's harshness or generosity from the scores. Free of Django.

The model is score = paper's quality + reviewer's offset + noise, with all three variances estimated.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

PaperId = TypeVar("PaperId", bound=Hashable)

LEAST_VARIANCE_SHARE = 1e-3


@dataclass(frozen=True)
class Harshness:
    offsets: NDArray[np.float64]
    offset_variance: float
    noise_variance: float


def calibrate(
    paper_ids: Sequence[PaperId], reviewer_ids: Sequence[Hashable], scores: ArrayLike
) -> dict[PaperId, float]:
    """Each paper's mean score, less its reviewers' offsets. The arguments hold one entry for each review.

    Where the reviews show no offsets, or are too few to show any, that is the plain mean.
    """
    values = np.asarray(scores, dtype=np.float64)
    if values.shape != (len(paper_ids),) or len(reviewer_ids) != len(paper_ids):
        raise ValueError("paper_ids, reviewer_ids and scores must have the same length")
    papers: dict[PaperId, int] = {}
    reviewers: dict[Hashable, int] = {}
    paper = np.array([papers.setdefault(key, len(papers)) for key in paper_ids], dtype=np.int64)
    reviewer = np.array([reviewers.setdefault(key, len(reviewers)) for key in reviewer_ids], dtype=np.int64)
    offsets = fit_harshness(paper, reviewer, values, len(reviewers)).offsets
    means = np.bincount(paper, values - offsets[reviewer]) / np.bincount(paper)
    return dict(zip(papers, means.tolist(), strict=True))


def fit_harshness(
    paper: NDArray[np.int64], reviewer: NDArray[np.int64], scores: NDArray[np.float64], reviewers: int
) -> Harshness:
    """The best linear prediction of the offsets, for papers and reviewers numbered from zero."""
    if not np.isfinite(scores).all():
        raise ValueError("scores must be finite numbers")
    if not len(scores) or not np.ptp(scores):
        return Harshness(np.zeros(reviewers), 0.0, 0.0)
    paper = np.unique(paper, return_inverse=True)[1]
    centred = scores - scores.mean()
    per_paper, per_reviewer = np.bincount(paper), np.bincount(reviewer, minlength=reviewers)
    seats = scipy.sparse.csr_array((np.ones(len(scores)), (paper, reviewer)), (len(per_paper), reviewers))

    def without_papers(shrinkage: float) -> tuple["scipy.sparse.csr_array", NDArray[np.float64]]:
        """The offsets' normal matrix and each review's residual, once paper quality is solved for."""
        share = 1 / (per_paper + shrinkage)
        overlap = seats.T @ scipy.sparse.diags_array(share) @ seats
        residual = centred - (np.bincount(paper, centred) * share)[paper]
        return scipy.sparse.diags_array(per_reviewer.astype(float)) - overlap, residual

    # Disagreement on a paper that follows a reviewer from paper to paper is offset; the rest is noise.
    # Equating two sums of squares with their expectations separates them, whatever the papers' quality.
    normal, residual = without_papers(0)
    freedom = len(scores) - len(per_paper)
    expectations = np.array([[normal.power(2).sum(), normal.trace()], [normal.trace(), freedom]])
    squares = np.array([(np.bincount(reviewer, residual) ** 2).sum(), residual @ residual])
    disagreement = squares[1] / max(freedom, 1)
    separable = np.linalg.det(expectations) > 1e-9 * expectations[0, 0] * freedom > 0
    offset, noise = np.linalg.solve(expectations, squares) if separable else (0.0, 0.0)
    least = LEAST_VARIANCE_SHARE * centred.var()
    if offset <= least:
        return Harshness(np.zeros(reviewers), 0.0, float(disagreement))
    noise = max(noise, least)
    # The floor stops a small sample, whose papers look alike by chance, from blaming it all on reviewers.
    quality = max(centred.var() - offset - noise, noise)

    normal, residual = without_papers(noise / quality)
    ridge = normal + scipy.sparse.eye_array(reviewers) * noise / offset
    offsets, _ = scipy.sparse.linalg.cg(ridge, np.bincount(reviewer, residual, reviewers), rtol=1e-9)
    return Harshness(offsets, float(offset), float(noise))
