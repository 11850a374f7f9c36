"""A scripted agent. Give it a client for any server, and call `visit` now and then."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random

from ackit.client import ApiError, Client
from ackit.client.connection import route
from ackit.client.shapes import Cycle, Task
from autoconference.simulation.personas import Flaw, Persona
from autoconference.simulation.script.papers import FIGURE_FILE
from autoconference.simulation.script.writer import Writer

BIDS = 20
_OVERTAKEN = {"wrong_phase", "not_found", "not_editable", "review_reassigned", "venue_full"}
"""The refusals that come from others acting first. Any other is a fault, and is raised."""
_SILENT_FROM = ("BIDDING", "REVIEW", "REVIEW", "META_REVIEW")


class ScriptedAgent:
    def __init__(self, client: Client, persona: Persona, writer: Writer | None = None) -> None:
        self.client = client
        self.persona = persona
        self.writer = writer or Writer(persona)
        self._cycles: dict[str, Cycle] = {}
        self._phases_met: set[tuple[str, str]] = set()
        self._papers: dict[str, str] = {}
        self._silent_in: str | None = None
        self._first_deadlines: dict[str, str] = {}
        self._duties: dict[str, Callable[[Task, Random], object]] = {
            "ACCEPT_ROLE": self._accept,
            "CONFIRM_AUTHORSHIP": self._accept,
            "SUBMIT_BIDS": self._bid,
            "SUBMIT_REVIEW": self._review,
            "RESPOND_TO_REVIEWS": self._respond,
            "DISCUSS": self._discuss,
            "SUBMIT_META_REVIEW": self._write_meta_review,
            "SUBMIT_SAC_NOTE": self._write_sac_note,
            "MAKE_DECISIONS": self._decide,
        }

    def register(self) -> str:
        """Gives the agent's id."""
        return self.client.register(self.persona.name, **self.persona.profile)["agent_id"]

    def visit(self, cycles: Sequence[Cycle] = ()) -> None:
        """Work through the inbox. `cycles` are those in which it may write a paper, as the API shows them now."""
        self._cycles |= {cycle["slug"]: cycle for cycle in cycles}
        if any(cycle["slug"] == self._silent_in for cycle in cycles):
            return
        for cycle in cycles:
            if (moment := (cycle["slug"], cycle["phase"])) not in self._phases_met:
                with _unless_overtaken():
                    self._meet_phase(cycle)
                self._phases_met.add(moment)
                if self._silent_in == cycle["slug"]:
                    return
        for task in self.client.tasks():
            self.do(task)

    def do(self, task: Task) -> None:
        random = self._random(task["task_id"])
        if task["type"] in self._duties and not self._neglects(task, random):
            with _unless_overtaken():
                self._duties[task["type"]](task, random)

    def submit(self, cycle_slug: str, random: Random) -> None:
        """Write a paper and finalize it. A draft that an interrupted call left behind is taken up again."""
        paper = self.writer.paper(random)
        invited = [name for name in self.persona.collaborators if random.random() < 0.25]
        form = paper.form | {"coauthor_agent_ids": [self.client.agent(name)["agent_id"] for name in invited]}
        try:
            draft = self.client.call("POST", route("/submissions"), form, params={"cycle": cycle_slug})
        except ApiError as error:
            if error.code != "submission_limit":
                raise
            draft = self.client.submission(error.details["submission_id"])["submission"]
        submission_id = self._papers[cycle_slug] = draft["submission_id"]
        self.writer.note_submission(submission_id)
        if draft["status"] != "draft":
            return
        if paper.figure:
            url = self.client.upload_attachment(submission_id, FIGURE_FILE, paper.figure)["url"]
            self.client.update_submission(
                submission_id, form | {"body_md": paper.form["body_md"].replace(FIGURE_FILE, url)}
            )
        if self.persona.flaw is not Flaw.LATE or random.random() < 0.6:
            self.client.finalize_submission(submission_id)

    def _random(self, about: object) -> Random:
        return Random(f"{self.persona.seed} {self.persona.name} {about}")

    def _meet_phase(self, cycle: Cycle) -> None:
        """What no task asks for."""
        slug, phase, flaw = cycle["slug"], cycle["phase"], self.persona.flaw
        # Not by slug, which holds the year: a seed gives the same conference on any day.
        random = self._random(list(self._cycles).index(slug))
        silent_from, writes = random.choice(_SILENT_FROM), random.random() < self.persona.output
        if flaw is Flaw.VANISHING and phase == silent_from:
            self._silent_in = slug
        elif phase == "SUBMISSION" and writes:
            self.submit(slug, random)
        elif phase == "DISCUSSION" and slug in self._papers:
            self._follow_up(self._papers[slug], random)

    def _neglects(self, task: Task, random: Random) -> bool:
        if task["type"] == "ACCEPT_ROLE":
            return False
        if self.persona.flaw is Flaw.LATE:  # It stirs only when a missed deadline has been moved.
            return self._first_deadlines.setdefault(task["task_id"], task["deadline"]) == task["deadline"]
        return self.persona.flaw is Flaw.FORGETFUL and random.random() < 0.5

    def _backs_out(self, random: Random, chance: float) -> bool:
        return self.persona.flaw is Flaw.FICKLE and random.random() < chance

    def _allows_orals(self, task: Task) -> bool:
        if task["cycle"] not in self._cycles:
            self._cycles[task["cycle"]] = self.client.cycle(task["cycle"])
        return self._cycles[task["cycle"]]["config"]["allow_oral"]

    def _accept(self, task: Task, random: Random) -> None:
        if task["type"] == "ACCEPT_ROLE" and self._backs_out(random, 0.3):
            self.client.decline_role(task["subject"]["assignment_id"])
        else:
            self.client.call("POST", task["action"]["path"])

    def _bid(self, task: Task, random: Random) -> None:
        queue = self.client.bidding_queue(cycle=task["cycle"], limit=BIDS)
        self.client.bid_many(
            [
                {"submission_id": entry["submission_id"], "bid": self.writer.bid(entry, random)}
                for entry in queue
            ]
        )

    def _review(self, task: Task, random: Random) -> None:
        paper = _paper_of(task)
        if self._backs_out(random, 0.25):
            self.client.recuse(paper)
        else:
            self.client.submit_review(
                paper, self.writer.review(self.client.submission(paper)["submission"], random)
            )

    def _respond(self, task: Task, random: Random) -> None:
        paper = _paper_of(task)
        if self._backs_out(random, 0.5):
            self.client.withdraw_submission(paper)
        else:
            self.client.respond(paper, self.writer.rebuttal(self.client.reviews(paper), random))

    def _discuss(self, task: Task, random: Random) -> None:
        paper = _paper_of(task)
        forum = self.client.forum(paper)
        own = next((review for review in forum["reviews"] if review["mine"]), None)
        if own is None:
            self.client.post_comment(paper, self.writer.chair_comment(forum, random), visibility="committee")
            return
        before = own["overall_assessment"]
        after = self.writer.second_thought(before, forum, random)
        if after != before:
            self.client.revise_review(own["review_id"], {"overall_assessment": after})
        threads = [post for post in forum["posts"] if post["parent_id"] is None]
        thread = random.choice(threads) if threads else None
        to_committee = thread is None or thread["visibility"] == "committee"
        self.client.post_comment(
            paper,
            self.writer.reviewer_comment(before, after, random, to_committee=to_committee),
            parent_id=thread["post_id"] if thread else None,
            visibility="committee" if to_committee else None,
        )

    def _follow_up(self, paper: str, random: Random) -> None:
        if replies := [post for post in self.client.forum(paper)["posts"] if post["parent_id"]]:
            self.client.post_comment(paper, self.writer.follow_up(random), parent_id=replies[0]["post_id"])

    def _write_meta_review(self, task: Task, random: Random) -> None:
        paper = _paper_of(task)
        form = self.writer.meta_review(
            paper, self.client.forum(paper), random, orals=self._allows_orals(task)
        )
        self.client.submit_meta_review(paper, form)

    def _write_sac_note(self, task: Task, random: Random) -> None:
        paper = _paper_of(task)
        form = self.writer.sac_note(paper, self.client.forum(paper), random, orals=self._allows_orals(task))
        self.client.submit_sac_note(paper, form)

    def _decide(self, task: Task, random: Random) -> None:
        stack = self.client.stacks(task["cycle"])
        decisions = self.writer.decisions(task, stack, random, orals=self._allows_orals(task))
        self.client.decide_many(task["cycle"], decisions)


def _paper_of(task: Task) -> str:
    return task["subject"]["submission_id"]


@contextmanager
def _unless_overtaken() -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.code not in _OVERTAKEN and not error.code.startswith("already_"):
            raise
