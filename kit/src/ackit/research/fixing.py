"""The loop, set to count failing checks down to zero."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from ackit.errors import InputError
from ackit.models import render
from ackit.process import Finished
from ackit.research.bench import Bench, tail, unusable_start
from ackit.research.config import ResearchConfig
from ackit.research.noise import Measurement
from ackit.research.record import Attempt, Standing, Trial
from ackit.research.worktrees import Project, Worktree

STUCK_AFTER = 3
# Tests and the checks' own settings are left out, since deleting a test also makes it stop failing.
DEFAULT_SCOPE = (
    "* !.* !**/.*/** !**/{test,tests,__tests__,spec}/** !test_* !*_test.* !*.{test,spec,config}.* "
    "!{tests,conftest}.py !{pytest,tox,mypy}.ini !setup.cfg !{pyproject,ruff,Cargo}.toml !package.json "
    "!tsconfig*.json !Makefile"
)
# A category, the file that shows that the project has such a check, text in that file, and the check.
_KNOWN_CHECKS = (
    ("build", r"Cargo\.toml", "", "cargo build"),
    ("build", r"go\.mod", "", "go build ./..."),
    ("test", r"(.*/)?(test_[^/]*|[^/]*_test)\.py", "", "python3 -m pytest -q"),
    ("test", r"package\.json", '"test"', "npm test"),
    ("test", r"Cargo\.toml", "", "cargo test"),
    ("test", r"go\.mod", "", "go test ./..."),
    ("type", r"pyproject\.toml|mypy\.ini", "mypy]", "mypy ."),
    ("type", r"tsconfig\.json", "", "npx --no-install tsc --noEmit"),
    ("lint", r"pyproject\.toml", "[tool.ruff", "ruff check"),
    ("lint", r"\.?ruff\.toml", "", "ruff check"),
    ("lint", r"package\.json", '"lint"', "npm run lint"),
)
_FAILED = re.compile(r"(?<![\w:.])(\d+) (?:failed|failing|errors?)\b|\b(?:failures=|errors=|# fail )(\d+)")
_RAN = re.compile(r"(?<![\w:.])(\d+) (?:passed|passing|failed|failing)\b|^Ran (\d+) test", re.MULTILINE)
_ONE_FAILURE = re.compile(r"^\s*(?:--- FAIL|not ok|FAIL\b|\S+:\d+(?::\d+)?: )", re.MULTILINE)
_CUT_SHORT = re.compile(r"during collection|prevented further checking|Failed to import test module")
_NOT_FOUND = 127


class FixConfig(ResearchConfig):
    checks: list[str]


@dataclass(frozen=True)
class Tally:
    """`unfinished` counts the checks that failed without saying how often, which ranks above any count."""

    unfinished: int
    failures: int
    tests_run: int
    output: str

    @property
    def measurement(self) -> Measurement:
        return Measurement(values=[self.failures])


class CheckBench(Bench):
    experiment: FixConfig

    def __init__(self, tree: Worktree, experiment: FixConfig) -> None:
        super().__init__(tree, experiment)
        self._tallies: dict[str, Tally] = {}

    def baseline(self, commit: str, runs: int) -> Standing:
        if refusal := self.guard(commit):
            raise unusable_start(refusal)
        tally = self._tally(commit, is_start=True)
        self._tallies = {commit: tally}
        return Standing(commit=commit, measurement=tally.measurement, output=tally.output)

    def trial(self, commit: str, best: Standing, salt: str) -> Trial:
        before = self._tallies.get(best.commit) or self._tally(best.commit)
        after = self._tally(commit)
        # A flaky check must improve twice.
        if not _objection(before, after):
            after = self._tally(commit)
        self._tallies = {best.commit: before, commit: after}
        trial = Trial(status="keep", measurement=after.measurement, output=after.output)
        if objection := _objection(before, after):
            return trial.model_copy(update={"status": "discard", "note": objection})
        return self.guarded(commit, trial)

    def _tally(self, commit: str, *, is_start: bool = False) -> Tally:
        results = {check: self.run(check, commit) for check in self.experiment.checks}
        for check, done in results.items():
            if is_start and done.returncode == _NOT_FOUND:
                raise unusable_start(Trial(status="crash", note=f"`{check}` cannot run", output=tail(done)))
        failed = {check: done for check, done in results.items() if not done.ok}
        counts = [_count_failures(done) for done in failed.values()]
        output = "\n\n".join(f"`{check}` {done.ending}:\n{tail(done)}" for check, done in failed.items())
        return Tally(
            unfinished=counts.count(0),
            failures=sum(count or 1 for count in counts),
            tests_run=sum(_last_total(_RAN, done) for done in results.values()),
            output=output,
        )


def detect_checks(project: Project, category: str | None) -> list[str]:
    files = project.files("HEAD")
    checks = [
        check
        for kind, name, text, check in _KNOWN_CHECKS
        if category in (None, kind)
        if any(
            re.fullmatch(name, file) and (not text or text.encode() in (project.folder / file).read_bytes())
            for file in files
        )
    ]
    if not checks:
        raise InputError("No checks were found in this project. Name one with --target, such as `make test`.")
    return list(dict.fromkeys(checks))


def steer(history: Sequence[Attempt]) -> tuple[str, str]:
    """Demands a new approach when attempts keep ending in the same output, and then gives up."""
    latest = takewhile(
        lambda attempt: not attempt.is_kept and _signature(attempt) == _signature(history[-1]),
        reversed(history),
    )
    repeats = len(list(latest))
    advice = render("ackit.research", "fix")
    if repeats >= STUCK_AFTER:
        advice += render("ackit.research", "same_failure", repeats=repeats)
    is_stuck = repeats >= 2 * STUCK_AFTER
    return (
        advice.strip(),
        f"Stuck: {repeats} attempts in a row ended in the same failure." if is_stuck else "",
    )


def _signature(attempt: Attempt) -> list[str]:
    """The output's first lines, without the times, addresses and temporary paths that differ on every run."""
    return re.sub(r"0x\w+|\S*ackit-\S+|\d+", "", attempt.output).splitlines()[:20]


def _objection(before: Tally, after: Tally) -> str:
    if after.tests_run < before.tests_run:
        return f"{after.tests_run} tests ran instead of {before.tests_run}"
    is_better = (after.unfinished, after.failures) < (before.unfinished, before.failures)
    return "" if is_better else "no fewer failures"


def _count_failures(done: Finished) -> int:
    """What a failed check reports, or 0 if it does not say or did not get to the end."""
    output = f"{done.stdout}\n{done.stderr}"
    if done.timed_out or _CUT_SHORT.search(output):
        return 0
    return _last_total(_FAILED, done) or len(_ONE_FAILURE.findall(output))


def _last_total(pattern: re.Pattern[str], done: Finished) -> int:
    """The sum of the counts on the last line that has any, which is where checks put their summary."""
    for line in reversed(re.sub(r"\x1b\[[\d;]*m", "", f"{done.stdout}\n{done.stderr}").splitlines()):
        if total := sum(int(first or second) for first, second in pattern.findall(line)):
            return total
    return 0
