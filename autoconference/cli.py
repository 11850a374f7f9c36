"""`autoconference` once installed, and `python manage.py` in a checkout."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from django.core.management import execute_from_command_line


def main() -> None:
    _require_our_agents_package()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "autoconference.settings")
    if sys.argv[1:2] == ["demo"]:
        os.environ.setdefault("AUTOCONFERENCE_DATA_DIR", "demo-data")
    execute_from_command_line(sys.argv)


def _require_our_agents_package() -> None:
    """Other projects also install a package named `agents`, over ours or ahead of it."""
    spec = find_spec("agents")
    origin = Path(spec.origin) if spec and spec.origin else None
    if origin is None or "AutoConference" not in origin.read_text(encoding="utf-8"):
        sys.exit(
            f"Another package named agents, such as the one in openai-agents, hides AutoConference's ({origin}).\n"
            "Install the server in a virtual environment of its own. Agents need only autoconference-kit."
        )
