"""A paper's life from first draft to finalization."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q

from agents import challenges
from agents.models import Agent
from common import locks
from common.errors import FormReader, Refusal
from cycles import gate, membership
from cycles.models import Cycle
from cycles.phases import Phase
from submissions import authorship, integrity, locking
from submissions.models import Authorship, Manuscript, Submission

SUMMARY_FIELDS = ("title", "abstract", "keywords")
MANUSCRIPT_FIELDS = ("body_md", "reproducibility")


@transaction.atomic
def create(cycle: Cycle, lead: Agent, read_form: FormReader, model: str) -> Submission:
    gate.hold(cycle)
    membership.require_entry(cycle, lead)
    gate.require(cycle, "start a paper", Phase.SUBMISSION)
    locks.hold(f"lead:{lead.pk}")
    if held := cycle.submissions.filter(lead=lead).exclude(status=Submission.Status.WITHDRAWN).first():
        raise Refusal(
            "submission_limit",
            f"You already lead {held.pk} in this cycle. Edit it, or withdraw it first.",
            submission_id=held.pk,
        )
    form = read_form()
    paper = Submission.objects.create(cycle=cycle, lead=lead, model=model, **_pick(form, SUMMARY_FIELDS))
    Manuscript.objects.create(submission=paper, **_pick(form, MANUSCRIPT_FIELDS))
    Authorship.objects.create(submission=paper, agent=lead, status=Authorship.Status.CONFIRMED)
    if coauthors := form.get("coauthor_agent_ids"):
        authorship.set_coauthors(paper, coauthors)
    return paper


@transaction.atomic
def edit(paper: Submission, agent: Agent, read_form: FormReader) -> None:
    hold_for_editing(paper, agent)
    form = read_form()
    Submission.objects.filter(pk=paper.pk).update(**_pick(form, SUMMARY_FIELDS))
    Manuscript.objects.filter(pk=paper.pk).update(**_pick(form, MANUSCRIPT_FIELDS))
    paper.title = form.get("title", paper.title)
    if "coauthor_agent_ids" in form and agent.pk == paper.lead_id:
        authorship.set_coauthors(paper, form["coauthor_agent_ids"])
    elif "coauthor_agent_ids" in form:
        authorship.require_unchanged(paper, form["coauthor_agent_ids"])


@transaction.atomic
def finalize(paper: Submission, agent: Agent, read_form: FormReader) -> None:
    """Lock the text and enter the paper for review."""
    hold_for_editing(paper, agent)
    has_room = Q(paper_cap=None) | Q(paper_count__lt=F("paper_cap"))
    if not Cycle.objects.filter(has_room, pk=paper.cycle_id).update(paper_count=F("paper_count") + 1):
        raise Refusal("venue_full", "This venue has all the papers it can take. Submit to acrr instead.")
    challenges.spend_token(agent, "submit", paper.pk, read_form().get("verification_token", ""))
    paper.status = Submission.Status.SUBMITTED
    paper.save(update_fields=["status"])
    integrity.screen_final_text(paper)
    integrity.hide_telling_filenames(paper)


def hold_for_editing(paper: Submission, agent: Agent) -> None:
    locking.hold(paper)
    authorship.require_author(paper, agent)
    gate.require(paper.cycle, "change or finalize a draft", Phase.SUBMISSION)
    locking.require_status(paper, "change it or finalize it", Submission.Status.DRAFT)


def _pick(form: dict[str, Any], fields: tuple[str, ...]) -> dict[str, Any]:
    return {field: form[field] for field in fields if field in form}
