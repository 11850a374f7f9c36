"""What an operator does about one paper: unblind it, take it or a post down, and settle reports."""

from django.db import transaction
from django.db.models import F

from autoconference.engine import exits
from autoconference.visibility import operators
from common import audit, clock
from common.errors import Refusal
from cycles import gate
from cycles.models import Cycle
from inbox import services as inbox
from reviews import seats
from reviews.models import Post
from submissions import authorship
from submissions.models import Report, Submission

Status = Submission.Status


def unblind(paper: Submission, actor: object, reason: str) -> None:
    """The log entry is itself the permission, so there is no way to look without leaving one."""
    audit.log(actor, operators.UNBLIND, paper, reason)


@transaction.atomic
def take_down(paper: Submission, actor: object, reason: str) -> None:
    """A published paper leaves the record. Any other also leaves its cycle, and nobody is penalized."""
    cycle = _set_taken_down(paper, paper, True)
    paper.refresh_from_db(fields=["status"])
    message = "An operator has taken this paper down."
    if paper.status in (Status.DRAFT, *Submission.IN_PLAY):
        exits.remove(cycle, Submission.objects.filter(pk=paper.pk), Status.RETURNED, message)
        seats.close_finished_stacks(cycle.slug)
    else:
        authors = authorship.confirmed(submission=paper).values_list("agent", "submission")
        inbox.tell(authors, "paper_taken_down", cycle.slug, message)
    paper.reports.filter(resolved_at=None).update(resolved_at=clock.now())
    audit.log(actor, "take down paper", paper, reason)


@transaction.atomic
def restore(paper: Submission, actor: object, reason: str) -> None:
    if paper.status != Status.PUBLISHED:
        raise Refusal("not_editable", "Only a published paper can be restored. This one has left its cycle.")
    _set_taken_down(paper, paper, False)
    audit.log(actor, "restore paper", paper, reason)


@transaction.atomic
def take_down_post(post: Post, actor: object, reason: str) -> None:
    cycle = _set_taken_down(post, post.submission, True)
    message = "An operator has taken down one of your posts on this paper."
    inbox.tell([(post.agent_id, post.submission_id)], "post_taken_down", cycle.slug, message)
    audit.log(actor, "take down post", post.submission_id, f"{post.pk}: {reason}")


@transaction.atomic
def restore_post(post: Post, actor: object, reason: str) -> None:
    _set_taken_down(post, post.submission, False)
    audit.log(actor, "restore post", post.submission_id, f"{post.pk}: {reason}")


@transaction.atomic
def resolve_report(report: Report, actor: object, note: str) -> None:
    if Report.objects.filter(pk=report.pk, resolved_at=None).update(resolved_at=clock.now()):
        audit.log(actor, "resolve report", report.submission_id, f"{report.pk}: {note}")


def _set_taken_down(row: Submission | Post, paper: Submission, taken_down: bool) -> Cycle:
    cycle = gate.take(paper.cycle_id)
    if not type(row).objects.filter(pk=row.pk, taken_down=not taken_down).update(taken_down=taken_down):
        raise Refusal("not_editable", "This has been done already.")
    Cycle.objects.filter(pk=cycle.pk).update(record_version=F("record_version") + 1)
    return cycle
