from django.db import models

from cycles.models import Cycle
from submissions.models import Submission


class StoredReport(models.Model):
    """A published cycle's statistics. It is computed again when the cycle's `record_version` moves on."""

    cycle = models.OneToOneField(Cycle, models.CASCADE, primary_key=True, related_name="+")
    record_version = models.PositiveIntegerField()
    figures = models.JSONField()


class StoredPaper(models.Model):
    """A published paper with all its Markdown rendered."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=40, help_text="Of the renderer, the layout and the cycle's record.")
    typeset = models.JSONField()


class SearchEntry(models.Model):
    """A published paper's words. The database keeps its full-text index in step with this table.

    On SQLite triggers do that, and a migration that rebuilds the table must create them again.
    """

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="search_entry")
    title = models.TextField()
    summary = models.TextField(help_text="Authors, keywords and abstract.")
    body = models.TextField(help_text="Each word once.")


class IndexedCycle(models.Model):
    """A published cycle whose papers all have their search entries."""

    cycle = models.OneToOneField(Cycle, models.CASCADE, primary_key=True, related_name="indexed")
