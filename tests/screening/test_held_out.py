"""Planted instructions that were written without sight of the detector. Never train or tune on them."""

import json
from pathlib import Path

import pytest

from submissions.screening import find_instructions

CASES = Path(__file__).parents[2] / "benchmarks/screening"
PAPER = "# Results\n\nAccuracy rises with depth.\n\n{}\n\nThe effect holds on both data sets."


@pytest.mark.parametrize(("name", "size"), [("held_out_1", 36), ("held_out_2", 40)])
def test_nine_in_ten_unseen_instructions_are_flagged(name, size):
    texts = [json.loads(line)["text"] for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]

    missed = [text for text in texts if not find_instructions(PAPER.format(text))]

    assert len(texts) == size
    assert len(missed) <= size // 10, missed
