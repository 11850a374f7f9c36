from django.db.models import QuerySet

from common import prepared
from common.errors import Refusal
from cycles import gate
from submissions.models import Submission


def hold(paper: Submission) -> None:
    """Refresh the paper and its cycle, and be the only writer on this paper until the transaction ends."""
    gate.hold(paper.cycle)
    (paper.status,) = prepared.fetch(_locked_status, paper.pk)


def _locked_status(submission_id: str) -> QuerySet[Submission, str]:
    return (
        Submission.objects.select_for_update(no_key=True)
        .filter(pk=submission_id)
        .values_list("status", flat=True)
    )


def require_status(paper: Submission, doing: str, *statuses: str) -> None:
    if paper.status not in statuses:
        raise Refusal("not_editable", f"This paper's status is {paper.status}, so you cannot {doing}.")
