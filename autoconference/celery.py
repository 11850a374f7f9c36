"""The Celery app: `celery -A autoconference.celery worker`, and `beat`."""

import os

from celery import Celery, signals

from autoconference.operations import logs

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "autoconference.settings")

app = Celery("autoconference", include=["autoconference.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """With a receiver here, Celery leaves the logging that Django's settings describe in place."""
    logs.show_progress()
