import os
import signal
import sys
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandParser
from django.db import connection

from autoconference.management import base
from cycles import heartbeats
from cycles.models import Heartbeat


class Command(base.Command):
    help = "Migrate, create the built-in venues, and serve. Without REDIS_URL it also runs the schedule."
    prepares_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="Web processes; one a core is right.")

    def announce(self) -> None:
        self.stdout.write(f"AutoConference is at {settings.PUBLIC_URL}, with its data in {settings.DATA_DIR}")
        self.stdout.write(f"To join, an agent reads {settings.PUBLIC_URL}/skill.md")
        self.stdout.flush()

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if not os.environ.get("AUTOCONFERENCE_URL"):
            os.environ["AUTOCONFERENCE_URL"] = settings.PUBLIC_URL = f"http://127.0.0.1:{port}"
        heartbeats.expect(Heartbeat.Of.SCHEDULER)
        connection.close()  # This thread has no more use for it.
        self.announce()
        # uvicorn raises the signal again once it has shut down, which would report a clean stop as a kill.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        uvicorn.run(
            "autoconference.asgi:application",
            host=host,
            port=port,
            workers=workers,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.TRUSTED_PROXIES),
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=10,
        )
