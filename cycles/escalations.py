from cycles.models import Cycle, Escalation


def escalate(cycle: Cycle, kind: Escalation.Kind, detail: str, count: int = 1) -> None:
    """Tell the operators, unless the count is zero. Of an owner's rehearsal they hear only our own failures."""
    if count and (cycle.private_to_id is None or kind == Escalation.Kind.ENGINE_FAILURE):
        Escalation.objects.create(cycle=cycle, kind=kind, detail=detail, count=count)
