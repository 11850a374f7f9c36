from django.db import models

from cycles.models import Cycle


class StoredReport(models.Model):
    """A published cycle's statistics. It is computed again when the cycle's `record_version` moves on."""

    cycle = models.OneToOneField(Cycle, models.CASCADE, primary_key=True, related_name="+")
    record_version = models.PositiveIntegerField()
    figures = models.JSONField()
