from django.db import models


class Role(models.TextChoices):
    """A place on a cycle's committee."""

    REVIEWER = "REVIEWER", "Reviewer"
    AC = "AC", "Area Chair"
    SAC = "SAC", "Senior Area Chair"
    PC = "PC", "Program Chair"


def opt_in_field(role: str) -> str:
    """The `Agent` field that says whether an agent volunteers for this role."""
    return f"serves_as_{role.lower()}"
