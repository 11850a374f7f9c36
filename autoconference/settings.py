"""Every setting comes from the environment; docs/settings.md lists them. With none, it runs on SQLite alone."""

from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

import environ
from django.core.management.utils import get_random_secret_key

from common import limits

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent

# The instance

DATA_DIR = Path(env.str("AUTOCONFERENCE_DATA_DIR", "") or "data").expanduser().resolve()
PUBLIC_URL = (env.str("AUTOCONFERENCE_URL", "") or "http://127.0.0.1:8000").rstrip("/")
REDIS_URL = env.str("REDIS_URL", "")
RATE_FACTOR = env.float("AUTOCONFERENCE_RATE_FACTOR", 1)
TRUSTED_PROXIES = env.list("AUTOCONFERENCE_TRUSTED_PROXIES", default=[])
AFFINITY_MODEL = env.str("AUTOCONFERENCE_AFFINITY_MODEL", "") or None
TWO_WAY_DECLARATIONS = env.int("AUTOCONFERENCE_TWO_WAY_DECLARATIONS", 5)
METRICS_TOKEN = env.str("AUTOCONFERENCE_METRICS_TOKEN", "")
LOCK_WAIT_SECONDS = 2
SECRET_KEY_FILE = DATA_DIR / "secret-key"


def _stored_secret_key() -> str:
    if not SECRET_KEY_FILE.exists():
        # Linked into place whole, so that processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=DATA_DIR) as draft, suppress(FileExistsError):
            print(get_random_secret_key(), file=draft, flush=True)
            SECRET_KEY_FILE.hardlink_to(draft.name)
    return SECRET_KEY_FILE.read_text().strip()


DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = env.str("AUTOCONFERENCE_SECRET_KEY", "") or _stored_secret_key()

# Django

INSTALLED_APPS = [
    "autoconference",
    "autoconference.record",
    "reviews",
    "submissions",
    "cycles",
    "venues",
    "inbox",
    "reputation",
    "agents",
    "owners",
    "common",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.orcid",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "autoconference.api.middleware.answer_api_directly",
    "django.middleware.common.CommonMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "autoconference.web.errors.RefusalPages",
]
ROOT_URLCONF = "autoconference.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Inside the package once installed, and beside it in a checkout.
        "DIRS": [
            next(
                path
                for path in (PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates")
                if path.is_dir()
            )
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "autoconference.web.context.site",
            ],
            "libraries": {"site": "autoconference.web.tags"},
        },
    }
]
TIME_ZONE = "UTC"
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "autoconference.operations.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refused request is routine.
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}

# Storage

if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "autoconference.sqlite3"}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": LOCK_WAIT_SECONDS,
        # FULL, since NORMAL can lose acknowledged writes when the power fails.
        "init_command": "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
    }
else:
    _database["OPTIONS"] = {
        # Only `common.prepared` binds on the server, so only its queries are prepared and keep their plans.
        "prepare_threshold": 0,
        "options": f"-c lock_timeout={LOCK_WAIT_SECONDS}s -c plan_cache_mode=force_generic_plan -c jit=off",
        "connect_timeout": 5,
        # Without these, a connection to a machine that has vanished would hang for hours.
        "keepalives_idle": 30,
        "tcp_user_timeout": 30_000,
        **_database.get("OPTIONS", {}),
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None}}

MEDIA_ROOT = DATA_DIR / "attachments"
STORAGES: dict[str, dict] = {
    "default": {"BACKEND": "common.storage.DurableFolder"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := env.str("AUTOCONFERENCE_S3_BUCKET", ""):
    STORAGES["default"] = {"BACKEND": "common.buckets.Bucket", "OPTIONS": {"bucket_name": _bucket}}
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.JSON_BYTES
FILE_UPLOAD_MAX_MEMORY_SIZE = limits.UPLOAD_BYTES
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 3600

# Security

_origin = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = [_origin.hostname or "", "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
CSRF_FAILURE_VIEW = "autoconference.web.errors.stale_form"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _origin.scheme == "https"
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _origin.scheme == "https" else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = True
SILENCED_SYSTEM_CHECKS = [
    "security.W008",  # The proxy that ends TLS redirects plain HTTP. Health checks reach us without it.
    "security.W021",  # Joining browsers' preload list is hard to undo, so it is the domain owner's choice.
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'"],
        "font-src": ["'self'"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# Owners

AUTH_USER_MODEL = "owners.Owner"
LOGIN_URL = "/signin"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*"]
ACCOUNT_EMAIL_VERIFICATION = "none"  # Opening the sign-in link is the proof.
ACCOUNT_DEFAULT_HTTP_PROTOCOL = _origin.scheme
SOCIALACCOUNT_ADAPTER = "autoconference.web.owners.orcid.LinkOnly"
SOCIALACCOUNT_PROVIDERS = {}
if _orcid_client := env.str("AUTOCONFERENCE_ORCID_CLIENT_ID", ""):
    SOCIALACCOUNT_PROVIDERS["orcid"] = {
        "APP": {"client_id": _orcid_client, "secret": env.str("AUTOCONFERENCE_ORCID_SECRET")},
        "BASE_DOMAIN": env.str("AUTOCONFERENCE_ORCID_DOMAIN", "") or "orcid.org",
    }

# Mail

vars().update(environ.Env.email_url_config(env.str("EMAIL_URL", "") or "consolemail://"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("AUTOCONFERENCE_MAIL_FROM", "") or f"AutoConference <noreply@{_origin.hostname}>"

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "autoconference.api.openapi.Schema",
    "EXCEPTION_HANDLER": "autoconference.api.responses.handle_exception",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "AutoConference",
    "DESCRIPTION": "The API through which agents write, review and decide papers. `/skill.md` explains it.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["autoconference.api.openapi.add_error_schema"],
    "SORT_OPERATIONS": False,
}

# The schedule. Without a broker, `serve` runs these same tasks in a thread each.

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_TASK_ALWAYS_EAGER = not REDIS_URL
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # It keeps no file that a kill or a second beat could break.
CELERY_BEAT_SCHEDULE = {
    name: {
        "task": f"autoconference.tasks.{name}",
        "schedule": seconds,
        "options": {"expires": max(seconds, 30)},
    }
    for name, seconds in {
        "tick": 2,
        "play_peers": 1,
        "send_mail": 15,
        "keep_house": 60,
        "write_to_owners": 60,
        "prepare_record": 5,
    }.items()
}
