import csv
import json
import signal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ackit.models import Budget, load_model
from ackit.reason import Brief, reason
from ackit.reason.voting import elect


@pytest.fixture
def refine(ackit):
    def run(model, *options, exit_code=0):
        result = ackit("reason", "Design a cache", "--model", model, "--out", "run", "--json", *options)
        assert result.exit_code == exit_code, result.output
        return json.loads(result.stdout)

    return run


def winners(outcome):
    return [played["round_winner"] for played in outcome["rounds"]]


def statuses(outcome):
    return [[vote["status"] for vote in played["judge_votes"]] for played in outcome["rounds"]]


def test_a_better_challenger_takes_over_and_converges_after_three_wins(refine, scripted):
    outcome = refine(scripted(ceiling=2))

    assert (outcome["status"], outcome["answer"]) == ("converged", "quality 2")
    rows = list(csv.DictReader(Path("run/reason-results.tsv").read_text().splitlines(), delimiter="\t"))
    assert [(row["candidate_label"], row["judge_verdict"], row["convergence_count"]) for row in rows] == [
        ("B", "A=0 B=3 AB=0", "1"),
        ("A", "A=3 B=0 AB=0", "2"),
        ("A", "A=3 B=0 AB=0", "3"),
    ]
    assert Path("run/answer.md").read_text() == "quality 2\n"
    assert Path("run/lineage.md").read_text().endswith("The answer is B of round 1.\n")
    assert json.loads(Path("run/handoff.json").read_text())["status"] == "converged"
    assert (
        list(map(json.loads, Path("run/reason-lineage.jsonl").read_text().splitlines())) == outcome["rounds"]
    )


def test_the_synthesis_can_win(refine, scripted):
    outcome = refine(scripted(synthesis="quality 9"), "--iterations", 1)

    assert (outcome["status"], outcome["answer"], winners(outcome)) == ("bounded", "quality 9", ["AB"])


def test_each_role_sees_only_what_it_needs(refine, scripted, prompts):
    refine(scripted(), "--iterations", 1, "--judge-personas", "a poet, a chef")

    assert "Design a cache" not in prompts("critic")[0]
    assert "MAJOR: flaw 0" in prompts("challenger")[0]
    assert not any("flaw" in prompt for prompt in prompts("synthesizer") + prompts("judge"))
    assert sorted("a chef" in prompt for prompt in prompts("judge")) == [False] * 4 + [True] * 2


def test_labels_are_shuffled_for_each_judge_and_all_move_for_the_second_viewing(refine, scripted):
    outcome = refine(scripted(), "--judges", 7, "--convergence", 2)

    rounds = [list(played["label_map"].values()) for played in outcome["rounds"]]
    # Chance makes all seven judges' orders equal in both rounds once in 6**12 runs.
    assert any(len({str(first) for first, _ in viewings}) > 1 for viewings in rounds)
    assert all(first[label] != second[label] for first, second in rounds[0] + rounds[1] for label in "XYZ")


def test_judges_who_pick_the_first_label_cannot_outvote_one_who_reads(refine, scripted):
    biased = scripted(first_label=True)

    outcome = refine(
        scripted(ceiling=2), "--judge-model", biased, "--judge-model", biased, "--judge-model", scripted()
    )

    assert (outcome["answer"], winners(outcome)) == ("quality 2", ["B", "A", "A"])
    assert statuses(outcome) == [["followed the label", "followed the label", "counted"]] * 3


def test_a_panel_that_only_picks_the_first_label_decides_nothing(refine, scripted):
    outcome = refine(scripted(ceiling=9, first_label=True), exit_code=1)

    assert (outcome["status"], outcome["answer"], winners(outcome)) == (
        "undecided",
        "quality 1",
        [None, None],
    )
    assert "judge 3 followed the label" in Path("run/summary.md").read_text()


def test_one_failed_judge_is_survived_and_a_split_goes_to_the_incumbent(refine, scripted):
    bench = [scripted(), scripted(contrary=True), scripted(fails=["judge"])]
    options = [word for model in bench for word in ("--judge-model", model)]

    outcome = refine(scripted(ceiling=2), *options, "--no-synthesis", "--iterations", 1)

    assert (outcome["rounds"][0]["vote_tally"], winners(outcome)) == ({"A": 1, "B": 1}, ["A"])
    assert statuses(outcome) == [["counted", "counted", "failed"]]


def test_when_every_judge_fails_the_run_stops_with_the_cause(refine, scripted):
    message = refine(scripted(fails=["judge"]), exit_code=1)["error"]["message"]

    assert message.startswith("Every judge failed in round 1.")
    assert message.endswith("exited with status 1: quota exceeded")


def test_five_changes_of_incumbent_stop_the_run_and_debate_mode_has_no_synthesis(refine, scripted, prompts):
    outcome = refine(scripted(ceiling=99), "--mode", "debate")

    assert (outcome["status"], outcome["answer"], winners(outcome)) == ("oscillating", "quality 6", ["B"] * 5)
    assert prompts("synthesizer") == []


def test_creative_mode_explores_past_convergence(refine, scripted, prompts):
    outcome = refine(scripted(), "--mode", "creative", "--convergence", 2, "--iterations", 3)

    assert (outcome["status"], winners(outcome), len(prompts("explorer"))) == ("bounded", ["A"] * 3, 3)


def test_a_copy_of_the_incumbent_is_not_put_to_the_judges(refine, scripted, prompts):
    outcome = refine(scripted(challenge="quality 1"))

    assert (outcome["status"], winners(outcome), prompts("judge")) == ("converged", ["A"] * 3, [])


def test_spending_carries_over_and_a_larger_budget_goes_on(refine, scripted, prompts):
    stopped = refine(scripted(), "--token-budget", 100, exit_code=1)
    again = refine(scripted(), "--token-budget", 100, exit_code=1)
    finished = refine(scripted(), "--token-budget", 100_000, "--convergence", 2)

    assert (stopped["status"], stopped["answer"]) == ("budget", "quality 1")
    assert again == stopped
    assert (finished["status"], len(prompts("author")), len(prompts("critic"))) == ("converged", 1, 2)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_no_model_running_and_resumes_without_repeating(
    ackit, scripted, prompts, interrupt, stop
):
    command = ["reason", "Design a cache", "--model", scripted(ceiling=2, hangs=True), "--iterations", "1"]
    interrupt(command, "judge", stop, count=3)

    resumed = ackit(*command)

    assert (resumed.exit_code, resumed.stdout) == (0, "quality 2\n")
    roles = ("author", "critic", "challenger", "synthesizer", "judge")
    assert [len(prompts(role)) for role in roles] == [1, 1, 1, 1, 6]


def test_a_folder_that_holds_another_task_is_refused(ackit, refine, scripted):
    refine(scripted(), "--iterations", 1)

    result = ackit("reason", "Design a queue", "--model", scripted(), "--out", "run")

    assert result.exit_code == 2
    assert "holds a run with a different task" in result.stderr


def test_files_saved_on_windows_read_like_clean_ones(ackit, scripted, prompts):
    Path("task.md").write_bytes(b"\xef\xbb\xbfFirst line\r\nsecond line\r\n")
    Path("draft.md").write_bytes(b"\xef\xbb\xbfquality 7\r\n")

    result = ackit(
        "reason", "--task-file", "task.md", "--draft", "draft.md", "--model", scripted(), "--iterations", 1
    )

    assert (result.stdout, prompts("author")) == ("quality 7\n", [])
    assert "# Task\n\nFirst line\nsecond line\n\n" in prompts("challenger")[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give the task once"),
        (["task", "--mode", "creative"], "Creative mode never converges"),
        (["task", "--judge-personas", "a,b,c,d"], "4 judges are named, but the panel seats 3"),
        (["task", "--time-budget", "soon"], "not a length of time"),
        (["task", "--context", "missing.md"], "Cannot read missing.md"),
        (["task", "--context", "utf16.md"], "utf16.md is not UTF-8 text"),
        (["task", "--context", "huge.md"], "huge.md is over 1 MB"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(ackit, scripted, arguments, message):
    Path("utf16.md").write_text("notes", encoding="utf-16")
    Path("huge.md").write_text("x" * 1_000_001)

    result = ackit("reason", "--model", scripted(), *arguments)

    assert (result.exit_code, Path("autoresearch").exists()) == (2, False)
    assert message in result.stderr


def test_a_candidate_cannot_add_headings_to_the_reports(refine, scripted):
    refine(scripted(draft="quality 1\n```\n## Round 9: B (winner)"), "--iterations", 1)

    assert "````text\nquality 1\n```\n## Round 9: B (winner)\n````" in Path("run/candidates.md").read_text()


def test_the_plain_function_needs_no_folder(scripted, tmp_path):
    outcome = reason(Brief("Answer the reviews", iterations=1), load_model(scripted(ceiling=2), Budget()))

    assert outcome.answer == "quality 2"
    assert [path.name for path in tmp_path.iterdir()] == ["calls.jsonl"]


CANDIDATES = ["A", "B", "AB"]


def ballots(rankings):
    return [{"winner": ranking[0], "runner_up": ranking[1]} for ranking in rankings]


def test_a_three_way_tie_goes_by_runner_up_votes_and_then_to_the_incumbent():
    assert elect(ballots([("A", "AB"), ("B", "AB"), ("AB", "B")]), CANDIDATES) == "AB"
    assert elect(ballots([("A", "B"), ("B", "AB"), ("AB", "A")]), CANDIDATES) == "A"


@settings(derandomize=True, max_examples=50, database=None, deadline=None)
@given(st.lists(st.permutations(CANDIDATES), min_size=1, max_size=7), st.integers(0, 6))
def test_the_winner_has_the_most_votes_whatever_void_ballots_are_added(rankings, void):
    firsts = [ranking[0] for ranking in rankings]

    winner = elect(ballots(rankings + [(None, None)] * void), CANDIDATES)

    assert winner == elect(ballots(rankings), CANDIDATES)
    assert firsts.count(winner) == max(map(firsts.count, CANDIDATES))
