import pytest


@pytest.fixture(scope="module")
def servers(standing_servers):
    return standing_servers.emptied()
