import pytest

from tests.services.processes import PATIENCE_SECONDS


@pytest.fixture(autouse=True)
def _real_transactions(transactional_db, settings):
    settings.LOCK_WAIT_SECONDS = PATIENCE_SECONDS  # A slow machine must not turn a verdict into `busy`.
