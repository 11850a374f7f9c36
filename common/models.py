from django.db import models

from common import clock


class AuditEntry(models.Model):
    """Something that an operator or an owner did. Rows are only ever added."""

    created_at = models.DateTimeField(default=clock.now)
    actor = models.CharField(max_length=254)
    action = models.CharField(max_length=60)
    subject = models.CharField(max_length=254, db_index=True)
    detail = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return f"{self.action}: {self.subject}"
