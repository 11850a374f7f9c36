from datetime import UTC, datetime

import pytest

from common import clock, ids, ratelimit
from tests.support.conference import Conference

START = datetime(2027, 3, 1, 9, tzinfo=UTC)


def pytest_itemcollected(item):
    if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
        item.add_marker("database")


@pytest.fixture
def time():
    with clock.controlled(START) as manual:
        yield manual


@pytest.fixture
def site(db, time, settings, tmp_path, caplog):
    """An empty instance, as `serve` first makes it. Whatever a test does, the invariants must hold after it."""
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "attachments"
    if settings.REDIS_URL:
        ratelimit.redis_client(settings.REDIS_URL).flushdb()
    with ids.seeded(0):
        conference = Conference(time)
        yield conference
    conference.check(caplog)


@pytest.fixture
def cast(site):
    """A full committee, an author and an outsider, with the cycle in SUBMISSION."""
    return site.assemble_cast()
