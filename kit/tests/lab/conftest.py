"""A tiny project whose metric is the sum of the numbers in `src/`, and scripted agents to work on it."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ackit.cli import main

EVALUATOR = "cat src/*.txt | awk '{ sum += $1 } END { print sum }'\n"
CONFERENCE = """\
# Conference: The largest sum

## Goal
Make the sum large.

## Success Metric
- **Metric:** sum
- **Direction:** maximize
- **Evaluator:** `sh evaluate.sh`
- **Scope:** src/

## Researchers
"""


class Lab:
    def __init__(self, folder):
        self.folder = folder
        self.repo = folder / "repo"
        self.out = folder / "out"
        self.repo.mkdir()
        self.git("init", "-q", "-b", "main")
        self.commit({"src/a.txt": "10\n", "src/b.txt": "0\n", "evaluate.sh": EVALUATOR})

    def git(self, *arguments):
        identity = ["-c", "user.name=Ada Lovelace", "-c", "user.email=ada@engine.example"]
        return subprocess.check_output(["git", "-C", self.repo, *identity, *arguments], text=True).strip()

    def commit(self, files):
        for name, text in files.items():
            (self.repo / name).parent.mkdir(parents=True, exist_ok=True)
            (self.repo / name).write_text(text)
        self.git("add", ".")
        self.git("commit", "-qm", "Change")

    def script(self, name, text):
        (self.folder / name).write_text(text)
        return f"sh {self.folder / name}"

    def agent(self, *steps, **steps_by_researcher):
        """Runs one shell line for each call, and after the last does nothing. It keeps its prompts."""
        cases = [
            f"{name}{number}) {step}\n;;"
            for name, own in {"": steps, **steps_by_researcher}.items()
            for number, step in enumerate(own, 1)
        ]
        lines = [
            "prompt=$(cat)",
            """who=$(echo "$prompt" | sed -n 's/^You are researcher \\([A-Z]\\).*/\\1/p')""",
            f"echo $who >> {self.folder}/calls",
            f'call=$who$(grep -cx "$who" {self.folder}/calls)',
            f'printf %s "$prompt" > {self.folder}/prompt-$call',
            *["case $call in", *cases, "esac"],
        ]
        return self.script("agent.sh", "\n".join(lines))

    def replying(self, name, reply):
        (self.folder / f"{name}.json").write_text(json.dumps(reply))
        return self.script(f"{name}.sh", f"cat > {self.folder}/prompt-{name}; cat {self.folder}/{name}.json")

    def prompt(self, call):
        return (self.folder / f"prompt-{call}").read_text()

    @property
    def calls(self):
        return (
            len((self.folder / "calls").read_text().splitlines()) if (self.folder / "calls").exists() else 0
        )

    def ackit(self, *arguments, **options):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)

    def spawn(self, *arguments):
        """Runs ackit as a process whose id its commands find in $LAB_PID, so that they can interrupt it."""
        start = (
            "import os, signal; from ackit.cli import main; os.environ['LAB_PID'] = str(os.getpid());"
            # A test runner started in the background passes on an ignored SIGINT.
            "signal.signal(signal.SIGINT, signal.default_int_handler); main()"
        )
        command = [sys.executable, "-c", start, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    def research_arguments(self, *steps, **options):
        defaults = {
            "goal": "Make the sum large.",
            "scope": "src/",
            "verify": "sh evaluate.sh",
            "out": self.out,
        }
        settings = defaults | {"agent": self.agent(*steps), "iterations": len(steps)} | options
        flags = {f"--{name.replace('_', '-')}": value for name, value in settings.items() if value}
        return ["research", *(word for flag in flags.items() for word in flag)]

    def research(self, *steps, **options):
        return self.ackit(*self.research_arguments(*steps, **options))

    def conference_arguments(self, agent, *flags, document=CONFERENCE, **fields):
        fields = {"count": 2, "iterations_per_round": 1, "max_rounds": 1} | fields
        lines = [f"- **{name.replace('_', ' ')}:** {value}\n" for name, value in fields.items()]
        (self.repo / "conference.md").write_text(document + "".join(lines))
        return [
            "conference",
            self.repo / "conference.md",
            "--agent",
            agent,
            "--out",
            self.out,
            "--yes",
            *flags,
        ]

    def conference(self, *arguments, **fields):
        return self.ackit(*self.conference_arguments(*arguments, **fields))

    def table(self, *columns, name="autoresearch-results.tsv"):
        lines = [line for line in (self.out / name).read_text().splitlines() if not line.startswith("#")]
        return [tuple(row[column] for column in columns) for row in csv.DictReader(lines, delimiter="\t")]

    def best(self, path):
        """A file on the run's best branch."""
        return self.git("show", f"{self.git('branch', '--list', 'ackit/*/best')}:{path}")


@pytest.fixture
def lab(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("ACKIT_", "GIT_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ACKIT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    lab = Lab(tmp_path)
    monkeypatch.chdir(lab.repo)
    return lab


@pytest.fixture
def noisy(lab):
    """Adds noise of up to ±1 that depends only on `ACKIT_SEED` and on the files, as a training run's does."""
    noise = '$( (echo "$ACKIT_SEED"; cat src/*) | cksum | cut -d" " -f1)'
    program = "'{ sum += $1 } END { print sum + noise % 2001 / 1000 - 1 }'"
    lab.commit({"evaluate.sh": f"cat src/*.txt | awk -v noise={noise} {program}\n"})
