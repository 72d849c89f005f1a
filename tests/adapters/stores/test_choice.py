"""Which adapters the settings choose."""

import sys
from typing import get_args

import pytest

from adapters.coordination import coordination
from adapters.neo4j.coordination import Neo4jCoordination
from adapters.stores import GRAPHS, QUEUES, VECTOR_STORES, graph_store, inbound_queue, needs_one_owner, store_names
from config.sections.storage import GraphProvider, QueueProvider, Storage, VectorProvider
from memory.errors import SetupError


def test_each_store_is_chosen_on_its_own():
    assert store_names(Storage()) == {"graph": "sqlite", "queue": "sqlite", "vectors": "sqlite"}
    mixed = Storage.model_validate({"neo4j": {}, "queue": {"provider": "redis"}})
    assert store_names(mixed) == {"graph": "neo4j", "queue": "redis", "vectors": "sqlite"}


def test_every_provider_that_the_settings_take_has_an_adapter():
    for table, names in ((GRAPHS, GraphProvider), (QUEUES, QueueProvider), (VECTOR_STORES, VectorProvider)):
        assert tuple(table) == get_args(names)


@pytest.mark.parametrize(
    ("settings", "adapter"),
    [
        ({"neo4j": None}, "SqliteGraph"),
        ({"neo4j": {}}, "Neo4jGraph"),
        ({"graph": {"provider": "neo4j"}}, "Neo4jGraph"),
        ({"graph": {"provider": "sqlite"}, "neo4j": {}}, "SqliteGraph"),
    ],
)
def test_the_graphs_provider_decides_and_without_one_the_neo4j_section_does(tmp_path, settings, adapter):
    assert type(graph_store(Storage.model_validate(settings), tmp_path)).__name__ == adapter


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "nats", None)
    with pytest.raises(SetupError, match=r"experience-memory\[nats\]"):
        inbound_queue(Storage.model_validate({"queue": {"provider": "nats", "uri": "nats://localhost"}}), tmp_path)


@pytest.mark.parametrize(
    ("settings", "needed"),
    [
        ({}, False),
        ({"provider": "qdrant", "path": "index"}, True),
        ({"provider": "qdrant", "uri": "http://localhost:6333"}, False),
    ],
)
def test_only_qdrants_local_mode_needs_one_owner(settings, needed):
    assert needs_one_owner(Storage.model_validate({"vector_store": settings})) is needed


def test_a_password_variable_that_is_not_set_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("GRAPH_PASSWORD", raising=False)
    with pytest.raises(SetupError, match="GRAPH_PASSWORD"):
        graph_store(Storage.model_validate({"neo4j": {"password_env": "GRAPH_PASSWORD"}}), tmp_path)


@pytest.mark.parametrize("storage", [{"graph": {"provider": "neo4j"}}, {"neo4j": {}}])
def test_gateways_coordinate_in_neo4j_however_it_was_chosen(storage):
    assert isinstance(coordination(Storage.model_validate(storage), shared=True), Neo4jCoordination)
