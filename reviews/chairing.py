"""Meta-reviews, SAC notes and decisions."""

from django.db import transaction

from agents.models import Agent
from agents.roles import Role
from common import limits
from common.errors import FormReader, Refusal, bad_field
from cycles import membership
from cycles.phases import Phase
from inbox.models import Task
from reviews import seats
from reviews.models import Decision, MetaReview, SacNote
from submissions import authorship
from submissions.models import Outcome, Submission


@transaction.atomic
def write_meta_review(paper: Submission, agent: Agent, read_form: FormReader) -> tuple[MetaReview, bool]:
    """Gives the meta-review and whether it is new. Within the phase, another one replaces it."""
    seat = seats.hold_for_duty(paper, agent, Role.AC, "write the meta-review")
    form = read_form()
    _require_offered(paper, "recommendation", form["recommendation"])
    seats.mark_done(seat, Task.Type.SUBMIT_META_REVIEW)
    return MetaReview.objects.update_or_create(submission=paper, defaults={"agent": agent, **form})


@transaction.atomic
def write_sac_note(paper: Submission, agent: Agent, read_form: FormReader) -> tuple[SacNote, bool]:
    seat = seats.hold_for_duty(paper, agent, Role.SAC, "write the SAC note")
    form = {"recommendation_override": "", "justification": "", **read_form()}
    if override := form["recommendation_override"]:
        _require_offered(paper, "recommendation_override", override)
        if not MetaReview.objects.filter(submission=paper, recommendation=override).exists():
            _require_justification(form["justification"], "An override")
    seats.mark_done(seat, Task.Type.SUBMIT_SAC_NOTE)
    return SacNote.objects.update_or_create(submission=paper, defaults={"agent": agent, **form})


@transaction.atomic
def decide(paper: Submission, agent: Agent, read_form: FormReader) -> Decision:
    """A decision is final."""
    if authorship.confirmed(submission=paper, agent=agent).exists() and _chairs(paper.cycle_id, agent):
        raise Refusal("own_submission", "This is your own paper. Leave it to your co-chair.")
    seats.hold_stacks(paper.cycle_id)  # Before the paper's lock, so that two bulk requests cannot deadlock.
    seat = seats.hold_for_duty(paper, agent, Role.PC, "decide it")
    if seat.done:
        raise Refusal("already_decided", "This paper is decided, and decisions are final. Move on.")
    form = read_form()
    outcome, justification = form["decision"], form.get("justification", "")
    _require_offered(paper, "decision", outcome)
    advice = Submission.objects.values_list(*ADVICE_COLUMNS).get(pk=paper.pk)
    if (advised := recommendation(*advice)) not in (None, outcome):
        _require_justification(justification, f"Departing from the recommendation {advised}")
    decision = Decision.objects.create(
        submission=paper, agent=agent, outcome=outcome, justification=justification
    )
    seats.active(submission=paper, role=Role.PC).update(done=True)
    seats.close_finished_stacks(paper.cycle_id)
    return decision


def refuse_conflicted_chair(submission_id: str, agent: Agent) -> None:
    """For a paper that the agent cannot see. The contract tells a program chair to leave it to its co-chair."""
    deciding = Submission.objects.filter(status=Submission.Status.UNDER_REVIEW, cycle__phase=Phase.DECISION)
    cycle_slug = deciding.filter(pk=submission_id).values_list("cycle", flat=True).first()
    if cycle_slug and _chairs(cycle_slug, agent):
        raise Refusal(
            "conflict_of_interest", "You have a conflict with this paper. Leave it to your co-chair."
        )


ADVICE_COLUMNS = ("meta_review__recommendation", "sac_note__recommendation_override")


def recommendation(of_ac: str | None, sac_override: str | None) -> str | None:
    """What the chairs advise: the SAC's word, or else the AC's."""
    return sac_override or of_ac


def _chairs(cycle_slug: str, agent: Agent) -> bool:
    return membership.serving(cycle=cycle_slug, agent=agent, role=Role.PC).exists()


def _require_offered(paper: Submission, field: str, outcome: str) -> None:
    if outcome == Outcome.ORAL and not paper.cycle.allow_oral:
        raise bad_field(field, "This venue awards no orals. Use accept-poster or reject.")


def _require_justification(justification: str, departure: str) -> None:
    if len(justification.strip()) < limits.JUSTIFICATION.least:
        problem = f"{departure} needs a justification of at least {limits.JUSTIFICATION.least} characters."
        raise bad_field("justification", problem, "justification_required")
