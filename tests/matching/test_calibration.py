import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.matching.calibration import error_rates
from reviews.calibration import calibrate


@pytest.mark.parametrize(
    ("papers", "reviewers", "scores", "expected"),
    [
        ([], [], [], {}),
        (["a"], ["x"], [4], {"a": 4}),
        (["a", "a"], ["x", "y"], [1, 4], {"a": 2.5}),
        (["a", "b"], ["x", "x"], [1, 4], {"a": 1, "b": 4}),
        (["a", "a", "b", "b"], ["x", "y", "x", "y"], [3, 3, 3, 3], {"a": 3, "b": 3}),
        ([(1, 2), (1, 2), None, None], [1, "x", 2.5, ()], [1, 2, 3, 5], {(1, 2): 1.5, None: 4}),
    ],
)
def test_reviews_that_cannot_show_an_offset_give_the_plain_mean(papers, reviewers, scores, expected):
    assert calibrate(papers, reviewers, scores) == expected


def test_a_paper_is_not_marked_down_for_drawing_the_harsh_reviewer():
    offsets = {"harsh": -1, "fair": 0, "kind": 1}
    reviews = [(quality, name, quality + offset) for quality in (2, 3, 4) for name, offset in offsets.items()]
    scores = calibrate(*zip(*reviews, ("unlucky", "harsh", 3), ("lucky", "kind", 3), strict=True))
    assert scores == pytest.approx({2: 2, 3: 3, 4: 4, "unlucky": 4, "lucky": 2}, abs=0.01)


@pytest.mark.parametrize(("scores", "message"), [([1], "same length"), ([1, np.nan], "finite")])
def test_bad_scores_are_refused(scores, message):
    with pytest.raises(ValueError, match=message):
        calibrate(["a", "b"], ["x", "y"], scores)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(1, 5)), min_size=1))
def test_neither_the_order_of_reviews_nor_the_scale_matters(reviews):
    papers, reviewers, scores = map(np.array, zip(*reviews, strict=True))
    calibrated = calibrate(papers, reviewers, scores)
    moved = calibrate(papers[::-1], reviewers[::-1], 10 * scores[::-1] + 7)
    assert moved == pytest.approx({paper: 10 * score + 7 for paper, score in calibrated.items()}, abs=1e-3)


@pytest.mark.parametrize(("cycles", "offset_spread", "most"), [(1, 0.7, 0.82), (4, 0.7, 0.73), (1, 0, 1.02)])
def test_calibration_cuts_errors_in_the_top_quarter_and_does_no_harm(cycles, offset_spread, most):
    raw, calibrated = error_rates(cycles, offset_spread, runs=20)
    assert calibrated <= most * raw
