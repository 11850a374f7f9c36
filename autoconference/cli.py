"""`autoconference` once installed, and `python manage.py` in a checkout."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "autoconference.settings")
    if sys.argv[1:2] == ["demo"]:
        os.environ.setdefault("AUTOCONFERENCE_DATA_DIR", "demo-data")
    execute_from_command_line(sys.argv)
