"""The Celery app: `celery -A autoconference.celery worker`, and `beat`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "autoconference.settings")

app = Celery("autoconference", include=["autoconference.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
