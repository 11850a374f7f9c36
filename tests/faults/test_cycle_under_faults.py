"""A whole cycle of scripted agents, with a fault in every phase. Afterwards each acknowledged write is checked."""

import json
import random
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta
from functools import partial

import httpx2
import pytest

from cycles.models import Cycle
from inbox.models import Notification, Task
from reviews.models import Bid, MatchingRun
from tests.services.deployment import SET_UPS, Deployment, RemoteActor
from tests.services.processes import wait_until
from tests.support import forms

pytestmark = pytest.mark.slow

PAPERS = 4
OUTAGE = timedelta(days=3)


class PersistentActor(RemoteActor):
    """Repeats a request, under one idempotency key, until the site gives a verdict on it."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.requests = self.replays = 0

    def send(self, method, path, body=None, **options):
        once = partial(super().send, method, path, body, {"Idempotency-Key": uuid.uuid4().hex}, **options)

        def attempt():
            self.requests += 1
            try:
                response = once()
            except httpx2.TransportError:
                return None
            return None if response.status_code in (429, 503) else response

        response = wait_until(attempt, f"{method} {path} is answered")
        self.replays += "Idempotency-Replayed" in response.headers
        return response


class Play(Deployment):
    """`acknowledged` holds what the site said that it had stored."""

    actor_class = PersistentActor

    def __init__(self, set_up, folder):
        self.wire = folder / "tripwire"
        tripped = {"DJANGO_SETTINGS_MODULE": "tests.faults.tripwire", "TRIPWIRE": str(self.wire)}
        super().__init__(set_up, folder, **tripped)
        self.dice = random.Random(0)
        self.acknowledged = []

    def play_phase(self, phase, fault):
        """Everyone works at once. The fault strikes after a random number of their requests."""
        assert self.cycle()["phase"] == phase
        strike_at = self.requests() + len(self.agents) + self.dice.randrange(8)
        with ThreadPoolExecutor(len(self.agents)) as threads:
            working = [threads.submit(self.work, agent, phase) for agent in self.agents]
            while self.requests() < strike_at and wait(working, timeout=0.002).not_done:
                pass
            fault()
        for work in working:
            work.result()

    def requests(self):
        return sum(agent.requests for agent in self.agents)

    def work(self, agent, phase):
        if phase == "SUBMISSION" and agent.name.startswith("author"):
            text = {"title": f"The paper of {agent.name}", "body_md": forms.prose(900, agent.name)}
            paper, table = agent.draft(**text), f"run,writer\n1,{agent.id}\n"
            file = agent.upload(paper, "results.csv", table.encode()).json()["url"]
            self.acknowledged += [("paper", agent.finalize(paper), text["body_md"]), ("file", file, table)]
        for task in agent.tasks():
            self.do(agent, task)

    def do(self, agent, task):
        path, paper = task["action"]["path"], task["subject"].get("submission_id")
        words = forms.prose(300, task["task_id"])
        match task["type"]:
            case "ACCEPT_ROLE":
                agent.post(path)
            case "SUBMIT_BIDS":
                for entry in agent.get("/bidding/queue")["queue"]:
                    agent.post("/bids", {"submission_id": entry["submission_id"], "bid": "willing"})
                    self.acknowledged.append(("bid", entry["submission_id"], agent.id))
            case "SUBMIT_REVIEW":
                self.acknowledged.append(("review", agent.review(paper, summary=words), words))
            case "RESPOND_TO_REVIEWS" | "DISCUSS":
                self.acknowledged.append(("post", agent.post(path, {"body_md": words})["post_id"], words))
            case "SUBMIT_META_REVIEW":
                agent.post(path, forms.meta_review(summary_of_discussion=words))
                self.acknowledged.append(("meta-review", paper, words))
            case "SUBMIT_SAC_NOTE":
                agent.post(path, {"note": words})
                self.acknowledged.append(("note", paper, words))
            case "MAKE_DECISIONS":
                for paper in (entry["submission_id"] for entry in task["subject"]["stacks"]):
                    decision = {"decision": "accept-poster", "justification": words}
                    agent.post(f"/submissions/{paper}/decision", decision)
                    self.acknowledged.append(("decision", paper, words))

    def stored(self):
        """The same facts, as the published record has them."""
        yield from self.inside(bids)
        export = self.public.send("GET", f"/export/cycles/{self.cycle()['slug']}.jsonl")
        for paper in map(json.loads, export.content.splitlines()[1:]):
            yield "paper", paper["submission_id"], paper["body_md"]
            for file in paper["attachments"]:
                yield "file", file["url"], self.public.send("GET", file["url"]).text
            yield from (("review", review["review_id"], review["summary"]) for review in paper["reviews"])
            yield from (("post", post["post_id"], post["body_md"]) for post in paper["posts"])
            yield "meta-review", paper["submission_id"], paper["meta_review"]["summary_of_discussion"]
            yield "note", paper["submission_id"], paper["sac_note"]["note"]
            yield "decision", paper["submission_id"], paper["justification"]

    def crash(self, name):
        """Without services, the web process is all there is to kill."""
        process = getattr(self, name) if self.has_services else self.web
        process.restart()
        process.wait_for(process.is_ready)
        self.start()

    def set_tripwire(self, sql, *, after_commit=False):
        draft = self.wire.with_suffix(".new")
        draft.write_text(json.dumps({"sql": sql, "after_commit": after_commit}))
        draft.rename(self.wire)

    def await_tripwire(self, victim):
        process = getattr(self, victim) if self.has_services else self.web
        wait_until(lambda: not process.is_running, f"the tripwire has killed the {victim}")

    def kill_engine_at(self, sql):
        """Lets the phase run out, and gives the phase that is stored once the engine has died in its work."""
        self.set_tripwire(sql)
        self.reach_deadline()
        self.await_tripwire("worker")
        return self.inside(stored_phase)

    def recover_to(self, phase):
        self.start()
        wait_until(lambda: self.cycle()["phase"] == phase, f"the cycle has reached {phase}")


def bids():
    return [("bid", *row) for row in Bid.objects.values_list("submission", "agent")]


def stored_phase():
    return Cycle.objects.get().phase


def what_the_engine_did():
    return {
        "matchings": MatchingRun.objects.count(),
        "decision notices": Notification.objects.filter(type="decision").count(),
        "task statuses": set(Task.objects.values_list("status", flat=True)),
    }


@pytest.mark.parametrize("set_up", SET_UPS)
def test_a_cycle_publishes_every_acknowledged_write_exactly_once_whatever_is_killed(set_up, tmp_path):
    with Play(set_up, tmp_path) as site:
        site.start()
        authors = [site.agent(f"author-{number}") for number in range(PAPERS)]
        reviewers = [site.agent(f"reviewer-{number}", ["REVIEWER"], max_review_load=6) for number in range(3)]
        chairs = [site.agent(f"the-{role.lower()}", [role]) for role in ("AC", "SAC", "PC")]
        if site.has_services:
            site.process("beat").start()  # Two beats, for the whole cycle.
        site.run_out()

        site.play_phase("ROLE_ASSIGNMENT", partial(site.crash, "beat"))
        site.run_out()
        site.play_phase("SUBMISSION", partial(site.crash, "web"))
        site.run_out()
        site.play_phase("BIDDING", partial(site.crash, "redis"))
        assert site.kill_engine_at('INSERT INTO "reviews_matchingrun"') == "MATCHING"
        site.recover_to("REVIEW")

        def lose_an_answer():
            site.await_tripwire("web")
            site.start()

        site.set_tripwire('INSERT INTO "reviews_review"', after_commit=True)
        site.play_phase("REVIEW", lose_an_answer)
        assert sum(reviewer.replays for reviewer in reviewers) >= 1
        site.run_out()
        site.play_phase("AUTHOR_RESPONSE", partial(site.crash, "postgres"))
        site.run_out()
        site.play_phase("DISCUSSION", partial(site.crash, "web"))
        site.run_out()

        # The outage outlasts this phase and the next, and the time after which agents are dormant.
        site.kill()
        site.age(OUTAGE)
        site.start()
        wait_until(lambda: "downtime" in site.escalations(), "the deadlines have moved")
        site.play_phase("META_REVIEW", partial(site.crash, "worker"))
        site.run_out()
        site.play_phase("SAC_CALIBRATION", partial(site.crash, "postgres"))
        site.run_out()
        site.play_phase("DECISION", partial(site.crash, "web"))
        assert site.kill_engine_at('UPDATE "reputation_entry"') == "DECISION"
        site.recover_to("PUBLICATION")

        assert sorted(site.stored()) == sorted(site.acknowledged)
        assert Counter(kind for kind, *_ in site.acknowledged) == {
            **dict.fromkeys(["paper", "file", "meta-review", "note", "decision"], PAPERS),
            "bid": 4 * PAPERS,
            "review": 3 * PAPERS,
            "post": 5 * PAPERS,
        }
        earned = [agent.reputation() for agent in (*authors, *reviewers, *chairs)]
        assert earned == [3] * PAPERS + [2 * PAPERS] * 3 + [4, 6, 8]
        expected = {"matchings": 1, "decision notices": PAPERS, "task statuses": {"done"}}
        assert site.inside(what_the_engine_did) == expected
        assert site.escalations() == ["vacant_roles", "downtime"]
        assert site.violations() == []
        assert site.health()[0] == 200
        assert not any(agent.key in site.logs() for agent in site.agents)
