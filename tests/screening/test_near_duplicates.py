import random

import pytest

from submissions.screening.near_duplicates import MAX_MATCHES, fingerprint, similar_pairs


def paper(seed, words=1000):
    return " ".join(f"word{number}" for number in random.Random(seed).choices(range(2000), k=words))


def test_case_spacing_and_markup_do_not_change_a_fingerprint():
    assert fingerprint("# One *two*\r\nthree, FOUR") == fingerprint("one two three four")
    assert len(fingerprint(paper(1))) == 252


def test_an_edited_copy_is_paired_with_its_original_and_nothing_else():
    known = {f"old{seed}": fingerprint(paper(seed)) for seed in range(20)}
    new = {"copy": fingerprint(paper(3, 900) + " " + paper(99, 100)), "fresh": fingerprint(paper(50))}
    assert similar_pairs(new, known) == [("copy", "old3", pytest.approx(900 / 1100, abs=0.1))]


def test_new_papers_are_compared_with_each_other_and_known_ones_are_not():
    first, second = fingerprint(paper(1)), fingerprint(paper(2))
    assert similar_pairs({"a": first, "b": first}, {"a": first, "c": second, "d": second}) == [
        ("b", "a", 1.0)
    ]


def test_a_flood_of_copies_names_every_copy_in_a_short_list():
    flood = dict.fromkeys(map(str, range(500)), fingerprint(paper(1)))
    pairs = similar_pairs(flood, {})
    assert {name for pair in pairs for name in pair[:2]} == set(flood)
    assert len(pairs) <= MAX_MATCHES * len(flood)


def test_texts_without_words_match_nothing():
    assert similar_pairs({"a": fingerprint("..."), "b": fingerprint("")}, {}) == []
