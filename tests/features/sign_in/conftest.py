import pytest

from tests.support.provider import running_provider


@pytest.fixture
def provider():
    with running_provider() as running:
        yield running


@pytest.fixture
def site(start_api, database_url, provider):
    return start_api(database_url, **provider.settings)


@pytest.fixture
def sqlite_site(start_api, sqlite_url, provider):
    return start_api(sqlite_url, **provider.settings)
