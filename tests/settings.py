import atexit
import os
import shutil
import tempfile

os.environ["AUTOCONFERENCE_DATA_DIR"] = tempfile.mkdtemp(prefix="autoconference-")
atexit.register(shutil.rmtree, os.environ["AUTOCONFERENCE_DATA_DIR"], ignore_errors=True)

from autoconference.settings import *  # noqa: E402, F403

RATE_FACTOR = 1000
PUBLIC_URL = "http://testserver"
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each new test client would scan every static file.
