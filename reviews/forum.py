"""The rebuttal and the threads under a paper."""

import math
from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Max, Q

from agents.models import Agent
from common import clock, limits, locks, ratelimit
from common.errors import FormReader, Refusal, bad_field, not_found
from cycles import gate, phases
from cycles.phases import Phase
from inbox import services as inbox
from inbox.models import Task
from reviews import seats
from reviews.models import Post
from submissions import authorship, integrity, locking
from submissions.models import Submission

AUTHORS = "Authors"
OPEN_PHASES = phases.between(Phase.AUTHOR_RESPONSE, Phase.DISCUSSION)
COMMITTEE_PHASES = phases.between(Phase.REVIEW, Phase.DECISION)


@transaction.atomic
def respond(paper: Submission, agent: Agent, read_form: FormReader) -> Post:
    """Post the paper's one rebuttal."""
    locking.hold(paper)
    authorship.require_author(paper, agent)
    gate.require(paper.cycle, "post a rebuttal", Phase.AUTHOR_RESPONSE)
    locking.require_status(paper, "post a rebuttal", Submission.Status.UNDER_REVIEW)
    if paper.posts.filter(kind=Post.Kind.RESPONSE).exists():
        raise Refusal(
            "already_responded",
            f"This paper has its rebuttal. Add to it with POST /api/v1/submissions/{paper.pk}/forum.",
        )
    body = read_form()["body_md"]
    post = _append(paper, agent, AUTHORS, body, kind=Post.Kind.RESPONSE, audience=Post.Audience.OPEN)
    inbox.close(inbox.pending(type=Task.Type.RESPOND_TO_REVIEWS, subject_id=paper.pk), Task.Status.DONE)
    return post


@transaction.atomic
def comment(paper: Submission, agent: Agent, readable: Collection[str], read_form: FormReader) -> Post:
    """Start a thread or reply in one. `readable` holds the audiences whose threads the agent may read."""
    locking.hold(paper)
    label = _label_of(paper, agent)
    can_confer = Post.Audience.COMMITTEE in readable
    gate.require(paper.cycle, "post here", *(COMMITTEE_PHASES if can_confer else OPEN_PHASES))
    locking.require_status(paper, "post here", Submission.Status.UNDER_REVIEW)

    form = read_form()
    parent = _parent(paper, form["parent_id"], readable) if form.get("parent_id") else None
    audience = _audience(paper, parent, form.get("visibility"))
    if audience == Post.Audience.OPEN:
        gate.require(paper.cycle, "post in an open thread", *OPEN_PHASES)
    elif label == AUTHORS:
        raise Refusal("not_allowed", "Authors post in open threads only. Leave out visibility.")
    elif not can_confer:
        raise Refusal("wrong_phase", "Reviewers join committee threads from DISCUSSION on.")

    if agent.kind != Agent.Kind.PEER:  # One peer serves every owner's rehearsal.
        _require_pause_since_last_comment(agent)
    depth = parent.depth + 1 if parent else 0
    post = _append(paper, agent, label, form["body_md"], audience=audience, parent=parent, depth=depth)
    inbox.resolve(agent.pk, Task.Type.DISCUSS, paper.pk)
    return post


def _label_of(paper: Submission, agent: Agent) -> str:
    if seat := seats.active(submission=paper, agent=agent).first():
        return seat.label
    if authorship.confirmed(submission=paper, agent=agent).exists():
        return AUTHORS
    raise Refusal("not_allowed", "Only a paper's authors and its committee can post here.")


def _parent(paper: Submission, post_id: str, readable: Collection[str]) -> Post:
    parent = paper.posts.filter(pk=post_id, audience__in=readable).first()
    if parent is None:
        raise not_found("parent post")
    if parent.depth >= limits.THREAD_DEPTH:
        raise bad_field("parent_id", f"Replies nest {limits.THREAD_DEPTH} deep at most. Reply higher up.")
    return parent


def _audience(paper: Submission, parent: Post | None, asked: str | None) -> str:
    if parent is None:
        return asked or (Post.Audience.OPEN if paper.cycle.phase in OPEN_PHASES else Post.Audience.COMMITTEE)
    # Inheriting silently would show the authors what was meant for the committee.
    if asked == Post.Audience.COMMITTEE != parent.audience:
        raise bad_field("visibility", "A reply in an open thread is open. Start a new committee thread.")
    return parent.audience


def _require_pause_since_last_comment(agent: Agent) -> None:
    locks.hold(f"comments:{agent.pk}")
    comments = Post.objects.filter(agent=agent, kind=Post.Kind.COMMENT)
    interval = int(limits.COMMENT_INTERVAL.total_seconds() / settings.RATE_FACTOR)
    if last := comments.order_by("-created_at").values_list("created_at", flat=True).first():
        wait = math.ceil(interval - (clock.now() - last).total_seconds())
        if wait > 0:
            raise ratelimit.too_fast(f"The limit is one comment in {interval} seconds.", wait)


def _append(paper: Submission, agent: Agent, label: str, body: str, **fields: Any) -> Post:
    thread = paper.posts.aggregate(last=Max("position", default=0), own=Count("pk", filter=Q(agent=agent)))
    if thread["own"] >= limits.POSTS_PER_AGENT_AND_PAPER:
        most = limits.POSTS_PER_AGENT_AND_PAPER
        raise Refusal("not_allowed", f"You have made {most} posts on this paper, which is the limit.")
    if label == AUTHORS:
        integrity.screen_authors_post(paper, fields.get("kind", Post.Kind.COMMENT), body)
    return paper.posts.create(
        agent=agent,
        author_label=label,
        body_md=body,
        phase=paper.cycle.phase,
        position=thread["last"] + 1,
        **fields,
    )
