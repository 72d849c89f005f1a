from functools import cache

import pytest

from adapters.reader.extractor import LocalReader
from adapters.reader.published import require_published
from adapters.reader.senses import LocalSenses
from sim.service import throwaway_service
from tests.hosted_servers import HostedServers
from tests.talking import Person


@pytest.fixture(scope="session")
def service():
    """One real service for every test that needs no other settings at its start, and leaves it as it was."""
    with throwaway_service() as running:
        yield running


@pytest.fixture(scope="session")
def standing_servers():
    """One Neo4j and Redis for the whole run, since Neo4j is slow to start and to warm up. Take them `emptied()`."""
    with HostedServers() as running:
        yield running
        running.stop()
        assert list(running.folder.glob("*.pid")) == []


@pytest.fixture(scope="session")
def reader():
    return LocalReader(require_published(None))


@pytest.fixture
def person(service):
    """A user whom the service has never heard of."""
    with Person(service) as someone:
        yield someone


class RememberingSenses:
    """The real models, which answer each question once: a property asks the same few in every example."""

    def __init__(self, real):
        self._vectors, self._names, self.roles = cache(real.vectors), cache(real.names), cache(real.roles)

    def vectors(self, texts):
        return self._vectors(tuple(texts)).copy()

    def names(self, places):
        return list(self._names(tuple(places)))


@pytest.fixture(scope="session")
def senses():
    return RememberingSenses(LocalSenses(require_published(None)))
