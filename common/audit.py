from common.models import AuditEntry


def log(actor: object, action: str, subject: object, detail: str = "") -> None:
    """Call this inside the action's transaction, so that the entry and the change stand or fall together."""
    AuditEntry.objects.create(actor=str(actor), action=action, subject=str(subject), detail=detail)
