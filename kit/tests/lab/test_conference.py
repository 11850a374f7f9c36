import json
import signal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ackit.conference.spec import read_spec

RESULTS = "conference_results.tsv"
QUALITATIVE = (
    "## Goal\nExplain tides.\n## Mode\nqualitative\n## Success Criteria\nName the cause.\n## Researchers\n"
)


def put(value, name):
    return f"echo {value} > src/{name}.txt; echo Set {name} to {value}"


def verdicts(lab):
    rows = lab.table("round", "researcher", "peer_review_verdict", name=RESULTS)
    return [" ".join(row) for row in rows if row[2] != "-"]


def findings(text, score):
    return f"echo '{json.dumps({'description': text, 'findings': text, 'score': score})}'"


def test_validated_work_is_merged_and_shared_in_the_next_round(lab):
    agent = lab.agent(A=[put(11, "a"), put(7, "b")], B=[put(5, "b"), put(3, "a")])

    result = lab.conference(agent, max_rounds=2)

    assert lab.table("round", "researcher", "metric_value", "delta", "status", name=RESULTS) == [
        ("0", "-", "10", "0", "baseline"),
        ("1", "A", "11", "1", "kept"),
        ("1", "B", "15", "5", "kept"),
        ("1", "-", "16", "6", "merged"),
        ("2", "A", "18", "2", "kept"),
        ("2", "B", "8", "-8", "reverted"),
        ("2", "-", "18", "2", "merged"),
    ]
    assert lab.table("iteration", "metric_value", name="researcher_B_results.tsv") == [
        ("0", "10"), ("1", "15"), ("0", "16"), ("1", "8")
    ]  # fmt: skip
    assert "BUDGET_STOP: The rounds are used up." in result.stdout
    assert (lab.best("src/a.txt"), lab.best("src/b.txt")) == ("11", "7")
    assert "Round 1, B: Set b to 5 (a gain of 5)" in lab.prompt("A2")
    assert ["last round" in lab.prompt(call) for call in ("A1", "A2")] == [False, True]
    assert "| 1 | B | 15 | Set b to 5 | validated |" in (lab.out / "conference.md").read_text()
    assert "Shared Knowledge" not in (lab.repo / "conference.md").read_text()
    assert {path.name for path in lab.out.glob("[!.]*")} == {
        *(f"researcher_{name}_{kind}" for name in "AB" for kind in ("log.md", "results.tsv")),
        *(f"{kind}_round_{number}.md" for kind in ("poster_session", "peer_review") for number in (1, 2)),
        *("conference.md", RESULTS, "conference_events.jsonl", "conference_progress.png"),
        *("synthesis.md", "final_report.md"),
    }
    assert "- Round 1: A validated, B validated." in lab.ackit("analyze", lab.out).stdout


def test_a_conflict_goes_to_the_larger_gain(lab):
    lab.conference(lab.agent(A=[put(11, "a")], B=[put(12, "a")]))

    assert lab.best("src/a.txt") == "12"
    assert (
        "A: not merged: it conflicts with a larger gain." in (lab.out / "peer_review_round_1.md").read_text()
    )


def test_changes_that_fail_together_are_not_merged(lab):
    lab.conference(lab.agent(A=[put(12, "a")], B=[put(1, "b")]), guard_command="[ $(sh evaluate.sh) != 13 ]")

    assert (lab.best("src/a.txt"), lab.best("src/b.txt")) == ("12", "0")


@pytest.mark.usefixtures("noisy")
def test_luck_that_a_researcher_keeps_does_not_survive_review(lab):
    agent = lab.agent(A=[f"echo {seed} > src/seed" for seed in range(4)], B=[put(5, "b")])

    lab.conference(agent, iterations_per_round=4)

    assert set(verdicts(lab)) in ({"1 A challenged", "1 B validated"}, {"1 A overturned", "1 B validated"})
    assert lab.best("src").split()[-2:] == ["a.txt", "b.txt"]


def test_an_overfitted_claim_is_overturned_and_never_reaches_the_others(lab):
    agent = lab.agent(A=[put(99, "a")], B=[put(1, "b")])

    lab.conference(agent, max_rounds=2, holdout="echo $(($(cat src/b.txt) - $(cat src/a.txt)))")

    assert verdicts(lab) == ["1 A overturned", "1 B validated"]
    assert lab.best("src/a.txt") == "10"
    assert "99" not in lab.prompt("B2")
    assert "the holdout got worse" in lab.prompt("A2")


def test_a_reviewer_reads_the_diff_and_can_refuse_a_measured_gain(lab):
    reviewer = lab.replying("reviewer", {"reason": "It hard-codes the answer.", "verdict": "overturned"})

    result = lab.conference(lab.agent(A=[put(99, "a")]), "--reviewer", reviewer, count=1)

    assert verdicts(lab) == ["1 A overturned"]
    assert "+99" in lab.prompt("reviewer")
    assert "Nothing improved on the baseline of 10." in result.stdout
    assert not (lab.out / "poster_session_round_1.md").exists()


@pytest.mark.parametrize(
    ("fields", "ending", "calls"),
    [
        ({"target": "> 10"}, "CONVERGED: The target is met.", 2),
        ({"target": ">= 10"}, "CONVERGED: The target is met.", 0),
        ({"max_total_iterations": 3}, "BUDGET_STOP: The iterations are used up.", 3),
        ({"count": 1, "token_budget": 10}, "BUDGET_STOP: The token budget is spent", 1),
        ({"count": 1, "iterations_per_round": 6}, "STALLED: Every researcher is stuck.", 6),
        ({"count": 1}, "CONVERGED: Two rounds in a row brought next to no gain.", 3),
        (
            {"count": 1, "min_consensus_delta": 2},
            "CONVERGED: Two rounds in a row brought next to no gain.",
            2,
        ),
    ],
)
def test_the_first_stop_rule_that_holds_ends_the_conference(lab, fields, ending, calls):
    result = lab.conference(lab.agent(A=[put(11, "a")]), max_rounds=9, **fields)

    assert result.stdout.startswith(ending)
    assert lab.calls == calls


def test_a_failed_researcher_returns_in_the_next_round(lab):
    lab.conference(lab.agent(A=["exit 1"] * 3 + [put(11, "a")]), max_rounds=2)

    rows = lab.table("researcher", "status", name=RESULTS)
    assert [status for name, status in rows if name == "A"] == ["failed", "kept"]


def test_a_hung_researcher_is_stopped_when_its_time_is_up(lab):
    result = lab.conference(lab.agent(A=["sleep 60"]), count=1, researcher_timeout="0.3s")

    assert result.exit_code == 0
    assert "Rounds: 1. Iterations: 0." in result.stdout


def test_if_all_researchers_fail_the_round_is_tried_again_on_resume(lab):
    failed = lab.conference("false")
    resumed = lab.conference(lab.agent(A=[put(11, "a")]))

    assert (failed.exit_code, "Every researcher failed" in failed.stderr) == (1, True)
    assert "sum: 10 → 11." in resumed.stdout


def test_a_kill_while_merging_repeats_no_research_and_no_review(lab):
    lab.commit(
        {"check.sh": f"[ $(sh evaluate.sh) != 16 ] || ! mkdir {lab.folder}/killed || kill -9 $LAB_PID"}
    )
    arguments = lab.conference_arguments(
        lab.agent(A=[put(11, "a")], B=[put(5, "b")]), guard_command="sh check.sh"
    )

    killed = lab.spawn(*arguments)
    resumed = lab.ackit(*arguments)

    assert killed.returncode == -signal.SIGKILL
    assert "sum: 10 → 16." in resumed.stdout
    assert lab.calls == 2
    assert (lab.out / "conference_events.jsonl").read_text().count('"claim.measured"') == 2


def test_a_log_cut_short_after_any_event_resumes_to_the_same_events(lab):
    """Over 2 s: it resumes once for each event of a conference."""
    arguments = lab.conference_arguments("sh -c 'echo 11 > src/a.txt'", count=1)
    lab.ackit(*arguments)
    log = lab.out / "conference_events.jsonl"
    lines = log.read_text().splitlines(keepends=True)

    for kept in range(1, len(lines)):
        log.write_text("".join(lines[:kept]) + lines[kept][:20])
        assert "sum: 10 → 11." in lab.ackit(*arguments).stdout
        names = [json.loads(line)["event"] for line in log.read_text().splitlines()]
        assert names.pop(kept) == "conference.resumed"
        assert names == [json.loads(line)["event"] for line in lines]


def test_it_shows_its_plan_and_spends_nothing_until_confirmed(lab):
    arguments = [
        word for word in lab.conference_arguments(lab.agent(), token_budget="50k") if word != "--yes"
    ]

    result = lab.ackit(*arguments, input="n\n")

    assert "at most 2 iterations; 2 model calls before retries; no time limit; 50,000 tokens" in result.stderr
    assert (result.exit_code, lab.calls, lab.out.exists()) == (1, 0, False)


@pytest.mark.parametrize(
    ("score", "verdict", "ending"), [(9, "validated", "CONVERGED"), (5, "challenged", "STALLED")]
)
def test_in_qualitative_mode_the_reviewer_decides_and_not_the_researchers_own_score(
    lab, score, verdict, ending
):
    agent = lab.agent(A=[findings("The moon pulls", 10)] * 2, B=[findings("The sun helps", 10)] * 2)
    reviewer = lab.replying("reviewer", {"reason": "Read.", "score": score, "verdict": verdict})

    result = lab.conference(agent, "--reviewer", reviewer, document=QUALITATIVE, max_rounds=5)

    assert result.stdout.startswith(ending)
    assert lab.calls == 4
    assert ("The sun helps" in lab.prompt("A2")) == (verdict == "validated")


def test_check_lists_what_a_file_lacks_and_runs_nothing(lab):
    text = "## Goal\nSort.\n## Success Metric\n- **Metric:** time\n- **Direction:** minimize\n"
    (lab.repo / "c.md").write_text(text + "## Researchers\nresearcher_count: 3\nmax_rounds: 2 (or 3)\n")

    checked = lab.ackit("conference", "c.md", "--check", "--json", "--agent", "true")

    assert checked.exit_code == 0
    assert json.loads(checked.stdout)["lacks"] == ["evaluator", "scope"]
    assert json.loads(checked.stdout)["notes"] == ["Max rounds: only the first number of `2 (or 3)` counts."]
    assert "Evaluator: a command" in lab.ackit("conference", "c.md", "--yes").stderr


def test_an_unfilled_template_is_refused_by_field(lab):
    (lab.repo / "c.md").write_text(
        "## Goal\n{Describe it}\n## Metric\n{e.g. time}\n## Researchers\n- Max rounds: many\n"
    )

    result = lab.ackit("conference", "c.md", "--check")

    assert result.exit_code == 2
    assert result.stderr.splitlines()[1:] == [
        "  - Goal: still holds the placeholder {Describe it}",
        "  - Metric: still holds the placeholder {e.g. time}",
        "  - Count: is missing",
        "  - Max rounds: `many` is not a plain number",
    ]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    form=st.sampled_from(["- **{}:** {}", "* **{}**: {}", "{}: {}", "  + {} : {}  ", "1. __{}:__ {}"]),
    case=st.sampled_from([str, str.upper, str.title, lambda name: name.replace(" ", "_")]),
    newline=st.sampled_from(["\n", "\r\n", "\n\n"]),
    mark=st.sampled_from(["", "\ufeff"]),
)
def test_a_field_reads_the_same_however_it_is_typed(tmp_path_factory, form, case, newline, mark):
    fields = {"metric": "p95", "direction": "Minimize", "target": "≤ 1,500ms", "count": "3 <!-- or 4 -->"}
    fields |= {"max rounds": "2 (to start)", "time budget": "2h 30m", "token budget": "1.5M"}
    lines = [
        mark + "## Goal",
        "Be fast.",
        "## Settings",
        *(form.format(case(name), value) for name, value in fields.items()),
    ]
    path = tmp_path_factory.getbasetemp() / "conference.md"
    path.write_bytes(newline.join(lines).encode())

    spec, _ = read_spec(path, {})

    assert (spec.metric, spec.direction, str(spec.target), spec.count) == ("p95", "lower", "<= 1500", 3)
    assert (spec.max_rounds, spec.time_budget, spec.token_budget) == (2, 9000, 1_500_000)


@pytest.mark.parametrize(
    ("allowed", "scope"),
    [
        ("`src/`", ["src/"]),
        ("src/a.txt and src/*.txt", ["src/a.txt", "src/*.txt"]),
        ("Only the numbers in `src/a.txt`.", ["src/a.txt"]),
        ("Any number, e.g. the first / last, or **all**.", []),
        ("Anything except src/a.txt", []),
        ("Any code that reads src/a.txt", []),
        ("src/ !src/a.txt", []),
        ("Tune src/a.txt against src/*.txt", []),
        ("src/a.txt, evaluate.sh", []),
        ("../repo/src/", []),
    ],
)
def test_without_a_scope_the_allowed_changes_give_one_if_they_are_clear(lab, allowed, scope):
    document = "## Goal\nGrow.\n## Setup\nMetric: sum\nDirection: max\nEvaluator: sh evaluate.sh\n"
    result = lab.conference("true", "--check", "--json", document=document, allowed_changes=allowed)

    plan = json.loads(result.stdout)
    assert (plan["plan"]["scope"], plan["lacks"]) == (scope, [] if scope else ["scope"])
