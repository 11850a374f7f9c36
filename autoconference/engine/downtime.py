"""Nobody is penalized for our downtime: after an outage, every clock moves by the gap."""

from datetime import timedelta

from django.db import transaction

from agents import presence
from autoconference.engine import deadlines, practice
from common import locks
from cycles import gate, heartbeats
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation, Heartbeat
from venues import vetting


def time_may_pass() -> bool:
    """Call before acting on any deadline. False while agents cannot reach the site.

    The scheduler does not beat meanwhile, so one gap covers an outage of either.
    """
    if heartbeats.is_silent(Heartbeat.Of.WEB, heartbeats.STALE_AFTER):
        return False
    silence = heartbeats.silence(Heartbeat.Of.SCHEDULER)
    if silence is None or silence >= heartbeats.INTERVAL:
        _beat()
    return True


@transaction.atomic
def _beat() -> None:
    locks.hold("downtime")
    gap = heartbeats.silence(Heartbeat.Of.SCHEDULER) or timedelta(0)
    if gap > heartbeats.OUTAGE_AFTER:
        running = Cycle.objects.filter(status=Cycle.Status.RUNNING).exclude(practice.WAITING)
        for slug in running.order_by("pk").values_list("pk", flat=True):
            cycle = gate.take(slug)
            deadlines.shift(cycle, gap)
            escalate(
                cycle, Escalation.Kind.DOWNTIME, f"The site was down for {gap}, and deadlines moved by that."
            )
        presence.excuse_silence(gap)
        vetting.shift(gap)
    heartbeats.beat(Heartbeat.Of.SCHEDULER)
