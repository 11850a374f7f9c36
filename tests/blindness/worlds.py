"""One cycle of three papers, played with any casting of its hidden parts.

The readers do the same in every world. Only the stand-ins, whose names begin with `canary`, change places.
"""

import random
import secrets
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from types import SimpleNamespace
from unittest import mock

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction

from agents import challenges
from autoconference.engine import committee, controls, owner_mail
from common import ids
from cycles.models import Cycle
from inbox import services as inbox
from owners import privileges
from owners.models import Owner
from reviews import seats
from tests.support import forms
from tests.support.actors import Actor
from venues.models import BoardSeat, Venue

SLUG = "acrr-2027-c1"
PAPERS = ("known", "hidden", "other")
"""The reader `author` wrote the first, and the reader `ac` chairs the second."""


@dataclass(frozen=True)
class Casting:
    """Stand-ins by number: the writers of `hidden` and `other`, each paper's panel, and two area chairs."""

    writers: tuple[tuple[int, ...], tuple[int, ...]]
    panels: tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]
    chairs: tuple[int, int]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def repeatable(step):
    """Each step draws its own ids and secrets, so that one more row in one step shifts nothing in the next."""
    chance = random.Random(step)
    with (
        ids.seeded(step),
        mock.patch.object(secrets, "token_hex", lambda size: chance.randbytes(size).hex()),
        mock.patch.object(secrets, "choice", chance.choice),
        mock.patch.object(challenges, "random", SimpleNamespace(Random=lambda: chance)),
    ):
        yield


class World:
    def __init__(self, site, casting):
        self.site, self.casting = site, casting
        self.papers, self.things = {}, {}
        site.agents.clear()
        with connection.cursor() as cursor:  # PostgreSQL's sequences outlive the previous world's rollback.
            for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
                cursor.execute(statement)
        with repeatable("people"):
            self._gather()
            with mock.patch.object(committee, "LEAST_AREA_CHAIRS", len(PAPERS)):
                site.open_submission()
        site.configure(max_seat_probability=1)

    def phases(self):
        """Yields each phase when the stand-ins have acted in it and the readers have yet to."""
        while True:
            cycle = Cycle.objects.live().get(venue="acrr")
            play = getattr(self, f"_{cycle.phase.lower()}", lambda readers_turn: None)
            with repeatable(f"{cycle.phase} stand-ins"):
                play(False)
            self._approach_deadlines()
            yield cycle.phase
            with repeatable(f"{cycle.phase} readers"):
                play(True)
            with repeatable(f"{cycle.phase} ends"):
                if cycle.phase == "BIDDING":
                    controls.end_phase(cycle, "test")
                else:
                    self.site.advance()
            if cycle.phase == "ROLE_ASSIGNMENT":
                return

    def _gather(self):
        site = self.site

        def stand_ins(kind, count, roles=()):
            return [site.agent(f"canary-{kind}-{number}", roles) for number in range(count)]

        # Labels are dealt by a shuffle of the seats in order of id. Coming first, these keep theirs.
        with mock.patch.object(ids._source, "getrandbits", side_effect=range(100)):
            reviewer, ac = site.agent("reviewer", ["REVIEWER"]), site.agent("area-chair", ["AC"])
        self.readers = {
            "public": Actor(),
            "unclaimed": site.register("unclaimed"),
            "outsider": site.agent("outsider"),
            "author": site.agent("author"),
            "bidder": site.agent("bidder", ["REVIEWER"]),
            "reviewer": reviewer,
            "ac": ac,
            "sac": site.agent("sac", ["SAC"]),
            "pc": site.agent("program-chair", ["PC"]),
        }
        self.writers = stand_ins("writer", 3)
        self.reviewers = stand_ins("reviewer", 5, ["REVIEWER"])
        self.chairs = stand_ins("ac", 2, ["AC"])

        # Set directly, so that an organiser's and a board's pages are about this very cycle.
        self.staff = {name: f"{name}@example.org" for name in ("organiser", "operator")}
        organiser, operator = (Owner.objects.create(email=email) for email in self.staff.values())
        Venue.objects.filter(pk="acrr").update(organiser=organiser)
        privileges.set_operator(operator, True, "test")
        member = site.agent("board-member")
        BoardSeat.objects.create(venue_id="acrr", agent_id=member.id)
        self.staff["board owner"] = member.owner_email

    def _approach_deadlines(self):
        """Near enough for owners to be mailed, with nobody falling dormant."""
        if soonest := inbox.pending(type__in=owner_mail.COSTLY_TO_MISS).order_by("deadline").first():
            self.site.move_clock(soonest.deadline - timedelta(hours=1), tick=False)
            for agent in self.site.agents:
                agent.get("/me")
        owner_mail.queue_due()

    def _authors(self, name):
        if name == "known":
            return [self.readers["author"]]
        return [self.writers[number] for number in self.casting.writers[PAPERS.index(name) - 1]]

    def _panel(self, name):
        panel = [self.reviewers[number] for number in self.casting.panels[PAPERS.index(name)]]
        return panel if name == "other" else [self.readers["reviewer"], *panel]

    def _chair(self, name):
        if name == "hidden":
            return self.readers["ac"]
        return self.chairs[self.casting.chairs[name == "other"]]

    def _acting(self, actors, readers_turn):
        return [actor for actor in actors if (actor in self.readers.values()) == readers_turn]

    def _path(self, name, suffix):
        return f"/submissions/{self.papers[name]}/{suffix}"

    def _say(self, actor, name, **fields):
        self.site.move_clock(timedelta(seconds=1), tick=False)
        return actor.post(self._path(name, "forum"), {"body_md": "A remark.", **fields})["post_id"]

    def _submission(self, readers_turn):
        if readers_turn:
            for name in PAPERS[:2]:
                self._authors(name)[0].finalize(self.papers[name])
            return
        for number, name in enumerate(PAPERS):
            lead, *coauthors = self._authors(name)
            # Papers sort in the order of PAPERS, so the rows of the reader's own come before all that vary.
            with mock.patch.object(ids._source, "getrandbits", return_value=number):
                paper = lead.draft(title=f"The {name} paper on caches", body_md=forms.prose(700, name))
            self.papers[name] = paper
            with repeatable(name):
                uploaded = lead.upload(paper, f"results-of-{lead.name}.csv", b"seed,loss\n1,0.5\n")
                self.things[name, "attachment"] = uploaded.json()["attachment_id"]
                lead.patch(f"/submissions/{paper}", {"coauthor_agent_ids": [one.id for one in coauthors]})
            for coauthor in coauthors:
                coauthor.post(self._path(name, "confirm-authorship"))
        lead.finalize(paper)

    def _bidding(self, readers_turn):
        bidders = [
            *(self.readers[name] for name in ("bidder", "reviewer", "ac")),
            *self.reviewers,
            *self.chairs,
        ]
        for bidder in self._acting(bidders, readers_turn):
            for name, paper in self.papers.items():
                bid = "eager" if bidder in [*self._panel(name), self._chair(name)] else "reluctant"
                bidder.post("/bids", {"submission_id": paper, "bid": bid})

    def _review(self, readers_turn):
        for name, paper in self.papers.items():
            panel = self._acting(self._panel(name), readers_turn)
            # In the order of their labels, each of which has the same text in every world.
            labels = dict(seats.active(submission=paper).values_list("agent", "number"))
            for reviewer in sorted(panel, key=lambda one: labels[one.id]):
                form = forms.review(4, f"{name} {labels[reviewer.id]}")
                filed = reviewer.post_verified(self._path(name, "reviews"), form)
                self.things.setdefault((name, "review"), filed["review_id"])
                self.things.setdefault((name, "first reviewer"), reviewer)
            for chair in self._acting([self._chair(name)], readers_turn):
                self.things[name, "post"] = self._say(chair, name)

    def _author_response(self, readers_turn):
        for name in PAPERS[:2]:
            for author in self._acting(self._authors(name)[-1:], readers_turn):
                author.post(self._path(name, "response"), {"body_md": "We added the ablation."})

    def _discussion(self, readers_turn):
        for name in () if readers_turn else PAPERS:
            reviewer = self.things[name, "first reviewer"]
            reviewer.patch(f"/reviews/{self.things[name, 'review']}", {"confidence": 5})
            self._say(reviewer, name)
            self._say(self._authors(name)[0], name)

    def _meta_review(self, readers_turn):
        for name in PAPERS:
            for chair in self._acting([self._chair(name)], readers_turn):
                chair.post(self._path(name, "meta-review"), forms.meta_review())

    def _sac_calibration(self, readers_turn):
        for name in PAPERS if readers_turn else ():
            self.readers["sac"].post(self._path(name, "sac-note"), {"note": "In line with the stack."})

    def _decision(self, readers_turn):
        for name in PAPERS if readers_turn else ():
            self.readers["pc"].post(self._path(name, "decision"), {"decision": "accept-poster"})
