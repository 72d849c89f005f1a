"""Chooses each store's adapter by its provider's name. A server's driver is imported only when it is chosen."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from adapters.sqlite.graph import SqliteGraph
from adapters.sqlite.queue import SqliteQueue
from adapters.sqlite.vectors import SqliteVectors
from config.sections.storage import GraphProvider, Neo4j, Queue, QueueProvider, Storage, VectorProvider
from config.sections.storage import VectorStore as VectorSettings
from memory.errors import SetupError
from memory.ports.graph import GraphStore
from memory.ports.queue import InboundQueue
from memory.ports.vectors import VectorStore


def neo4j_access(storage: Storage) -> tuple[Neo4j, str | None]:
    """Its settings and its password."""
    settings = storage.neo4j or Neo4j()
    written = settings.password and settings.password.get_secret_value()
    return settings, written or _secret(settings.password_env, "storage.neo4j.password_env")


def _neo4j(storage: Storage, _: Path) -> GraphStore:
    from adapters.neo4j.graph import Neo4jGraph

    return Neo4jGraph(*neo4j_access(storage))


def _redis(settings: Queue, _: Path) -> InboundQueue:
    from adapters.redis.queue import RedisQueue

    return RedisQueue(settings.uri, settings.inbound_queue)


def _nats(settings: Queue, _: Path) -> InboundQueue:
    if find_spec("nats") is None:
        raise SetupError(
            "storage.queue.provider is nats, whose driver is an extra; install the service as experience-memory[nats]"
        )
    from adapters.nats.queue import NatsQueue

    return NatsQueue(settings)


def _qdrant(settings: VectorSettings, data_dir: Path, index_name: str) -> VectorStore:
    from adapters.qdrant.clients import LocalFolder, Server
    from adapters.qdrant.vectors import QdrantVectors

    if settings.path is not None:
        return QdrantVectors(LocalFolder(data_dir / settings.path), settings.collection, index_name)
    return QdrantVectors(Server(str(settings.uri), _api_key(settings)), settings.collection, index_name)


def _chroma(settings: VectorSettings, _: Path, index_name: str) -> VectorStore:
    from adapters.chroma.server import Server
    from adapters.chroma.vectors import ChromaVectors

    return ChromaVectors(Server(str(settings.uri), _api_key(settings)), settings.collection, index_name)


GRAPHS: dict[GraphProvider, Callable[[Storage, Path], GraphStore]] = {
    "sqlite": lambda _, data_dir: SqliteGraph(data_dir / "graph.sqlite"),
    "neo4j": _neo4j,
}
QUEUES: dict[QueueProvider, Callable[[Queue, Path], InboundQueue]] = {
    "sqlite": lambda _, data_dir: SqliteQueue(data_dir / "queue.sqlite"),
    "redis": _redis,
    "nats": _nats,
}
VECTOR_STORES: dict[VectorProvider, Callable[[VectorSettings, Path, str], VectorStore]] = {
    "sqlite": lambda _, data_dir, index_name: SqliteVectors(data_dir / "vectors.sqlite", index_name),
    "qdrant": _qdrant,
    "chroma": _chroma,
}


def graph_store(storage: Storage, data_dir: Path) -> GraphStore:
    return GRAPHS[storage.graph_provider](storage, data_dir)


def inbound_queue(storage: Storage, data_dir: Path) -> InboundQueue:
    return QUEUES[storage.queue.provider](storage.queue, data_dir)


def vector_store(storage: Storage, data_dir: Path, index_name: str) -> VectorStore:
    """A relative `path` for Qdrant's local mode is taken from the data folder."""
    return VECTOR_STORES[storage.vector_store.provider](storage.vector_store, data_dir, index_name)


async def upgrade_stores(storage: Storage, data_dir: Path) -> None:
    """Call it holding the data folder, before any store is opened."""
    for store in (graph_store(storage, data_dir), inbound_queue(storage, data_dir)):
        await store.upgrade()
    if storage.vector_store.provider == "sqlite":  # The others have nothing to upgrade, and Qdrant is slow to load.
        await vector_store(storage, data_dir, "").upgrade()


def store_names(storage: Storage) -> dict[str, str]:
    return {"graph": storage.graph_provider, "queue": storage.queue.provider, "vectors": storage.vector_store.provider}


def needs_one_owner(storage: Storage) -> bool:
    """Whether only one process at a time can open the vector store, as with Qdrant's local mode."""
    return storage.vector_store.provider == "qdrant" and storage.vector_store.path is not None


def _api_key(settings: VectorSettings) -> str | None:
    return _secret(settings.api_key_env, "storage.vector_store.api_key_env")


def _secret(variable: str | None, setting: str) -> str | None:
    if variable is None:
        return None
    if not os.environ.get(variable):
        raise SetupError(f"{setting} names the variable {variable}, which is not set")
    return os.environ[variable]
