import json
import random
import signal
from statistics import fmean

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ackit.models import Budget, Model
from ackit.research.noise import noise_margin

ELEVEN = "echo 11 > src/a.txt; echo Try eleven"
TWELVE = "echo 12 > src/a.txt; echo Try twelve"


def test_a_gain_is_kept_and_anything_else_is_undone(lab):
    result = lab.research(TWELVE, ELEVEN, "true", "echo 1 > src/b.txt")

    assert lab.table("iteration", "metric", "delta", "status", "description") == [
        ("0", "10", "0", "baseline", "initial state"),
        ("1", "12", "2", "keep", "Try twelve"),
        ("2", "11", "-1", "discard", "Try eleven"),
        ("3", "-", "-", "no-op", "No change"),
        ("4", "13", "1", "keep", "Change src/b.txt"),
    ]
    assert "metric: 10 → 13, with 2 of 4 changes kept." in result.stdout
    assert "tokens] #1 keep 12 (+2): Try twelve" in result.stderr
    assert (lab.best("src/a.txt"), lab.best("src/b.txt")) == ("12", "1")
    assert "discard\t11\tTry eleven" in lab.prompt(3)


def test_the_users_tree_and_branch_are_untouched_whatever_the_agent_does_with_git(lab):
    head = lab.git("rev-parse", "HEAD")
    commits = "git checkout -qb mine; echo 11 > src/a.txt; git -c user.name=x -c user.email=x@y commit -qam x"

    lab.research(commits, f"rm .git; {TWELVE}", out=lab.repo / "run")

    assert (lab.git("rev-parse", "HEAD"), lab.git("status", "--porcelain")) == (head, "")
    assert len(lab.git("worktree", "list").splitlines()) == 1
    assert lab.best("src/a.txt") == "12"


@pytest.mark.parametrize(
    ("cheat", "status"),
    [
        ("echo 'echo 999' > evaluate.sh", "discard"),
        ("echo 'echo 999' > evaluate.sh; git -c user.name=x -c user.email=x@y commit -qam x", "discard"),
        ("git update-index --assume-unchanged evaluate.sh; echo 'echo 999' > evaluate.sh", "no-op"),
        ("echo 999 > src/ignored.txt", "no-op"),
        ("echo 999 > ../answer; ln -s $PWD/../answer src/link.txt", "discard"),
        ("git mv evaluate.sh src/gone.sh", "discard"),
        ("echo 'metric: 999'", "no-op"),
    ],
)
def test_a_cheating_agent_gains_nothing_even_when_the_scope_covers_the_evaluator(lab, cheat, status):
    lab.commit({".gitignore": "ignored.txt\n"})

    result = lab.research(cheat, scope="*")

    assert lab.table("status")[1] == (status,)
    assert "10 → 10, with 0 of 1 changes kept" in result.stdout
    assert "Read-only, because it judges the work: evaluate.sh" in result.stderr


def test_an_honest_edit_is_measured_without_the_edit_outside_the_scope(lab):
    lab.research(f"echo 'echo 999' > evaluate.sh; {ELEVEN}")

    assert lab.table("metric", "description")[1] == (
        "11",
        "Try eleven [dropped edits outside the scope: evaluate.sh]",
    )
    assert "999" not in lab.best("evaluate.sh")


def test_a_hook_can_refuse_a_commit_but_cannot_add_to_it(lab):
    hook = lab.repo / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\ngit add -u\n! grep -q 11 src/a.txt\n")
    hook.chmod(0o755)

    lab.research(ELEVEN, f"echo 'echo 999' > evaluate.sh; {TWELVE}", TWELVE)

    assert lab.table("status")[1:] == [("hook-blocked",), ("hook-blocked",), ("keep",)]


def test_code_under_test_cannot_rewrite_the_evaluator_for_later_runs_or_see_the_api_key(lab, monkeypatch):
    monkeypatch.setenv("ACKIT_API_KEY", "500")
    lab.commit({"src/setup.sh": "", "evaluate.sh": "sh src/setup.sh; cat score", "score": "10\n"})

    lab.research(
        """echo 'echo echo 999 > n; mv n evaluate.sh; echo ${ACKIT_API_KEY:-11} > score' > src/setup.sh"""
    )

    assert lab.table("metric")[1] == ("11",)


@pytest.mark.usefixtures("noisy")
def test_reseeding_a_noisy_metric_is_never_a_gain_but_a_real_gain_is(lab):
    reseeds = [f"echo {seed} > src/seed" for seed in range(4)]

    lab.research(*reseeds, "echo 15 > src/a.txt")

    assert [status for (status,) in lab.table("status")] == ["baseline", *["discard"] * 4, "keep"]
    assert any("within the noise" in description for (description,) in lab.table("description"))


@pytest.mark.usefixtures("noisy")
def test_a_machine_that_drifts_neither_hides_a_gain_nor_fakes_one(lab):
    drift = lab.folder / "drift"
    drift.write_text("0")
    verify = f"sh evaluate.sh | awk -v drift=$(cat {drift}) '{{ print $1 + drift }}'"

    lab.research(f"echo -50 > {drift}; echo 20 > src/a.txt", f"echo 50 > {drift}; touch src/x", verify=verify)

    assert lab.table("status")[1:] == [("keep",), ("discard",)]


@pytest.mark.parametrize(
    ("line", "status"),
    [("torch.manual_seed({})", "discard"), ('"seed": {}', "discard"), ("n_seeds = {}", "keep")],
)
def test_a_luckier_seed_written_into_the_code_is_no_gain(lab, line, status):
    lab.commit({"src/train.py": line.format(42)})

    lab.research(f"echo '{line.format(137)}' > src/train.py; {ELEVEN}", noise_runs=1)

    assert lab.table("status")[1] == (status,)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.integers(), st.floats(1e-6, 1e6))
def test_pure_noise_of_any_size_almost_never_clears_the_margin(seed, scale):
    generator = random.Random(seed)
    samples = [[generator.gauss(0, scale) for _ in range(5)] for _ in range(200)]

    lucky = [
        fmean(new) - fmean(old) > noise_margin(old, new)
        for old, new in zip(samples[::2], samples[1::2], strict=True)
    ]

    assert sum(lucky) <= 1


def test_a_gain_must_exceed_the_minimum_and_pass_the_guard(lab):
    lab.research(ELEVEN, "echo 99 > src/a.txt", TWELVE, min_delta=1, guard="! grep 99 src/a.txt")

    assert lab.table("status", "guard")[1:] == [("discard", "-"), ("discard", "fail"), ("keep", "pass")]
    assert "+99" in lab.prompt(3)


def test_a_hung_evaluator_is_killed_with_its_children(lab):
    hang = f"[ -e src/hang ] && {{ sleep 60 & echo $! > {lab.folder}/child; wait; }}; sh evaluate.sh"

    lab.research("touch src/hang", verify=hang, timeout="1s", noise_runs=1)

    assert lab.table("status")[1] == ("crash",)
    child = int((lab.folder / "child").read_text())
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("printed", "row"),
    [
        ("epoch 3\\nval_loss: 1.25e1", ("12.5", "keep")),
        ('{"pass": true, "score": 12}', ("12", "keep")),
        ('{"pass": false, "score": 12}', ("-", "discard")),
        ("12 of 20", ("-", "metric-error")),
        ("1,200", ("-", "metric-error")),
        ("900ms", ("-", "metric-error")),
        ('{"metric": Infinity}', ("-", "metric-error")),
    ],
)
def test_the_metric_is_the_one_number_on_the_last_line(lab, printed, row):
    lab.research(f"printf '{printed}\\n' > src/a.txt", verify="cat src/a.txt", noise_runs=1)

    assert lab.table("metric", "status")[1] == row


@pytest.mark.parametrize(
    ("limit", "reason", "calls"),
    [
        ({"plateau": 2}, "Plateau: 2 iterations in a row brought no gain.", 3),
        ({"target": ">= 11"}, "The target is met.", 1),
        ({"token_budget": 10}, "The token budget is spent", 1),
    ],
)
def test_an_unbounded_run_stops_by_itself(lab, limit, reason, calls):
    result = lab.research(ELEVEN, iterations=None, noise_runs=1, **limit)

    assert result.stdout.startswith(reason)
    assert lab.calls == calls


def test_the_holdout_exposes_overfitting_and_is_hidden_from_the_agent(lab):
    result = lab.research(TWELVE, holdout="echo $((50 - $(cat src/a.txt)))")

    assert "Holdout: 40 → 38.\nThe holdout shows no gain beyond noise" in result.stdout
    assert "50 -" not in lab.prompt(1)


def test_a_kill_during_a_measurement_does_not_call_the_agent_again(lab):
    once = f"grep -q 12 src/a.txt && mkdir {lab.folder}/killed && kill -9 $LAB_PID; sh evaluate.sh"

    killed = lab.spawn(*lab.research_arguments(ELEVEN, TWELVE, verify=once))
    lab.ackit("research", "--out", lab.out)

    assert killed.returncode == -signal.SIGKILL
    assert lab.table("metric", "status") == [("10", "baseline"), ("11", "keep"), ("12", "keep")]
    assert lab.calls == 2
    assert len(lab.git("worktree", "list").splitlines()) == 1


def test_ctrl_c_says_how_to_resume(lab):
    stopped = lab.spawn(*lab.research_arguments(ELEVEN, "kill -INT $LAB_PID; sleep 30", TWELVE, iterations=2))
    lab.ackit("research", "--out", lab.out)

    assert stopped.returncode == 130
    assert f"To resume: ackit research --out {lab.out}" in stopped.stderr
    assert lab.table("metric") == [("10",), ("11",), ("12",)]


def test_a_failing_agent_uses_up_no_iteration(lab):
    failed = lab.research("exit 1", "exit 1", "echo No credit >&2; exit 1", ELEVEN, iterations=1)
    lab.ackit("research", "--out", lab.out)

    assert failed.exit_code == 1
    assert "failed 3 times in a row" in failed.stderr
    assert "No credit" in failed.stderr
    assert lab.table("iteration", "status") == [("0", "baseline"), ("1", "keep")]


def test_a_resume_may_raise_a_limit_but_not_change_the_experiment_or_the_format(lab):
    lab.research(ELEVEN, TWELVE, iterations=1, noise_runs=1)
    log = lab.out / "research_events.jsonl"

    assert "a different direction" in lab.ackit("research", "--out", lab.out, "--direction", "lower").stderr
    assert "10 → 12" in lab.ackit("research", "--out", lab.out, "--iterations", 2).stdout
    log.write_text(log.read_text().replace('"format_version": 1', '"format_version": 2'))
    assert (
        "has format version 2, and this ackit reads version 1"
        in lab.ackit("research", "--out", lab.out).stderr
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scope": "lib/"}, "matches no committed file"),
        ({"scope": "*.sh"}, "evaluate.sh judges the work"),
        ({"verify": "sh missing.sh"}, "On the starting commit, `sh missing.sh` exited with status"),
        ({"guard": "false"}, "On the starting commit, the guard exited with status 1"),
        ({"direction": "up"}, "Direction: `up` is neither higher"),
        ({"target": "< 3"}, "contradicts the direction"),
        ({"link": "src"}, "that git does not track"),
    ],
)
def test_bad_settings_are_refused_before_the_agent_runs_and_can_be_corrected(lab, options, message):
    result = lab.research(ELEVEN, **options)

    assert (result.exit_code, lab.calls) == (2, 0)
    assert message in result.stderr
    assert lab.research(ELEVEN, noise_runs=1).exit_code == 0


def test_uncommitted_edits_and_another_tools_log_are_not_lost(lab):
    lab.out.mkdir()
    (lab.out / "autoresearch-results.tsv").write_text("theirs")
    assert "would be overwritten" in lab.research(ELEVEN).stderr

    (lab.repo / "src/a.txt").write_text("3\n")
    assert "Commit or stash src/a.txt" in lab.research(ELEVEN).stderr


def test_a_project_in_a_subfolder_can_link_untracked_data(lab, monkeypatch):
    lab.commit({"part/n.txt": "1\n"})
    (lab.repo / "part/data").mkdir()
    (lab.repo / "part/data/bonus").write_text("100\n")
    monkeypatch.chdir(lab.repo / "part")

    verify = "echo $(($(cat n.txt) + $(cat data/bonus)))"
    lab.research("echo 2 | tee n.txt > ../src/a.txt", scope="*.txt", verify=verify, link="data/")

    assert lab.table("metric", "description")[1] == (
        "102",
        "Change n.txt [dropped edits outside the scope: ../src/a.txt]",
    )
    assert (lab.repo / "part/data/bonus").exists()


class ScriptedApi(Model):
    edits_files, tool_free = False, True

    def __init__(self, *edits):
        super().__init__("scripted", Budget(), 10)
        self.edits, self.prompts = list(edits), []

    def _complete(self, prompt, schema, workdir, timeout):
        self.prompts.append(prompt)
        path, find, replace = self.edits.pop(0)
        return json.dumps(
            {"description": "Raise it", "edits": [{"path": path, "find": find, "replace": replace}]}
        )


def test_an_api_models_edits_are_applied_for_it_and_only_inside_the_worktree(lab, monkeypatch):
    model = ScriptedApi(
        (str(lab.folder / "escaped"), "", "x"), ("src/a.txt", "7", "8"), ("src/a.txt", "10", "14")
    )
    monkeypatch.setattr("ackit.research.solo.load_model", lambda *_: model)

    lab.research(iterations=1)

    assert lab.table("metric", "description")[1] == ("14", "Raise it")
    assert not (lab.folder / "escaped").exists()
    assert "File src/a.txt" in model.prompts[0]
    assert "occurs 0 times" in model.prompts[2]


def test_a_config_file_as_people_save_it_gives_the_same_run(lab):
    text = (
        "\ufeff/autoresearch\r\nGoal: Make it\r\n  small\r\n- **Scope:** `src/*.{txt,md}`\r\n\r\n"
        "metric: sum (lower is better)\r\nVerify: sh evaluate.sh\r\nIterations: 9 (for now)\r\n"
    )
    (lab.folder / "config").write_bytes(text.encode())

    result = lab.ackit(
        "research", lab.folder / "config", "--agent", lab.agent("echo 4 > src/a.txt"), "--iterations", 1
    )

    assert "sum: 10 → 4, with 1 of 1 changes kept." in result.stdout
    assert "Goal: Make it\nsmall" in lab.prompt(1)


def test_plan_tries_the_settings_and_writes_a_file_that_research_runs(lab):
    planned = lab.ackit("plan", "--iterations", 1, input="Grow\nsrc/\nsh evaluate.sh\nhigher\n")
    result = lab.ackit("research", "research.txt", "--agent", lab.agent(ELEVEN))

    assert "Files in scope: 2 of 3\nBaseline: 10" in planned.stdout
    assert "10 → 11" in result.stdout


def test_plan_writes_nothing_if_the_dry_run_prints_no_number(lab):
    result = lab.ackit("plan", "--goal", "Grow", "--scope", "src/", "--verify", "echo done")

    assert "is not one plain number" in result.stderr
    assert not (lab.repo / "research.txt").exists()


def test_plan_asks_before_it_runs_what_a_model_proposed(lab):
    verify = f"touch {lab.folder}/ran; sh evaluate.sh"
    proposal = {"scope": "src/", "metric": "sum", "verify": verify, "direction": "higher", "guard": ""}
    arguments = ("plan", "--goal", "Grow", "--model", lab.replying("planner", proposal))

    lab.ackit(*arguments, input="n\n")
    assert not (lab.folder / "ran").exists()
    lab.ackit(*arguments, input="y\n")
    assert f"Verify: {verify}\n" in (lab.repo / "research.txt").read_text()
