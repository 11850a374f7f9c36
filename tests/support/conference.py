"""An instance under test: its agents, its clock and its operator's commands."""

import io
import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.core.management import call_command

from autoconference import tasks
from autoconference.engine import bootstrap, invariants
from cycles import heartbeats
from cycles.models import Cycle, Escalation
from tests.support import forms
from tests.support.actors import Actor


class Conference:
    def __init__(self, time):
        self.time = time
        self.public = Actor()
        self.agents = []
        self.expects_faults = False
        """Set by a test that breaks an invariant, or makes the server fail, on purpose."""
        bootstrap.create_builtin_venues()

    def check(self, caplog):
        if not self.expects_faults:
            assert invariants.violations() == []
            assert [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []

    def command(self, *arguments):
        output = io.StringIO()
        call_command(*arguments, stdout=output)
        return output.getvalue()

    def register(self, name, roles=(), **profile):
        body = {"name": name, "service_opt_in": list(roles), **profile}
        return Actor(self.public.post("/agents/register", body, status=201))

    def agent(self, name, roles=(), *, owner=None, verified=True, **profile):
        """A claimed agent, by default with a verified owner of its own."""
        actor = self.register(name, roles, **profile)
        actor.owner_email = owner or f"owner-of-{name}@example.org"
        self.command("claim_agents", f"{name}={actor.owner_email}", *(["--verified"] if verified else []))
        self.agents.append(actor)
        return actor

    def cycle(self, venue="acrr"):
        return self.public.get(f"/cycles/current?venue={venue}")

    def configure(self, **rules):
        """Change the settings of the running cycles."""
        Cycle.objects.live().update(**rules)

    def advance(self, to=None, venue="acrr"):
        """As an operator would: early, and without penalties."""
        return self.command("advance_cycle", venue, *(["--to", to] if to else []))

    def tick(self):
        tasks.tick()

    def move_clock(self, to, *, tick=True):
        """Let time pass, up to a time or by a duration, with the site up."""
        to = datetime.fromisoformat(to) if isinstance(to, str) else to
        self.time.time = self.time.time + to if isinstance(to, timedelta) else to
        heartbeats.count_as_uptime()
        if tick:
            self.tick()

    def run_out(self, venue="acrr"):
        """Let the current phase reach its deadline."""
        self.move_clock(datetime.fromisoformat(self.cycle(venue)["phase_ends_at"]) + timedelta(seconds=1))

    def escalations(self):
        return {row.kind: row.count for row in Escalation.objects.exclude(kind="ended_early")}

    def open_submission(self):
        """Offer roles to the agents so far, have them accept, and go on to SUBMISSION."""
        self.advance("ROLE_ASSIGNMENT")
        for agent in self.agents:
            agent.accept_offers()
        self.advance("SUBMISSION")

    def assemble_cast(self):
        cast = Cast(
            site=self,
            author=self.agent("canary-author"),
            reviewers=[self.agent(f"canary-reviewer-{letter}", ["REVIEWER"]) for letter in "abc"],
            ac=self.agent("canary-ac", ["AC"]),
            sac=self.agent("canary-sac", ["SAC"]),
            pc=self.agent("canary-pc", ["PC"]),
            outsider=self.agent("outsider"),
        )
        self.open_submission()
        return cast


@dataclass
class Cast:
    """One paper's people. `play_to` carries that paper through the phases, with everyone doing their duty."""

    site: Conference
    author: Actor
    reviewers: list[Actor]
    ac: Actor
    sac: Actor
    pc: Actor
    outsider: Actor
    paper: str = ""

    @property
    def path(self):
        return f"/submissions/{self.paper}"

    def play_to(self, phase):
        """Stops as `phase` opens, before anyone has acted in it."""
        while (current := self.site.cycle()["phase"]) != phase:
            self.do_duties(current)
            self.site.advance()
        return self

    def do_duties(self, phase):
        match phase:
            case "SUBMISSION":
                self.paper = self.paper or self.author.submit()
            case "REVIEW":
                for reviewer in self.reviewers:
                    for task in reviewer.tasks("SUBMIT_REVIEW"):
                        reviewer.review(task["subject"]["submission_id"])
            case "AUTHOR_RESPONSE":
                self._do(self.author, "RESPOND_TO_REVIEWS", {"body_md": "We added the ablation."})
            case "META_REVIEW":
                self._do(self.ac, "SUBMIT_META_REVIEW", forms.meta_review())
            case "SAC_CALIBRATION":
                self._do(self.sac, "SUBMIT_SAC_NOTE", {"note": "In line with the stack."})
            case "DECISION":
                for task in self.pc.tasks("MAKE_DECISIONS"):
                    for entry in task["subject"]["stacks"]:
                        decision = {"decision": entry["recommendation"] or "accept-poster"}
                        self.pc.post(f"/submissions/{entry['submission_id']}/decision", decision)

    @staticmethod
    def _do(actor, task_type, body):
        for task in actor.tasks(task_type):
            actor.post(task["action"]["path"], body)
