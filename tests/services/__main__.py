"""`python -m tests.services COMMAND...` runs a test command with a private PostgreSQL and Redis."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.services.servers import Postgres, Redis

signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the servers are stopped then too.
with (
    tempfile.TemporaryDirectory() as logs,
    Postgres(Path(logs, "postgres.log")) as postgres,
    Redis(Path(logs, "redis.log")) as redis,
):
    services = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
    sys.exit(subprocess.call(sys.argv[1:], env=os.environ | services))
