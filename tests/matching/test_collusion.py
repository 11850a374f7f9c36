import pytest

from benchmarks.matching.rings import simulate
from reviews.collusion import CycleRecord, find_rings


def cycle(favours, favour_score=5):
    """Twenty owners with a paper each, which two neighbours score 3 and each friend scores as told."""
    neighbours = [(f"p{n}", f"o{(n + step) % 20}") for n in range(20) for step in (1, 2)]
    friends = [(f"p{author}", f"o{friend}") for friend, author in favours]
    return CycleRecord(
        authors=((f"p{n}", f"o{n}") for n in range(20)),
        eager_bids=iter([(f"p{n}", f"o{(n + 3) % 20}") for n in range(20)] + friends + friends),
        reviews=iter([(*seat, 3) for seat in neighbours] + [(*seat, favour_score) for seat in friends]),
    )


def test_the_report_sets_what_a_pair_did_against_what_was_expected():
    (ring,) = find_rings(cycle([(0, 10), (10, 0)]) for _ in range(4))
    assert (ring.owners, ring.eager_bids, ring.reviews) == (("o0", "o10"), 8, 8)
    assert (ring.mean_score, ring.expected_score) == (5, 3)
    assert ring.expected_eager_bids == pytest.approx(8 * 2 * 2 / 22)
    assert ring.p_value < 1e-6


def test_passing_favours_round_a_circle_hides_nothing():
    (ring,) = find_rings(cycle([(0, 5), (5, 10), (10, 0), (15, 0)]) for _ in range(6))
    assert ring.owners == ("o0", "o5", "o10")


def test_an_admirer_cannot_bring_suspicion_on_an_author():
    assert find_rings(cycle([(0, 10)]) for _ in range(8)) == []


def test_eager_bids_with_ordinary_scores_are_no_ring():
    assert find_rings(cycle([(0, 10), (10, 0)], favour_score=3) for _ in range(8)) == []


@pytest.mark.parametrize(
    "cycles",
    [
        [],
        [CycleRecord([], [], [])],
        [CycleRecord([(1, "a")], [(1, "b")], [])],
        [CycleRecord([(1, "a")], [], [(1, "b", 5)])],
        [CycleRecord([(1, "a"), (2, "b")], [(1, "b"), (2, "a"), (3, "c")], [(1, "b", 5), (2, "a", 5)])],
    ],
)
def test_a_thin_history_names_nobody(cycles):
    assert find_rings(cycles) == []


def test_a_simulated_ring_wins_half_its_seats_under_the_cap_and_is_named():
    cycles, won = simulate(owners=90, ring=4, cycles=6, cap=0.5, seed=0)
    assert won == pytest.approx(0.5, abs=0.1)
    assert [ring.owners for ring in find_rings(cycles)] == [(0, 1, 2, 3)]


def test_honest_owners_in_small_fields_are_not_named():
    assert find_rings(simulate(owners=90, ring=0, cycles=6, cap=0.5, seed=0)[0]) == []
