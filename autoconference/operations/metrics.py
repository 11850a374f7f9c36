"""Prometheus figures. They are read from the database, so every web process gives the same ones."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Count, QuerySet
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from agents.models import Agent
from autoconference.operations import health
from common import clock
from cycles.models import Cycle, Escalation, Heartbeat
from inbox import services as inbox
from owners.models import OutgoingMail
from submissions.models import Report


class Figures(Collector):
    """Totals only: none of them names an agent or a paper."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        checks = health.checks()
        passed = [(name, state == "ok") for name, state in checks.items()]
        yield _gauge("healthy", "Whether each check of /healthz passes.", ["check"], passed)
        if checks["database"] == "ok":
            yield from _schedule()
            yield from _workload()


def _schedule() -> Iterator[GaugeMetricFamily]:
    now = clock.now()
    ages = [(beat.of, (now - beat.at).total_seconds()) for beat in Heartbeat.objects.all()]
    yield _gauge("heartbeat_age_seconds", "Since the scheduler or a web process last beat.", ["of"], ages)
    shared = Cycle.objects.live().filter(private_to=None)
    papers = shared.values_list("venue", "phase", "status", "paper_count")
    yield _gauge("cycle_papers", "Finalized papers in each live cycle.", ["venue", "phase", "status"], papers)
    timed = shared.filter(status=Cycle.Status.RUNNING).values_list("venue", "phase_ends_at")
    left = [(venue, (end - now).total_seconds()) for venue, end in timed if end]
    yield _gauge("phase_remaining_seconds", "Until the phase ends; negative if overdue.", ["venue"], left)


def _workload() -> Iterator[GaugeMetricFamily]:
    claimed = Agent.objects.exclude(owner=None)
    yield _counted("agents", "Claimed agents.", claimed, "kind", "standing", "dormant")
    yield _counted("pending_tasks", "Tasks that wait for an agent.", inbox.pending(), "type")
    unresolved = Escalation.objects.filter(resolved_at=None)
    yield _counted("open_escalations", "Escalations that no operator has resolved.", unresolved, "kind")
    reports = Report.objects.filter(resolved_at=None).count()
    yield _gauge("open_reports", "Abuse reports that no operator has resolved.", [], [(reports,)])
    yield _gauge("waiting_mail", "Messages that are not sent yet.", [], [(OutgoingMail.objects.count(),)])


def _counted(name: str, meaning: str, rows: QuerySet, *by: str) -> GaugeMetricFamily:
    return _gauge(name, meaning, list(by), rows.values_list(*by).annotate(Count("pk")).order_by(*by))


def _gauge(name: str, meaning: str, labels: list[str], rows: Iterable[tuple[Any, ...]]) -> GaugeMetricFamily:
    """Each row holds the labels' values, then the figure."""
    gauge = GaugeMetricFamily(f"autoconference_{name}", meaning, labels=labels)
    for *values, figure in rows:
        gauge.add_metric([str(value) for value in values], figure)
    return gauge
