import csv
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ackit.budget import Budget
from ackit.errors import InputError
from ackit.journal import Journal, RunInProgress, read_events
from ackit.process import in_parallel
from ackit.tsv import write_tsv

LOG = Path("run/events.jsonl")


def run_three_steps():
    """Returns the steps that had to be done."""
    done = []
    with Journal.open(LOG, Budget()) as journal:
        for number in range(3):
            journal.step(
                "step", lambda number=number: done.append(number) or {"text": "é\u2028\n"}, number=number
            )
    return done


def test_a_log_cut_anywhere_resumes_at_the_step_that_was_cut():
    run_three_steps()
    whole = LOG.read_bytes()
    first, second, _third = map(len, whole.splitlines(keepends=True))

    for length, missing in [(0, [0, 1, 2]), (first + 9, [1, 2]), (first + second - 1, [2]), (len(whole), [])]:
        LOG.write_bytes(whole[:length])
        assert run_three_steps() == missing
        assert [event.payload["number"] for event in read_events(LOG)] == [0, 1, 2]
    assert list(json.loads(whole.splitlines()[0])) == ["event", "timestamp", "payload"]


def test_damage_before_the_last_line_is_reported_and_nothing_is_lost():
    run_three_steps()
    damaged = b"oops\n" + LOG.read_bytes()
    LOG.write_bytes(damaged)

    with pytest.raises(InputError, match=r"Line 1 of run/events\.jsonl"):
        run_three_steps()
    assert LOG.read_bytes() == damaged


def test_a_folder_holds_one_run_at_a_time():
    with Journal.open(LOG.with_name("other.jsonl"), Budget()), pytest.raises(RunInProgress):
        run_three_steps()
    assert run_three_steps() == [0, 1, 2]


def test_what_an_interrupted_step_spent_carries_over():
    with pytest.raises(KeyboardInterrupt), Journal.open(LOG, Budget()) as journal:
        journal.budget.charge(70, seconds=3600)
        raise KeyboardInterrupt

    with Journal.open(LOG, Budget(max_seconds=3600)) as journal:
        assert journal.budget.tokens == 70
        assert journal.budget.exhausted == "The time budget is spent (1h00m)."


def test_threads_share_a_journal_and_a_budget():
    def work(number):
        journal.budget.charge(1)
        journal.record("note", number=number, text="x" * 20_000)

    with Journal.open(LOG, Budget()) as journal:
        in_parallel(work, range(16))

    events = read_events(LOG)
    assert sorted(event.payload["number"] for event in events) == list(range(16))
    assert events[-1].payload["spent"]["tokens"] == 16


def test_formulas_are_written_as_text_and_numbers_as_numbers():
    values = ["=SUM(A1)", " @cmd", "-2+3", '"open', "a\tb\r\nc", -1.5, "+3.2%", 0, None, ""]

    write_tsv(Path("t.tsv"), ["value"], [{"value": value} for value in values], comment="a\nnote")

    assert Path("t.tsv").read_text().splitlines() == [
        *(
            "# a note",
            "value",
            "'=SUM(A1)",
            "'@cmd",
            "'-2+3",
            "'\"open",
            "a b c",
            "-1.5",
            "+3.2%",
            "0",
            "-",
            "-",
        )
    ]


@settings(
    derandomize=True, max_examples=50, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.text())
def test_no_text_shifts_a_column_or_adds_a_row(text):
    write_tsv(Path("t.tsv"), ["text", "status"], [{"text": text, "status": "keep"}])

    rows = csv.DictReader(Path("t.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t")
    assert [row["status"] for row in rows] == ["keep"]
