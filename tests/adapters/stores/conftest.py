"""Runs each port's contract on every adapter. Each `open_*` call is one more client of the same, fresh data."""

from uuid import uuid4

import pytest
from neo4j import GraphDatabase

from adapters.stores import GRAPHS, QUEUES, VECTOR_STORES, graph_store, inbound_queue, vector_store
from config.sections.storage import Storage
from tests.hosted_servers import HostedServers


def each(providers):
    return [pytest.param(name, marks=() if name in ("sqlite", "qdrant") else pytest.mark.hosted) for name in providers]


@pytest.fixture(scope="session")
def neo4j_server(standing_servers):
    return standing_servers


@pytest.fixture(scope="session")
def redis_server():
    with HostedServers("redis") as servers:
        yield servers


@pytest.fixture(scope="session")
def nats_server():
    with HostedServers("nats") as servers:
        yield servers


@pytest.fixture(scope="session")
def chroma_server():
    with HostedServers("chroma") as servers:
        yield servers


@pytest.fixture
def cypher(neo4j_server):
    """Runs a query behind the adapter's back, in a database emptied of all but its schema."""
    with GraphDatabase.driver(neo4j_server.storage["neo4j"]["uri"], telemetry_disabled=True) as driver:

        def run(query, **parameters):
            return driver.execute_query(query, parameters)

        run("MATCH (n) WHERE NOT n:ExperienceMemory DETACH DELETE n")
        yield run


@pytest.fixture
def neo4j_storage(neo4j_server, cypher):
    # A cold server on a busy machine takes its time to plan each query.
    return {"neo4j": neo4j_server.storage["neo4j"] | {"query_timeout_ms": 60_000}}


@pytest.fixture
def redis_storage(redis_server):
    return {"queue": redis_server.storage["queue"] | {"inbound_queue": f"em:{uuid4()}"}}


@pytest.fixture
def nats_storage(nats_server):
    return {"queue": nats_server.storage["queue"] | {"inbound_queue": f"em:{uuid4()}"}}


@pytest.fixture
def chroma_storage(chroma_server):
    return {"vector_store": chroma_server.storage["vector_store"] | {"collection": f"em-{uuid4()}"}}


@pytest.fixture
def qdrant_storage():
    return {"vector_store": {"provider": "qdrant", "path": "qdrant"}}


@pytest.fixture
def sqlite_storage():
    return {}


@pytest.fixture
async def open_store(tmp_path):
    stores = []

    async def open_(choose, storage, *arguments):
        stores.append(store := choose(Storage.model_validate(storage), tmp_path, *arguments))
        await store.open()
        return store

    yield open_
    for store in stores:
        await store.close()


@pytest.fixture(params=each(GRAPHS))
def open_graph(request, open_store):
    storage = request.getfixturevalue(f"{request.param}_storage")
    return lambda: open_store(graph_store, storage)


@pytest.fixture(params=each(QUEUES))
def open_queue(request, open_store):
    storage = request.getfixturevalue(f"{request.param}_storage")
    return lambda: open_store(inbound_queue, storage)


@pytest.fixture(params=each(VECTOR_STORES))
def open_vectors(request, open_store):
    storage = request.getfixturevalue(f"{request.param}_storage")
    return lambda name: open_store(vector_store, storage, name)
