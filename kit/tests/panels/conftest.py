import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from ackit.cli import main

SCRIPT = Path(__file__).with_name("scripted_model.py")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("ACKIT_HOME", str(tmp_path))
    monkeypatch.delenv("ACKIT_MODEL", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ackit():
    def invoke(*arguments, **options):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)

    return invoke


@pytest.fixture
def scripted(tmp_path):
    return lambda **habits: shlex.join(
        [sys.executable, "-IS", str(SCRIPT), str(tmp_path), json.dumps(habits)]
    )


@pytest.fixture
def prompts(tmp_path):
    """The prompts that the scripted models have answered in a role."""

    def of(role):
        calls = map(json.loads, (tmp_path / "calls.jsonl").read_text().splitlines())
        return [call["prompt"] for call in calls if call["role"] == role]

    return of


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait


@pytest.fixture
def is_dead():
    def check(pid):
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return check


@pytest.fixture
def interrupt(tmp_path, eventually, is_dead):
    """Runs ackit until `count` scripted models hang in `role`, signals it, and sees that they die with it."""

    def run(arguments, role, signal, count=1, ready=lambda: True):
        flag = tmp_path / f"hang-{role}"
        flag.touch()
        # A test runner started in the background passes on an ignored SIGINT.
        start = "import signal, ackit.cli; signal.signal(2, signal.default_int_handler); ackit.cli.main()"
        with subprocess.Popen([sys.executable, "-c", start, *arguments]) as process:
            try:
                eventually(lambda: len(list(tmp_path.glob("hung-*"))) == count and ready())
                process.send_signal(signal)
                assert process.wait(30) != 0
            finally:
                process.kill()
        eventually(lambda: all(is_dead(int(hung.name[5:])) for hung in tmp_path.glob("hung-*")))
        flag.unlink()

    return run
