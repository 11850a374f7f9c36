import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ackit.consensus.findings import SEVERITIES, Finding, group_by_wording, merge


def finding(description, severity="important", file="db.py"):
    return {"description": description, "severity": severity, "file": file, "line": 3}


INJECTION = finding("The query is open to SQL injection", "critical")


def seats(models):
    return [word for model in models for word in ("--model", model)]


@pytest.fixture
def ask(ackit):
    def run(models, *options, exit_code=0):
        result = ackit("consensus", "Is it safe?", *seats(models), "--json", *options)
        assert result.exit_code == exit_code, result.output
        return json.loads(result.stdout)

    return run


def grouped(merged):
    return [(group["agreement"], group["severity"], group["members"]) for group in merged["findings"]]


def test_findings_group_as_all_majority_and_one_with_their_top_severity(ask, scripted):
    leak, naming = finding("The connection is never closed"), finding("Rename tmp", "suggestion")
    reworded = finding("SQL injection in the query", "suggestion", "b/db.py")

    merged = ask(
        [scripted(findings=found) for found in ([naming, reworded], [leak, INJECTION], [reworded, leak])],
        exit_code=1,
    )

    assert grouped(merged) == [
        ("all", "critical", [1, 2, 3]),
        ("majority", "important", [2, 3]),
        ("one", "suggestion", [1]),
    ]
    assert merged["chair"]["recommendation"] == "merge it"


def test_the_same_words_about_different_files_are_different_findings(ask, scripted):
    merged = ask([scripted(findings=[finding("Unused import", file=name)]) for name in ("a.py", "b.py")])

    assert grouped(merged) == [("one", "important", [1]), ("one", "important", [2])]


def test_the_chair_joins_other_wordings_but_cannot_soften_or_drop_a_finding(ackit, scripted):
    others = [finding("User input reaches execute", "suggestion"), finding("Slow loop")]
    members = [scripted(findings=[INJECTION]), scripted(findings=others)]

    result = ackit("consensus", "Is it safe?", *seats(members), "--chair", scripted(duplicates=[[2, 1]]))

    assert result.exit_code == 1
    assert result.stdout == (
        "2 of 2 models answered. Findings: 2, of which 1 critical.\n\n"
        "Recommendation (high confidence)\n  merge it\n\n"
        "Agreements\n  - one point\n\n"
        "High priority: all agree\n"
        "  - [critical] db.py:3 The query is open to SQL injection (by 1, 2)\n"
        "    also: User input reaches execute\n\n"
        "Consider: one model\n"
        "  - [important] db.py:3 Slow loop (by 2)\n"
    )


def test_a_failed_member_is_survived_and_its_silence_is_not_agreement(ask, scripted, prompts):
    merged = ask([scripted(fails=["member"]), scripted(findings=[finding("Slow loop")])], "--debate")

    assert (merged["answered"], grouped(merged), prompts("rebutter")) == (1, [("one", "important", [2])], [])
    assert [failure["stage"] for failure in merged["failures"]] == ["opinion"]


def test_a_hung_member_is_cut_off_and_only_it_is_asked_on_a_rerun(ask, scripted, prompts):
    Path("models.toml").write_text(f"[slow]\ncommand = {json.dumps(scripted(hangs=True))}\ntimeout = 0.2")
    Path("hang-member").touch()
    first = ask(["slow", scripted()])
    Path("hang-member").unlink()

    second = ask(["slow", scripted()], "--call-timeout", 30)

    assert first["failures"][0]["error"].startswith("slow timed out")
    assert (second["answered"], second["failures"]) == (2, [])
    assert (len(prompts("member")), len(prompts("chair"))) == (2, 2)


def test_no_answer_has_its_own_exit_code(ask, scripted):
    error = ask([scripted(fails=["member"])] * 2, exit_code=5)["error"]

    assert error["message"].count("quota exceeded") == 2


@pytest.mark.parametrize(
    "habits", [{"fails": ["chair"]}, {"duplicates": [[1, 7]]}, {"duplicates": [[1], [1]]}]
)
def test_a_member_takes_over_from_a_chair_that_fails(ask, scripted, habits):
    member = scripted(findings=[finding("Slow loop")], recommendation="from a member")

    merged = ask([member, member], "--chair", scripted(**habits))

    assert merged["chair"]["recommendation"] == "from a member"
    assert [failure["stage"] for failure in merged["failures"]] == ["chair"]


def test_a_critical_finding_blocks_even_when_every_chair_fails(ask, scripted):
    merged = ask([scripted(fails=["chair"], findings=[INJECTION])] * 2, exit_code=1)

    assert (merged["chair"], grouped(merged)) == (None, [("all", "critical", [1, 2])])


def test_in_a_debate_members_read_each_other_and_may_adopt_a_finding(ask, scripted, prompts):
    members = [
        scripted(findings=[INJECTION], thesis="It is unsafe", fails=["rebutter"]),
        scripted(revised=[INJECTION]),
    ]

    merged = ask(members, "--debate-rounds", 2, "--out", "run", exit_code=1)

    assert grouped(merged) == [("all", "critical", [1, 2])]
    assert ["It is unsafe" in prompt for prompt in prompts("rebutter")] == [True] * 4
    assert "## Member 2, after debate round 2" in Path("run/consensus.md").read_text()


def test_a_killed_consensus_asks_no_member_again(ackit, scripted, prompts, interrupt):
    command = ["consensus", "Is it safe?", *seats([scripted(hangs=True)] * 2)]
    interrupt(command, "chair", signal.SIGKILL)

    assert ackit(*command).exit_code == 0
    assert (len(prompts("member")), len(prompts("chair"))) == (2, 1)


@pytest.fixture
def git(tmp_path, monkeypatch):
    """A repository whose branch adds feature.py, while main has gone on to add later.py."""

    def run(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        return subprocess.run(
            ["git", *identity, *arguments], check=True, capture_output=True, text=True
        ).stdout

    def commit(name):
        Path(name).write_text("pass\n")
        run("add", name)
        run("commit", "-m", name)

    (tmp_path / "repository").mkdir()
    monkeypatch.chdir(tmp_path / "repository")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    run("init", "-b", "main")
    commit("base.py")
    commit("later.py")
    run("checkout", "-b", "feature", "HEAD~")
    commit("feature.py")
    return run


def test_without_a_question_it_reviews_the_branch_and_leaves_the_tree_clean(ackit, scripted, prompts, git):
    result = ackit("consensus", *seats([scripted()] * 2))

    assert (result.exit_code, git("status", "--porcelain")) == (0, "")
    assert [name in prompts("member")[0] for name in ("feature.py", "later.py")] == [True, False]


def test_a_diff_can_come_from_standard_input(ackit, scripted, prompts):
    ackit("consensus", "Adds login", "--diff", "-", *seats([scripted()] * 2), input="+password = 1\n")

    assert "Adds login\n\n<<<BEGIN diff" in prompts("member")[0]
    assert "\n+password = 1\n<<<END diff" in prompts("member")[0]


@pytest.mark.parametrize(
    ("base", "message"),
    [
        ("HEAD", "HEAD changes nothing since HEAD"),
        ("nowhere", "Cannot compare"),
        ("--output=x", "Cannot compare"),
    ],
)
def test_a_base_that_gives_no_diff_is_refused(ackit, scripted, git, base, message):
    result = ackit("consensus", f"--base={base}", *seats([scripted()] * 2))

    assert (result.exit_code, git("status", "--porcelain")) == (2, "")
    assert message in result.stderr


FINDINGS = st.builds(
    Finding,
    member=st.integers(1, 4),
    severity=st.sampled_from(SEVERITIES),
    description=st.lists(st.sampled_from(["the", "lock", "leak", "slow"]), max_size=4).map(" ".join),
    file=st.sampled_from([None, "x.py", "y.py"]),
)


@settings(derandomize=True, max_examples=50, database=None, deadline=None)
@given(st.lists(FINDINGS, max_size=12))
def test_grouping_loses_no_finding_and_mixes_no_files(findings):
    groups = merge(group_by_wording(findings), [])

    assert sorted(repr(found) for group in groups for found in group.findings) == sorted(map(repr, findings))
    assert all(len({found.file for found in group.findings} - {None}) <= 1 for group in groups)
