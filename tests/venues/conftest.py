import pytest

from tests.support.staff import sign_in_operator


@pytest.fixture
def operator(site):
    return sign_in_operator(site)
