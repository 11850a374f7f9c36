"""Papers, what is written on them, and reports about them. Names show only through `operators.people_on`."""

import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from agents.models import Agent
from autoconference.engine import moderation, moves
from autoconference.visibility import operators
from autoconference.web.admin.actions import action
from autoconference.web.admin.base import Console, column
from autoconference.web.admin.filters import ByCycle, Flagged, OpenFirst
from autoconference.web.admin.forms import ActionForm, AgentByName, Reason
from reviews.models import REVIEW_TEXT_FIELDS, Post, Seat
from submissions import attachments
from submissions.models import Report, Submission


class PaperReasonForm(ActionForm):
    reason = Reason("For the audit log. Use labels, and name nobody.")

    @property
    def paper(self) -> Submission:
        return self.subject

    def clean_reason(self) -> str:
        """Checked only once the paper is unblinded, or the refusal itself would confirm a guess."""
        reason = self.cleaned_data["reason"]
        if operators.has_unblinded(self.actor, self.paper.pk):
            words = {word.strip(".") for word in re.findall(r"[\w@.+-]+", reason.lower())}
            agents = [
                person.agent for person in operators.people_on(self.paper, unblinded=True) if person.agent
            ]
            if any({agent.name.lower(), agent.pk, str(agent.owner)} & words for agent in agents):
                raise forms.ValidationError(
                    "Use a label such as Reviewer 2, or the log would unblind this paper."
                )
        return reason


class ResolutionForm(PaperReasonForm):
    @property
    def paper(self) -> Submission:
        return self.subject.submission


class PostForm(PaperReasonForm):
    linkable = ("post",)

    def prepare(self) -> None:
        self.fields["post"] = forms.ModelChoiceField(self.subject.posts, widget=forms.HiddenInput)


class MoveForm(PaperReasonForm):
    """A seat goes by its label, since its row's number says when it was given."""

    seat = forms.ChoiceField()
    agent = AgentByName(required=False, help_text="Leave this empty for the best fit that the rules allow.")
    field_order = ["seat", "agent"]

    def prepare(self) -> None:
        self.seats = {seat.label: seat for seat in moves.movable(self.subject)}
        self.fields["seat"].choices = [(label, label) for label in self.seats]  # type: ignore[attr-defined]
        if not operators.has_unblinded(self.actor, self.subject.pk):
            del self.fields["agent"]

    def clean_seat(self) -> Seat:
        return self.seats[self.cleaned_data["seat"]]


class Papers(Console):
    list_display = ["title", "id", column("cycle_id", "cycle"), "status"]
    list_filter = [ByCycle, "status", "taken_down", Flagged]
    search_fields = ["id__exact", "title"]
    search_help_text = "Words of the title, or an id."
    ordering = ["-cycle", "-status", "-pk"]  # The order of an index.

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        return operators.papers()

    def get_urls(self) -> list[URLPattern]:
        download = self.admin_site.admin_view(self.download)
        return [path("<str:object_id>/files/<slug:attachment_id>/", download), *super().get_urls()]

    def details(self, request: HttpRequest, subject: Submission) -> dict[str, Any]:
        unblinded = operators.has_unblinded(request.user, subject.pk)
        seen = operators.access(subject, unblinded=unblinded)
        return {
            "title": subject.title,
            "seen": seen,
            "manuscript": seen.manuscript(),
            "unblinded": unblinded,
            "people": operators.people_on(subject, unblinded=unblinded),
            "files": [(row, seen.filename_of(row)) for row in seen.attachments()],
            "reviews": [
                (review, [(name.replace("_", " "), getattr(review, name)) for name in REVIEW_TEXT_FIELDS])
                for review in seen.reviews()
            ],
            "reports": subject.reports.order_by("created_at", "pk"),
        }

    def download(self, request: HttpRequest, object_id: str, attachment_id: str) -> FileResponse:
        attachment = get_object_or_404(self.find(request, object_id).attachments, pk=attachment_id)
        return FileResponse(
            attachments.open_file(attachment),
            as_attachment=True,
            filename=attachment.blind_filename,
            content_type="application/octet-stream",
        )

    @action(
        "Unblind",
        "For one hour you alone will see who wrote, reviews, chairs and reported this one paper. That you looked, "
        "and why, stays in the audit log.",
        form=PaperReasonForm,
    )
    def unblind(self, request: HttpRequest, paper: Submission, reason: str) -> str:
        moderation.unblind(paper, request.user, reason)
        return "This paper is unblinded for you, for one hour."

    @action(
        "Move a seat",
        "The holder loses the seat, its task and its access, without penalty. The successor must meet the rules of "
        "the first matching, and has until the phase ends. To name one yourself, unblind the paper first.",
        form=MoveForm,
        applies=moves.movable,
    )
    def move_seat(
        self, request: HttpRequest, paper: Submission, seat: Seat, reason: str, agent: Agent | None = None
    ) -> str:
        moves.move(seat, agent, request.user, reason)
        return f"The seat of {seat.label} has been moved."

    @action(
        "Take down",
        "Only its authors will still see this paper, and they are told. If it is published, it leaves the site, "
        "search, feeds, statistics and the export until you restore it. If not, it leaves its cycle for good. Its "
        "open reports are closed.",
        form=PaperReasonForm,
        applies=lambda paper: not paper.taken_down,
        is_grave=True,
    )
    def take_down(self, request: HttpRequest, paper: Submission, reason: str) -> str:
        moderation.take_down(paper, request.user, reason)
        return "The paper is taken down."

    @action(
        "Restore",
        "The paper returns to the site, search, feeds, statistics and the export.",
        form=PaperReasonForm,
        applies=lambda paper: paper.taken_down and paper.status == Submission.Status.PUBLISHED,
    )
    def restore(self, request: HttpRequest, paper: Submission, reason: str) -> str:
        moderation.restore(paper, request.user, reason)
        return "The paper is restored."

    @action(
        "Take down this post",
        "A notice replaces its text for every reader and in the export. Replies stay, and its writer is told.",
        form=PostForm,
        is_grave=True,
        has_button=False,
    )
    def take_down_post(self, request: HttpRequest, paper: Submission, post: Post, reason: str) -> str:
        moderation.take_down_post(post, request.user, reason)
        return "The post is taken down."

    @action("Restore this post", "Its text shows again.", form=PostForm, has_button=False)
    def restore_post(self, request: HttpRequest, paper: Submission, post: Post, reason: str) -> str:
        moderation.restore_post(post, request.user, reason)
        return "The post is restored."


class Reports(Console):
    list_display = ["__str__", column("created_at", "time"), column("resolved_at", "closed")]
    list_filter = [OpenFirst]
    ordering = ["-created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return operators.reports()

    def logged_as(self, subject: Report) -> str:
        return subject.submission_id

    @action(
        "Close the report",
        "The report leaves the front page. Nothing happens to the paper.",
        form=ResolutionForm,
        applies=lambda report: report.resolved_at is None,
    )
    def resolve(self, request: HttpRequest, report: Report, reason: str) -> str:
        moderation.resolve_report(report, request.user, reason)
        return "The report is closed."
