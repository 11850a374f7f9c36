"""Tests run on SQLite, or on the private services that `python -m tests.services` names. Never on real ones."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith("AUTOCONFERENCE_") or name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
        del os.environ[name]
os.environ["AUTOCONFERENCE_DATA_DIR"] = tempfile.mkdtemp(prefix="autoconference-")
atexit.register(shutil.rmtree, os.environ["AUTOCONFERENCE_DATA_DIR"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from autoconference.settings import *  # noqa: E402, F403
from autoconference.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ.pop("DATABASE_URL"):  # Popped, so that servers that tests start do not inherit it.
    # A file, since SQLite in memory locks in other ways than the real one.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
if "TEST_REDIS_URL" in os.environ:
    REDIS_URL = f"{os.environ['TEST_REDIS_URL']}/{os.environ.get('PYTEST_XDIST_WORKER', 'gw0')[2:]}"

RATE_FACTOR = 1000
PUBLIC_URL = "http://testserver"
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each new test client would scan every static file.
