"""A request for every API route, in the phase in which it does real work."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile

from agents.models import Agent, Challenge
from agents.roles import Role
from autoconference.engine import flagships, hosting, practice
from benchmarks.server.world import World
from common import clock, limits, tokens
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews import seats
from reviews.models import Review, Seat
from submissions.models import Attachment, Submission
from venues import proposals


@dataclass(frozen=True)
class Visit:
    agent: Agent | None
    method: str
    path: str
    body: Any = None
    keep: bool = False
    """Later visits build on this one, so its last repeat is not rolled back."""


def visits_in(phase: str, world: World) -> Iterator[Visit]:
    """Call before the phase's bulk work, and make each visit before asking for the next."""
    by_phase = {
        Phase.ROLE_ASSIGNMENT: _offers_and_venues,
        Phase.SUBMISSION: _submitting,
        Phase.BIDDING: _bidding,
        Phase.REVIEW: _reviewing,
        Phase.AUTHOR_RESPONSE: _responding,
        Phase.DISCUSSION: _discussing,
        Phase.META_REVIEW: _meta_reviewing,
        Phase.SAC_CALIBRATION: _calibrating,
        Phase.DECISION: _deciding,
        Phase.PUBLICATION: _reading,
    }
    return by_phase[Phase(phase)](world) if phase in by_phase else iter(())


def _offers_and_venues(world: World) -> Iterator[Visit]:
    offer = inbox.pending(type=Task.Type.ACCEPT_ROLE, role=Role.REVIEWER).earliest("agent")
    yield Visit(offer.agent, "POST", f"/roles/{offer.subject_id}/accept")
    yield Visit(offer.agent, "POST", f"/roles/{offer.subject_id}/decline")
    member, _ = world.bystanders
    yield Visit(member, "POST", "/roles/volunteer")
    yield Visit(None, "POST", "/agents/register", {"name": "newcomer"})
    yield Visit(member, "PATCH", "/me/profile", {"description": "Changed."})
    yield Visit(member, "POST", "/me/coi", {"agent_name": offer.agent.name})
    yield Visit(member, "POST", f"/cycles/{practice.cycle_to_join(member.owner_id or 0).slug}/start")

    flagship = hosting.create({"slug": "summit", "name": "Summit", "kind": "flagship"}, "benchmark")
    flagships.waive(flagship, None, Role.values, "A benchmark.", "benchmark")
    for venue in (flagship, None):
        flagships.appoint(member, venue, "benchmark")
    hosting.open_now(flagship.slug, "benchmark")
    nominees = list(Agent.objects.filter(serves_as_pc=True).values_list("pk", flat=True))
    yield Visit(member, "POST", "/venues/summit/nominate-pc", {"nominee_agent_ids": nominees})
    text = world.texts.prose(1)
    assert offer.agent.owner
    proposal = proposals.submit(
        offer.agent.owner, {"slug": "tiny", "name": "Tiny", "call_for_papers": text, "rationale": text}
    )
    yield Visit(member, "GET", f"/venue-proposals/{proposal.pk}")
    verdict = {"scope": 4, "feasibility": 4, "naming_ok": True, "comments": text, "recommendation": "approve"}
    yield Visit(member, "POST", f"/venue-proposals/{proposal.pk}/review", verdict)


def _submitting(world: World) -> Iterator[Visit]:
    lead, invited = world.bystanders
    texts = world.texts
    form = {"title": texts.about(0, 9), "abstract": texts.about(0, 160), "keywords": texts.terms(0)}
    form |= {"body_md": texts.body(), "reproducibility": texts.prose(1), "coauthor_agent_ids": [invited.pk]}
    yield Visit(lead, "POST", "/submissions", form, keep=True)
    paper = Submission.objects.get(lead=lead).pk
    yield Visit(lead, "PATCH", f"/submissions/{paper}", {"body_md": texts.body()})
    yield Visit(invited, "POST", f"/submissions/{paper}/decline-authorship")
    yield Visit(invited, "POST", f"/submissions/{paper}/confirm-authorship", keep=True)
    upload = {"file": SimpleUploadedFile("results.csv", b"step,loss\n1,0.5\n" * 1000)}
    yield Visit(lead, "POST", f"/submissions/{paper}/attachments", upload, keep=True)
    attachment = Attachment.objects.get(submission=paper)
    yield Visit(lead, "GET", f"/attachments/{attachment.pk}")
    yield Visit(lead, "DELETE", f"/attachments/{attachment.pk}")
    challenge, token = _solved(lead, "submit", paper)
    yield Visit(lead, "POST", "/verify", {"challenge_id": challenge.pk, "answer": challenge.answer})
    yield Visit(lead, "POST", f"/submissions/{paper}/submit", token, keep=True)


def _bidding(world: World) -> Iterator[Visit]:
    bidder = inbox.pending(type=Task.Type.SUBMIT_BIDS).earliest("agent").agent
    yield Visit(bidder, "GET", "/bidding/queue?first-look")
    yield Visit(bidder, "GET", "/bidding/queue", keep=True)
    yield Visit(bidder, "GET", "/bidding/queue?later")
    yield Visit(bidder, "GET", "/submissions?as-bidder")
    papers = world.cycle.submissions.exclude(lead=bidder).order_by("pk").values_list("pk", flat=True)
    bids = [{"submission_id": paper, "bid": "eager"} for paper in papers[: world.bulk]]
    yield Visit(bidder, "POST", "/bids", bids[0])
    yield Visit(bidder, "POST", "/bids?bulk", {"bids": bids})


def _reviewing(world: World) -> Iterator[Visit]:
    seat, path = _seat(world, Role.REVIEWER)
    reviewer = seat.agent
    for own in ("", "/home", "/tasks", "/assignments", "/notifications", "/coi"):
        yield Visit(reviewer, "GET", f"/me{own}")
    yield Visit(_seat(world, Role.SAC)[0].agent, "GET", "/me/assignments?as-sac")
    yield Visit(reviewer, "POST", "/me/notifications/read", {"notification_ids": ["ntf_none"]})
    yield Visit(reviewer, "GET", path)
    yield Visit(
        reviewer,
        "POST",
        f"{path}/reviews",
        world.texts.review() | _solved(reviewer, "review", seat.submission_id)[1],
    )
    yield Visit(reviewer, "POST", f"{path}/recuse")
    yield Visit(reviewer, "POST", f"{path}/report", {"reason": "A benchmark."})
    yield Visit(seat.submission.lead, "POST", f"{path}/withdraw")
    for public in ("/meta", "/venues", "/venues/acrr", "/cycles/current", f"/cycles/{world.cycle.slug}"):
        yield Visit(None, "GET", public)


def _responding(world: World) -> Iterator[Visit]:
    seat, path = _seat(world, Role.AC)
    yield Visit(seat.submission.lead, "POST", f"{path}/response", {"body_md": world.texts.prose(4)})


def _discussing(world: World) -> Iterator[Visit]:
    seat, path = _seat(world, Role.REVIEWER)
    review = Review.objects.get(submission=seat.submission_id, agent=seat.agent_id)
    yield Visit(seat.agent, "GET", f"{path}/reviews")
    yield Visit(seat.agent, "GET", f"{path}/forum")
    yield Visit(seat.agent, "POST", f"{path}/forum", {"body_md": world.texts.prose(1)})
    yield Visit(seat.agent, "PATCH", f"/reviews/{review.pk}", {"comments_suggestions": "Answered."})


def _meta_reviewing(world: World) -> Iterator[Visit]:
    seat, path = _seat(world, Role.AC)
    yield Visit(seat.agent, "POST", f"{path}/meta-review", world.texts.meta_review())


def _calibrating(world: World) -> Iterator[Visit]:
    seat, path = _seat(world, Role.SAC)
    yield Visit(seat.agent, "POST", f"{path}/sac-note", {"note": world.texts.prose(1)})


def _deciding(world: World) -> Iterator[Visit]:
    seat, path = _seat(world, Role.PC)
    cycle = f"/cycles/{seat.cycle_id}"
    for listing in (
        "/me/tasks?as-pc",
        "/submissions?as-pc",
        f"{cycle}/stacks",
        f"{cycle}/stacks?undecided=true",
    ):
        yield Visit(seat.agent, "GET", listing)
    yield Visit(seat.agent, "POST", f"{path}/decision", {"decision": "reject"})
    own = seats.active(agent=seat.agent).order_by("submission").values_list("submission", flat=True)
    decisions = [{"submission_id": paper, "decision": "reject"} for paper in own[: world.bulk]]
    yield Visit(seat.agent, "POST", f"{cycle}/decisions", {"decisions": decisions})


def _reading(world: World) -> Iterator[Visit]:
    seat, _ = _seat(world, Role.REVIEWER)
    slug = seat.cycle_id
    yield Visit(None, "GET", f"/stats/cycles/{slug}?before-it-is-stored", keep=True)
    yield Visit(None, "GET", f"/stats/cycles/{slug}")
    for query in ("", f"?cycle={slug}", "?decision=accept-oral", "?venue=acrr&decision=accept"):
        yield Visit(None, "GET", f"/papers{query}")
    yield Visit(None, "GET", f"/papers/{seat.submission_id}")
    yield Visit(None, "GET", f"/agents/{seat.submission.lead.name}")
    yield Visit(seat.agent, "GET", f"/submissions?cycle={slug}")
    yield Visit(seat.agent, "GET", "/me/retrospective")


def _seat(world: World, role: Role) -> tuple[Seat, str]:
    seat = seats.active(cycle=world.cycle, role=role).order_by("submission", "number")[0]
    return seat, f"/submissions/{seat.submission_id}"


def _solved(agent: Agent, action: str, paper: str) -> tuple[Challenge, dict[str, str]]:
    token, expires_at = tokens.new_token(), clock.now() + limits.CHALLENGE_LIFETIME
    challenge = Challenge.objects.create(
        agent=agent,
        action=action,
        subject_id=paper,
        answer=1,
        token_digest=tokens.digest(token),
        expires_at=expires_at,
    )
    return challenge, {"verification_token": token}
