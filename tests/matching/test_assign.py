import itertools
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from reviews.matching import PaperIndex, assign, assignment

NAN = np.nan


def contested(size=120):
    """Every paper wants the same reviewers, which takes several rounds to settle."""
    return np.linspace(0, 5, size) + np.random.default_rng(0).random((size, size))


def seat_shares(scores, loads, draws=200, owners=None, **options):
    owners = owners or range(scores.shape[1])
    seats = Counter(
        (paper, owners[reviewer])
        for seed in range(draws)
        for paper, reviewer in assign(scores, loads, owners=owners, seed=seed, **options).pairs.tolist()
    )
    return {seat: count / draws for seat, count in seats.items()}


@pytest.mark.parametrize(
    ("scores", "loads", "per_paper"),
    [
        (np.empty((0, 0)), [], 3),
        (np.empty((0, 2)), [1, 1], []),
        (np.empty((2, 0)), [], 3),
        (np.ones((2, 2)), [0, 0], 3),
        (np.ones((2, 2)), [1, 1], 0),
        (np.full((2, 2), NAN), [1, 1], 3),
    ],
)
def test_having_nobody_to_seat_is_a_result(scores, loads, per_paper):
    result = assign(scores, loads, per_paper=per_paper, max_probability=0.5, fair=True)
    assert (result.pairs.shape, result.pairs.dtype, result.optimal) == ((0, 2), np.int64, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scores": np.ones(2)}, "papers by reviewers"),
        ({"scores": np.array([[1, np.inf], [1, 1]])}, "finite"),
        ({"scores": np.array([["a", "b"], ["c", "d"]])}, "must be numbers"),
        ({"loads": [1]}, "one for each reviewer"),
        ({"loads": [1, -1]}, "loads must be whole"),
        ({"loads": [1, 1.5]}, "loads must be whole"),
        ({"loads": [1, None]}, "loads must be whole"),
        ({"per_paper": [1, 1, 1]}, "one for each paper"),
        ({"owners": ["a"]}, "one label for each reviewer"),
        ({"owners": [[], []]}, "hashable"),
        ({"max_probability": 0}, "max_probability"),
        ({"max_probability": NAN}, "max_probability"),
        ({"seed": -1}, "seed"),
        ({"time_budget": -1}, "time_budget"),
        ({"max_rounds": 1.5}, "max_rounds"),
    ],
)
def test_a_bad_argument_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        assign(**{"scores": np.ones((2, 2)), "loads": [1, 1], **change})


@pytest.mark.parametrize(("scale", "shift"), [(1e-310, 0), (1.7e308, 0), (1, 1e12), (1, -1e12)])
def test_the_scale_of_the_scores_does_not_matter(scale, shift):
    scores = np.array([[1, 0.9, -1], [0.9, -1, -0.9]]) * scale + shift
    assert assign(scores, [1, 1, 1], per_paper=1).pairs.tolist() == [[0, 1], [1, 0]]


def test_filling_a_seat_beats_any_score():
    assert assign(np.array([[1e9, 0], [0, NAN]]), [1, 1], per_paper=1).pairs.tolist() == [[0, 1], [1, 0]]


def test_huge_loads_and_demands_cost_nothing():
    assert len(assign(np.ones((2, 3)), np.inf, per_paper=10**15).pairs) == 6


def test_a_replacement_reads_only_the_papers_that_lack_a_reviewer():
    read = set()

    class Rows:
        shape = (1000, 2)

        def __getitem__(self, rows):
            read.update(range(rows.start, rows.stop))
            return np.tile([0.0, 1.0], (rows.stop - rows.start, 1))

    assert assign(Rows(), [1, 1], per_paper=np.arange(1000) == 700).pairs.tolist() == [[700, 1]]
    assert read == {700}


def test_chairs_get_balanced_stacks():
    scores = np.random.default_rng(0).random((1000, 4)) + np.arange(4)
    pairs = assign(scores, 250, per_paper=1, max_probability=0.5, fair=True).pairs
    assert pairs[:, 0].tolist() == list(range(1000))
    assert np.bincount(pairs[:, 1]).tolist() == [250] * 4


@pytest.mark.parametrize("cap", [0.5, 0.3])
def test_an_owner_with_many_eager_agents_wins_a_paper_only_as_often_as_the_cap_allows(cap):
    scores = np.random.default_rng(0).random((3, 12))
    scores[0, :4] = 100
    shares = seat_shares(scores, 1, owners=["ring"] * 4 + list("abcdefgh"), per_paper=2, max_probability=cap)
    assert shares[0, "ring"] == pytest.approx(cap, abs=0.1)
    assert max(shares.values()) <= cap + 0.1


def test_the_cap_yields_only_on_the_paper_that_needs_it_and_there_evenly():
    scores = np.array([[9, 3, 2, 1, NAN, NAN], [9, 5, 4, 3, 2, 1]])
    shares = seat_shares(scores, 2, draws=150, max_probability=0.5)
    expected = {(0, owner): 0.75 for owner in range(4)} | {(1, owner): 0.5 for owner in range(6)}
    assert shares == pytest.approx(expected, abs=0.12)


def test_fairness_trades_a_little_of_the_total_for_the_worst_paper():
    scores = np.array([[1.0, 0.5], [0.5, 0.1]])
    assert assign(scores, 1, per_paper=1).pairs.tolist() == [[0, 0], [1, 1]]
    assert assign(scores, 1, per_paper=1, fair=True).pairs.tolist() == [[0, 1], [1, 0]]


def test_fairness_does_not_pay_dearly_for_a_small_lift():
    scores = np.array([[1.0, 0.2], [0.4, 0.1]])
    assert assign(scores, 1, per_paper=1, fair=True).pairs.tolist() == [[0, 0], [1, 1]]


def test_fairness_lifts_the_worst_of_many_papers_for_under_a_hundredth_of_the_total():
    scores = contested()
    plain, fair = (
        scores[*assign(scores, 3, fair=fair).pairs.T].reshape(-1, 3).sum(1) for fair in (False, True)
    )
    assert fair.min() > plain.min() + 1
    assert fair.sum() >= 0.99 * plain.sum()


@pytest.mark.parametrize("load", [2, 4])
@pytest.mark.parametrize("budget", [0, 2, 3, 100])
def test_rounds_and_seed_repeat_a_run_that_had_a_time_budget(monkeypatch, budget, load):
    monkeypatch.setattr(assignment, "monotonic", itertools.count().__next__)
    options = {"max_probability": 0.5, "fair": True, "seed": 7}
    first = assign(contested(), load, time_budget=budget, **options)
    again = assign(contested(), load, max_rounds=first.rounds, **options)
    assert len(first.pairs) == 120 * min(load, 3)
    assert (again.pairs.tolist(), again.rounds, again.optimal) == (
        first.pairs.tolist(),
        first.rounds,
        first.optimal,
    )


def test_a_search_that_was_cut_short_does_not_claim_to_be_optimal():
    scores = contested()
    cut, whole = assign(scores, 5, time_budget=0), assign(scores, 5)
    assert (cut.optimal, cut.rounds, whole.optimal) == (False, 1, True)
    assert scores[*cut.pairs.T].sum() < scores[*whole.pairs.T].sum()


def test_importing_these_modules_and_querying_an_index_loads_nothing_heavy(tmp_path, request):
    stored = tmp_path / "index"
    stored.write_bytes(PaperIndex(["graph theory", "protein folding"]).dumps())
    script = f"""
import sys, reviews.calibration, reviews.collusion
from reviews.matching import PaperIndex
print(PaperIndex.loads(open({str(stored)!r}, "rb").read()).closest(["proteins"], 1))
print(sorted({{"django", "onnxruntime", "pandas", "scipy.sparse", "sklearn"}} & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=request.config.rootpath, text=True)
    assert output.split() == ["[1]", "[]"]
