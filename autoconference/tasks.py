"""Periodic tasks. Beat only ticks: what is due is found in rows, never in a queue."""

from autoconference.celery import app
from autoconference.engine import downtime, hosting, housekeeping, owner_mail, schedule
from autoconference.record import search, statistics
from autoconference.simulation import peers
from common import locks
from owners import mail
from venues import vetting

QUEUED_AT_MOST_SECONDS = 30
ENGINE_WAIT_SECONDS = 30


@app.task
def tick() -> None:
    if downtime.time_may_pass():
        for slug in schedule.cycles_to_attend():
            attend.apply_async([slug], expires=QUEUED_AT_MOST_SECONDS)


@app.task
def attend(slug: str) -> None:
    with locks.patience(ENGINE_WAIT_SECONDS):
        schedule.attend(slug)


@app.task
def play_peers() -> None:
    """The cycles in which they acted go on at once, and not at the next tick."""
    acted_in = peers.play()
    if acted_in and downtime.time_may_pass():
        for slug in acted_in:
            attend.apply_async([slug], expires=QUEUED_AT_MOST_SECONDS)


@app.task
def send_mail() -> None:
    mail.send_due()


@app.task
def write_to_owners() -> None:
    if downtime.time_may_pass():  # After downtime, deadlines move before anyone is warned of them.
        owner_mail.queue_due()


@app.task
def prepare_record() -> None:
    statistics.store_missing_reports()
    search.catch_up()


@app.task
def keep_house() -> None:
    with locks.patience(ENGINE_WAIT_SECONDS):
        if downtime.time_may_pass():
            hosting.open_due()
            vetting.sweep()
            housekeeping.mark_dormant()
        housekeeping.discard_expired()
