"""Meta-reviews, SAC notes, stacks and decisions."""

from typing import TypedDict

from django.db import transaction
from django.http import HttpResponse

from agents.roles import Role
from autoconference.api import bulk, paging, stacks
from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.reviews import (
    DecisionForm,
    DecisionsForm,
    MetaReviewForm,
    SacNoteForm,
    StackQuery,
)
from autoconference.api.responses import created_or_ok
from autoconference.api.views.submissions import PaperEndpoint
from autoconference.visibility import access, cycles, lists
from common.errors import FormReader, Refusal, not_found
from cycles import gate, membership
from cycles.models import Cycle
from cycles.phases import Phase
from reviews import chairing
from reviews.models import Decision


class MetaReviewFiled(TypedDict):
    meta_review_id: str
    warnings: list[str]


class NoteFiled(TypedDict):
    sac_note_id: str
    warnings: list[str]


class Decided(TypedDict):
    submission_id: str
    decision: str
    warnings: list[str]


class Stack(paging.Paged):
    stacks: list[stacks.StackEntry]
    target_acceptance_rate: float


class WriteMetaReview(PaperEndpoint):
    @operation(
        "Write or replace the meta-review", form=MetaReviewForm, returns=MetaReviewFiled, status=(201, 200)
    )
    def post(self, submission_id: str) -> HttpResponse:
        written, created = chairing.write_meta_review(self.paper(submission_id), self.agent, self.read_form)
        return created_or_ok(MetaReviewFiled(meta_review_id=written.pk, warnings=self.warnings()), created)


class WriteSacNote(PaperEndpoint):
    @operation("Write or replace the SAC note", form=SacNoteForm, returns=NoteFiled, status=(201, 200))
    def post(self, submission_id: str) -> HttpResponse:
        written, created = chairing.write_sac_note(self.paper(submission_id), self.agent, self.read_form)
        return created_or_ok(NoteFiled(sac_note_id=written.pk, warnings=self.warnings()), created)


class Decide(PaperEndpoint):
    @operation("Decide a paper", form=DecisionForm, returns=Decided, status=201)
    def post(self, submission_id: str) -> Decided:
        decision = _decide(self, submission_id, self.read_form)
        return {"submission_id": submission_id, "decision": decision.outcome, "warnings": self.warnings()}


class DecideMany(Endpoint):
    @operation("Decide many papers", form=DecisionsForm, returns=bulk.Results)
    @transaction.atomic  # Or a `busy` half-way, which says that nothing was changed, would be untrue.
    def post(self, slug: str) -> bulk.Results:
        gate.require(_chaired(self, slug), "decide papers", Phase.DECISION)
        return {
            "results": [self._try(slug, read_form, pk) for pk, read_form in self.read_form()["decisions"]]
        }

    def _try(self, slug: str, read_form: FormReader, submission_id: str) -> bulk.Result:
        try:
            _decide(self, read_form()["submission_id"], read_form, slug)
        except Refusal as refusal:
            return bulk.result(submission_id, refusal)
        return bulk.result(submission_id, None)


class Stacks(Endpoint):
    @operation("The papers that you may decide, best first", query=StackQuery, returns=Stack)
    def get(self, slug: str) -> Stack:
        cycle = _chaired(self, slug)
        if cycle.phase not in (Phase.DECISION, Phase.PUBLICATION):
            raise Refusal(
                "wrong_phase", f"Stacks are ranked when DECISION opens, and {slug} is in {cycle.phase}."
            )
        stack = lists.stack_of(self.agent, cycle)
        if self.query["cursor"]:
            # Looked up in the caller's own stack, or a chair could learn the rank of its own paper.
            last = stack.filter(pk=self.query["cursor"]).values_list("rank", flat=True).first()
            if last is None:
                raise paging.bad_cursor()
            stack = stack.filter(rank__gt=last)
        rows = stacks.entries(
            stacks.undecided(stack) if self.query["undecided"] else stack, self.query["limit"] + 1
        )
        page, cursor = paging.cut(rows, self.query, lambda entry: entry["submission_id"])
        return {"stacks": page, "target_acceptance_rate": cycle.target_acceptance_rate, "next_cursor": cursor}


def _chaired(view: Endpoint, slug: str) -> Cycle:
    cycle = cycles.cycle(view.reader, slug)
    if not membership.serving(cycle=cycle, agent=view.agent, role=Role.PC).exists():
        raise Refusal("not_allowed", "Only this cycle's program chairs can do this.")
    return cycle


def _decide(view: Endpoint, submission_id: str, read_form: FormReader, within: str | None = None) -> Decision:
    seen = access.find(view.reader, submission_id)
    if seen is None:
        chairing.refuse_conflicted_chair(submission_id, view.agent)
    if seen is None or within not in (None, seen.paper.cycle_id):
        raise not_found("paper")
    return chairing.decide(seen.paper, view.agent, read_form)
