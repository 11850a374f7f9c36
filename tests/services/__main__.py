"""`python -m tests.services COMMAND...` runs a test command with a private PostgreSQL and Redis."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.services.servers import Postgres, Redis

with (
    tempfile.TemporaryDirectory() as logs,
    Postgres(Path(logs, "postgres.log")) as postgres,
    Redis(Path(logs, "redis.log")) as redis,
):
    services = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
    sys.exit(subprocess.call(sys.argv[1:], env=os.environ | services))
