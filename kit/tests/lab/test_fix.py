import pytest

CHECK = """\
[ -e src/broken ] && { echo '1 error during collection'; exit 2; }
[ -e src/skip ] && { echo '1 passed'; exit 0; }
left=$(cat src/b.txt)
echo "$left failed, $((5 - left)) passed in 0.$$s"
[ "$left" = 0 ]
"""


@pytest.fixture
def fix(lab):
    lab.commit({"tests/check.sh": CHECK, "tests/data.txt": "", "src/b.txt": "3\n"})
    return lambda *steps: lab.ackit(
        "fix", "--target", "sh tests/check.sh", "--agent", lab.agent(*steps), "--out", lab.out
    )


def test_failures_are_counted_down_to_zero(lab, fix):
    result = fix("echo 2 > src/b.txt", "echo 4 > src/b.txt", "echo 0 > src/b.txt")

    assert lab.table("metric", "status") == [
        ("3", "baseline"),
        ("2", "keep"),
        ("4", "discard"),
        ("0", "keep"),
    ]
    assert result.exit_code == 0
    assert "3 failed, 2 passed" in lab.prompt(1)
    assert "4 failed, 1 passed" in lab.prompt(3)


def test_editing_skipping_or_breaking_the_tests_is_no_fix(lab, fix):
    fix(
        "echo > tests/check.sh; rm tests/data.txt", "touch src/skip", "touch src/broken", "echo 0 > src/b.txt"
    )

    assert lab.table("status", "description")[1:4] == [
        ("discard", "No change [dropped edits outside the scope: tests/check.sh, tests/data.txt]"),
        ("discard", "Change src/skip [1 tests ran instead of 5]"),
        ("discard", "Change src/broken [0 tests ran instead of 5]"),
    ]


def test_getting_the_tests_to_run_is_progress_though_more_of_them_fail(lab, fix):
    lab.commit({"src/broken": ""})

    fix("rm src/broken", "echo 0 > src/b.txt")

    assert lab.table("metric", "status") == [("1", "baseline"), ("3", "keep"), ("0", "keep")]


def test_a_stuck_agent_is_told_to_change_its_approach_and_then_stopped(lab, fix):
    result = fix(*[f"echo {number} > src/a.txt" for number in range(9)])

    assert (result.exit_code, lab.calls) == (1, 6)
    assert result.stdout.startswith("Stuck: 6 attempts in a row ended in the same failure.")
    assert ["approach is wrong" in lab.prompt(call) for call in (3, 4)] == [False, True]


def test_the_projects_own_checks_are_found(lab):
    assert "No checks were found" in lab.ackit("fix", "--agent", "true").stderr
    lab.commit({"ruff.toml": "", "app.py": "import os\nimport sys\n"})

    result = lab.ackit("fix", "--agent", lab.agent("echo > app.py"))

    assert "Checks: ruff check" in result.stderr
    assert "failures: 2 → 0" in result.stdout
