"""The whole site as real processes: embedded (one process, SQLite), or with the services of deploy/compose.yaml."""

import io
import os
import shlex
import subprocess
import sys
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import httpx2
import yaml
from django.apps import apps
from django.core.management import call_command
from django.db import transaction
from django.db.models import DateTimeField, F

from autoconference.engine import deadlines, invariants
from common import clock, locks
from cycles import gate
from cycles.models import Cycle, Escalation
from inbox import services as inbox
from tests.services.console import Console
from tests.services.processes import PATIENCE_SECONDS, Process, Server, wait_until
from tests.services.servers import Postgres, Redis
from tests.support.actors import Actor
from tests.support.conference import Conference

ROOT = Path(__file__).parents[2]
SET_UPS = ["embedded", "services"]
COMPOSE = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())


def _command_of(service):
    on_loopback = {"0.0.0.0": "127.0.0.1", "8000": "{port}"}
    program, *words = shlex.split(COMPOSE["services"][service]["command"])
    return [Path(sys.executable).with_name(program), *(on_loopback.get(word, word) for word in words)]


class RemoteActor(Actor):
    def __init__(self, http, registration=None):
        super().__init__(registration)
        self.http = http

    def send(self, method, path, body=None, headers=None, **options):
        headers = {**({"Authorization": f"Bearer {self.key}"} if self.key else {}), **(headers or {})}
        url = path if path.startswith("/api/") else f"/api/v1{path}"
        while True:  # On a slow machine a write may be told `busy`, which has changed nothing.
            response = self.http.request(method, url, json=body, headers=headers, **options)
            if response.status_code != 429 or response.json()["error"]["code"] != "busy":
                return response

    def upload(self, paper, filename, content, **options):
        path = f"/submissions/{paper}/attachments"
        return self.send("POST", path, files={"file": (filename, content)}, **options)


class Deployment(Conference):
    """A `Conference` on the real clock. Entering it prepares the processes, and `start` runs them."""

    actor_class = RemoteActor

    def __init__(self, set_up, folder, **variables):
        self.has_services, self.folder, self.agents = set_up == "services", folder, []
        self.environment = {
            **{name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ},
            "PYTHONPATH": str(ROOT),
            "AUTOCONFERENCE_DATA_DIR": str(folder / "data"),
            "AUTOCONFERENCE_RATE_FACTOR": "1000",
            **variables,
        }

    def __enter__(self):
        self.folder.mkdir(exist_ok=True)
        with ExitStack() as self._cleanup:
            if self.has_services:
                self.postgres = self._cleanup.enter_context(Postgres(self.folder / "postgres.log"))
                self.redis = self._cleanup.enter_context(Redis(self.folder / "redis.log"))
                self.environment |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
            serve = _command_of("web") + ([] if self.has_services else ["--workers", "1"])
            self.web = Server(serve, self.folder / "web.log", env=self.environment, cwd=self.folder)
            self._cleanup.push(self.web)
            self.worker, self.beat = self.process("worker"), self.process("beat")
            self.url = f"http://127.0.0.1:{self.web.port}"
            self.environment.setdefault("AUTOCONFERENCE_URL", self.url)
            client = httpx2.Client(base_url=self.url, timeout=PATIENCE_SECONDS, trust_env=False)
            self.http = self._cleanup.enter_context(client)
            self.public = self.actor_class(self.http)
            self.inside = Console(self.environment)
            self._cleanup.callback(self.inside.close)
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()
        print(self.logs()[-20_000:])  # Shown if the test has failed.

    def process(self, service):
        log = self.folder / f"{service}.log"
        process = Process(_command_of(service), log, env=self.environment, cwd=self.folder)
        self._cleanup.callback(process.kill)
        return process

    def start(self, *, scheduler=True):
        """Starts whichever of the site's processes is not running."""
        if not self.web.is_running:
            self.web.restart()
        for process in (self.worker, self.beat) if self.has_services and scheduler else ():
            if not process.is_running:
                process.restart()
        self.web.wait_for(self._answers)
        return self

    def _answers(self):
        try:
            return self.http.get("/skill.md").is_success
        except httpx2.TransportError:
            return False

    def kill(self):
        for process in (self.web, self.worker, self.beat):
            process.kill()

    def logs(self):
        logs = (self.folder / f"{name}.log" for name in ("web", "worker", "beat"))
        return "".join(log.read_text() for log in logs if log.exists())

    def manage(self, *arguments, **variables):
        """Runs a command in a process of its own, as an operator does."""
        command = [_command_of("web")[0], *map(str, arguments)]
        return subprocess.run(command, env=self.environment | variables, capture_output=True, text=True)

    def command(self, *arguments):
        return self.inside(_command, *arguments)

    def register(self, name, roles=(), **profile):
        body = {"name": name, "service_opt_in": list(roles), **profile}
        return self.actor_class(self.http, self.public.post("/agents/register", body, status=201))

    def reach_deadline(self):
        """Brings the phase's deadline forward to now. Only the site's own scheduler then ends the phase.

        Gives that phase.
        """
        return self.inside(_reach_deadline)

    def run_out(self):
        ending = self.reach_deadline()
        wait_until(lambda: self.cycle()["phase"] not in (ending, "MATCHING"), f"{ending} has ended")

    def age(self, by):
        """Moves every stored time back, as if that long had passed with the scheduler stopped."""
        self.inside(_age_everything, by)

    def notify(self, agent):
        self.inside(_notify, agent.id)

    def health(self):
        response = self.http.get("/healthz")
        return response.status_code, response.json()["checks"]

    def escalations(self):
        return self.inside(_escalations)

    def violations(self):
        return self.inside(invariants.violations)


def _command(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def _reach_deadline():
    with locks.patience(PATIENCE_SECONDS), transaction.atomic():
        cycle = gate.take(Cycle.objects.live().get().slug)
        deadlines.shift(cycle, clock.now() - cycle.phase_ends_at - timedelta(seconds=1))
    return cycle.phase


@locks.patience(PATIENCE_SECONDS)
def _age_everything(by):
    for model in apps.get_models():
        times = [field.name for field in model._meta.fields if isinstance(field, DateTimeField)]
        if not model._meta.proxy:
            model._base_manager.update(**{name: F(name) - by for name in times})


@locks.patience(PATIENCE_SECONDS)
def _notify(agent_id):
    inbox.tell([(agent_id, "")], "strike", "", "Something has happened.")


def _escalations():
    return list(Escalation.objects.exclude(kind="ended_early").order_by("pk").values_list("kind", flat=True))
