"""Periodic tasks. Beat only ticks: what is due is found in rows, never in a queue."""

from autoconference.celery import app
from autoconference.engine import downtime, housekeeping, schedule
from common import locks
from owners import mail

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
def send_mail() -> None:
    mail.send_due()


@app.task
def keep_house() -> None:
    with locks.patience(ENGINE_WAIT_SECONDS):
        if downtime.time_may_pass():
            housekeeping.mark_dormant()
        housekeeping.discard_expired()
