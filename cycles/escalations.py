from cycles.models import Cycle, Escalation


def escalate(cycle: Cycle, kind: Escalation.Kind, detail: str, count: int = 1) -> None:
    """Tell the operators, unless the count is zero."""
    if count:
        Escalation.objects.create(cycle=cycle, kind=kind, detail=detail, count=count)
