import json
import signal
from pathlib import Path

import pytest


@pytest.fixture
def argue(ackit):
    def run(pro, con, *options):
        result = ackit(
            "debate", "Tabs win", "--model", pro, "--con-model", con, "--out", "run", "--json", *options
        )
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize(
    ("pro", "con", "verdict", "winner"),
    [(10, 7, "decisive", "pro"), (8, 10, "narrow", "con"), (6, 6, "draw", None)],
)
def test_a_gap_over_a_fifth_is_decisive(argue, scripted, pro, con, verdict, winner):
    held = argue(scripted(strength=pro), scripted(strength=con), "--rounds", 1)

    assert (held["verdict"], held["winner"], held["scores"]) == (verdict, winner, {"pro": pro, "con": con})


def test_points_given_to_the_first_label_cancel_out(argue, scripted):
    held = argue(
        scripted(strength=5), scripted(strength=6), "--judge-model", scripted(first_label=4), "--rounds", 2
    )

    assert (held["winner"], held["rounds"]) == ("con", [{"pro": 7, "con": 8}] * 2)
    assert "| 2 | 7.00 | 8.00 |" in Path("run/debate-report.md").read_text()


def test_neither_side_hears_the_other_before_making_the_same_move(argue, scripted, prompts):
    argue(scripted(), scripted(), "--rounds", 1, "--standard", "lenient")

    assert [prompt.count("<<<BEGIN") for prompt in prompts("debater")] == [0, 0, 2, 2, 4, 4]
    assert all("Be lenient" in prompt for prompt in prompts("marker"))


def test_agreement_that_survives_a_forced_rebuttal_is_a_consensus(argue, scripted):
    held = argue(scripted(concedes="always", strength=9), scripted())

    assert (held["verdict"], held["winner"], len(held["rounds"])) == ("consensus", "con", 1)
    assert "### Pro: forced rebuttal (concedes)" in Path("run/debate-report.md").read_text()


def test_a_side_is_forced_to_rebut_only_once(argue, scripted, prompts):
    held = argue(scripted(), scripted(concedes="until forced"))

    assert (held["verdict"], held["winner"], len(held["rounds"])) == ("consensus", "pro", 2)
    assert sum("too soon" in prompt for prompt in prompts("debater")) == 1


def test_sides_that_both_concede_have_not_agreed(argue, scripted):
    model = scripted(concedes="always")

    assert argue(model, model, "--rounds", 1)["verdict"] == "draw"


def test_a_spent_budget_keeps_the_rounds_that_were_marked(argue, scripted):
    spent = argue(scripted(), scripted(), "--rounds", 1)["tokens"]

    held = argue(scripted(), scripted(), "--token-budget", spent)

    assert (held["out_of_budget"], len(held["rounds"])) == (True, 1)


def test_a_killed_debate_resumes_without_repeating_a_speech(ackit, scripted, prompts, interrupt):
    command = ["debate", "Tabs win", "--model", scripted(hangs=True), "--rounds", "1"]
    interrupt(command, "marker", signal.SIGKILL)

    resumed = ackit(*command)

    assert resumed.stdout.startswith(
        "Draw: neither side wins (pro 5.00, con 5.00; gap 0%) after 1 of 1 rounds."
    )
    assert (len(prompts("debater")), len(prompts("marker"))) == (6, 2)
