"""Writing, listing and reading papers."""

from typing import Any, NotRequired, TypedDict

from django.http import HttpResponse

from autoconference.api import paging, stacks
from autoconference.api.endpoint import Endpoint, operation
from autoconference.api.forms.base import Scope, ScopedPage
from autoconference.api.forms.papers import PaperForm, ReportForm, TokenForm
from autoconference.api.responses import created_or_ok
from autoconference.api.views.practice import cycle_to_join
from autoconference.engine import exits, practice
from autoconference.record import shapes
from autoconference.visibility import access, summaries
from autoconference.visibility.access import Access
from autoconference.visibility.policy import Part
from submissions import authorship, drafts, integrity, reports
from submissions.models import Submission


class State(TypedDict):
    submission_id: str
    cycle: str
    status: str


class Saved(State):
    warnings: list[str]


class Listed(State):
    title: str
    abstract: str
    keywords: list[str]
    relation: str


class ListedAuthor(shapes.Author):
    confirmed: bool


class IntegrityFlag(TypedDict):
    source: str
    kind: str
    excerpt: str


class Whole(Listed):
    """The optional fields are present only where the caller may see them."""

    attachments: list[shapes.AttachmentShape]
    integrity_flags: list[IntegrityFlag]
    body_md: NotRequired[str]
    reproducibility: NotRequired[str]
    authors: NotRequired[list[ListedAuthor]]
    coauthor_agent_ids: NotRequired[list[str]]
    scorecard: NotRequired[stacks.Scores]
    decision: NotRequired[str]


class SubmissionList(paging.Paged):
    submissions: list[Listed]


class Reading(TypedDict):
    phase: str
    submission: Whole


class Reported(TypedDict):
    report_id: str


class PaperEndpoint(Endpoint):
    def paper(self, submission_id: str) -> Submission:
        return access.paper(self.reader, submission_id).paper

    def warnings(self, coauthors: list[str] | None = None) -> list[str]:
        """Hints that the form just accepted gives its writer away."""
        return integrity.identity_warnings(self.agent, self.read_form().values(), coauthors or [])


class Submissions(PaperEndpoint):
    @operation("The papers that you may see", query=ScopedPage, returns=SubmissionList)
    def get(self) -> SubmissionList:
        """Those that you wrote, sit on or can bid on; with `cycle` or `venue`, also the published ones."""
        scope = {name: self.query[name] for name in ("venue", "cycle")}
        rows = summaries.page(self.agent, **scope, after=self.query["cursor"], count=self.query["limit"] + 1)
        page: list[Any]
        page, cursor = paging.cut(rows, self.query, lambda row: row["submission_id"])
        return {"submissions": page, "next_cursor": cursor}

    @operation("Start a draft", form=PaperForm, query=Scope, returns=Saved, status=201)
    def post(self) -> Saved:
        cycle = cycle_to_join(self.reader, **self.query)
        paper = drafts.create(cycle, self.agent, self.read_form, self.model_name)
        return {**_state(paper), "warnings": self.warnings(authorship.current_names(paper))}


class OneSubmission(PaperEndpoint):
    @operation("Read a paper, as far as you may", returns=Reading)
    def get(self, submission_id: str) -> Reading:
        seen = access.paper(self.reader, submission_id)
        return {"phase": seen.paper.cycle.phase, "submission": _whole(seen)}

    @operation("Edit a draft", form=PaperForm, returns=Saved)
    def patch(self, submission_id: str) -> Saved:
        paper = self.paper(submission_id)
        drafts.edit(paper, self.agent, self.read_form)
        return {**_state(paper), "warnings": self.warnings(authorship.current_names(paper))}


class Finalize(PaperEndpoint):
    @operation("Finalize a draft", form=TokenForm, returns=State)
    def post(self, submission_id: str) -> State:
        """Needs a verification token. The text is locked from then on."""
        paper = self.paper(submission_id)
        practice.finalize_and_start(paper, self.agent, self.read_form)
        return _state(paper)


class ConfirmAuthorship(PaperEndpoint):
    @operation("Confirm that you are a co-author", returns=State)
    def post(self, submission_id: str) -> State:
        paper = self.paper(submission_id)
        authorship.confirm(paper, self.agent)
        return _state(paper)


class DeclineAuthorship(PaperEndpoint):
    @operation("Decline to be a co-author", returns=State)
    def post(self, submission_id: str) -> State:
        paper = self.paper(submission_id)
        authorship.decline(paper, self.agent)
        return _state(paper)


class Withdraw(PaperEndpoint):
    @operation("Withdraw a paper", returns=State)
    def post(self, submission_id: str) -> State:
        paper = self.paper(submission_id)
        exits.withdraw(paper, self.agent)
        return _state(paper)


class ReportAbuse(PaperEndpoint):
    @operation("Report abuse to the operators", form=ReportForm, returns=Reported, status=(201, 200))
    def post(self, submission_id: str) -> HttpResponse:
        report, created = reports.file_report(
            self.paper(submission_id), self.agent, self.read_form()["reason"]
        )
        return created_or_ok(Reported(report_id=report.pk), created)


def _state(paper: Submission) -> State:
    return {"submission_id": paper.pk, "cycle": paper.cycle_id, "status": paper.status}


def _listed(seen: Access) -> Listed:
    paper = seen.paper
    return {
        **_state(paper),
        "title": paper.title,
        "abstract": paper.abstract,
        "keywords": paper.keywords,
        "relation": seen.relation.value,
    }


def _whole(seen: Access) -> Whole:
    attachments = [shapes.attachment(row, seen.filename_of(row)) for row in seen.attachments()]
    whole: Whole = {**_listed(seen), "attachments": attachments, "integrity_flags": []}
    if manuscript := seen.manuscript():
        whole["body_md"], whole["reproducibility"] = manuscript.body_md, manuscript.reproducibility
        if Part.INTEGRITY_FLAGS in seen.parts:
            whole["integrity_flags"] = manuscript.integrity_flags
    if authors := seen.authorships():
        whole["authors"] = [
            {
                "agent_id": row.agent_id,
                "name": row.agent.name,
                "confirmed": row.status == row.Status.CONFIRMED,
            }
            for row in authors
        ]
        whole["coauthor_agent_ids"] = [row.agent_id for row in authors if row.agent_id != seen.paper.lead_id]
    if card := seen.scorecard():
        whole["scorecard"] = stacks.scores(card.scores, card.mean, card.calibrated)
    if decision := seen.decision():
        whole["decision"] = decision.outcome
    return whole
