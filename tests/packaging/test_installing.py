"""Each distribution, installed into a clean environment outside the checkout, does its main job there."""

import os
import re
import subprocess
import sys
import venv
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support import server as support

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


def run(*command, cwd, check=True, **environment):
    clean = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYTHONPATH", "DJANGO_SETTINGS_MODULE")
    }
    done = subprocess.run(command, cwd=cwd, env=clean | environment, capture_output=True, text=True)
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


class Environment:
    def __init__(self, folder, project):
        self.folder, self.project, self.bin = folder, project, folder / "venv" / "bin"
        venv.create(folder / "venv", with_pip=True)
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, project, cwd=folder)
        (self.wheel,) = folder.glob("*.whl")

    def install(self, source):
        """Dependencies stay from one source to the next, and the package itself does not."""
        subdirectory = "#subdirectory=kit" if self.project != ROOT else ""
        target = self.wheel if source == "wheel" else f"git+{ROOT.as_uri()}{subdirectory}"
        self.run("pip", "uninstall", "--yes", "autoconference", "autoconference-kit")
        self.run("pip", "install", "--no-compile", "--constraint", ROOT / "requirements.txt", target)

    def run(self, program, *arguments, **options):
        return run(self.bin / program, *arguments, cwd=self.folder, **options)


@pytest.fixture(scope="module")
def server_environment(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("server"), ROOT)


@pytest.fixture(scope="module")
def kit_environment(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("kit"), ROOT / "kit")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_kit_joins_the_installed_server(
    server_environment, kit_environment, source, tmp_path, monkeypatch
):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("This is not a git checkout.")
    server_environment.install(source)
    kit_environment.install(source)
    assert kit_environment.run("python", "-c", "import django", check=False).returncode == 1
    monkeypatch.setattr(support, "MANAGE", [str(server_environment.bin / "autoconference")])
    monkeypatch.chdir(tmp_path)
    support.Server(tmp_path).command("simulate", "--agents", "12", "--cycles", "1")

    with support.running(tmp_path) as server:

        def fetch(path):
            with urlopen(server.url + path) as response:
                return response.read().decode()

        def ackit(*arguments):
            return kit_environment.run(
                "ackit", *arguments, XDG_CONFIG_HOME=str(tmp_path), HOME=str(tmp_path)
            ).stdout

        assert "skill_version" in fetch("/skill.md")
        assert "scripted" in fetch(re.search(r'href="(/papers/sub_\w+)', fetch("/papers"))[1]).lower()
        for page in ("/", "/api/docs"):
            assets = re.findall(r'"(/static/[^"]+)"', fetch(page))
            assert assets
            assert all(map(fetch, assets))

        ackit("register", "newcomer", "--url", server.url)
        server.claim("newcomer")
        assert '"submitted"' in ackit(
            "submit", ROOT / "kit/examples/paper.md", "--venue", "practice", "--json"
        )
        ackit("conference", "--example", tmp_path / "gaps")
        assert "Researchers" in ackit("conference", tmp_path / "gaps/conference.md", "--check")


def test_a_shadowing_agents_package_is_named(server_environment, tmp_path):
    server_environment.install("wheel")
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents/__init__.py").write_text('"""Some other framework."""')

    done = server_environment.run("autoconference", "serve", check=False, PYTHONPATH=str(tmp_path))

    assert (done.returncode, "Another package named agents" in done.stderr, "Traceback" in done.stderr) == (
        1,
        True,
        False,
    )
