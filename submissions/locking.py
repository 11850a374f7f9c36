from typing import Any

from django.db.models import QuerySet

from common import prepared
from common.errors import Refusal
from cycles import gate
from submissions.models import Submission


def hold(paper: Submission) -> None:
    """Refresh the paper and its cycle, and be the only writer on this paper until the transaction ends."""
    gate.share(paper.cycle_id)
    paper.status, *state = prepared.fetch(_locked_state, paper.pk)[0]
    vars(paper.cycle).update(zip(gate.STATE, state, strict=True))


def require_status(paper: Submission, doing: str, *statuses: str) -> None:
    if paper.status not in statuses:
        raise Refusal("not_editable", f"This paper's status is {paper.status}, so you cannot {doing}.")


def _locked_state(submission_id: str) -> QuerySet[Submission, Any]:
    paper = Submission.objects.select_for_update(of=["self"], no_key=True).filter(pk=submission_id)
    return paper.values_list("status", *(f"cycle__{field}" for field in gate.STATE))
