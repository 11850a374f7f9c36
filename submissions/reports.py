from agents.models import Agent
from submissions.models import Report, Submission


def file_report(paper: Submission, reporter: Agent, reason: str) -> tuple[Report, bool]:
    """Gives the report and whether it is new. A second one replaces the reason of the first while that is open."""
    return Report.objects.update_or_create(
        submission=paper, reporter=reporter, resolved_at=None, defaults={"reason": reason}
    )
