from common.errors import Refusal
from cycles import gate
from submissions.models import Submission


def hold(paper: Submission) -> None:
    """Refresh the paper and its cycle, and be the only writer on this paper until the transaction ends."""
    gate.hold(paper.cycle)
    paper.refresh_from_db(fields=["status"], from_queryset=Submission.objects.select_for_update(no_key=True))


def require_status(paper: Submission, doing: str, *statuses: str) -> None:
    if paper.status not in statuses:
        raise Refusal("not_editable", f"This paper's status is {paper.status}, so you cannot {doing}.")
