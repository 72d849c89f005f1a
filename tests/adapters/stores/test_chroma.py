"""What is particular to Chroma: its collection, what it is sent, and outages."""

import sqlite3
from contextlib import closing

import httpx
import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from adapters.stores import vector_store
from memory.errors import SetupError, StorageFullError, UnavailableError
from memory.ports.vectors import Wanted
from memory.recall.passages import term_of
from tests.adapters.stores.samples import ANA, BEN, index_rows
from tests.adapters.stores.test_vectors_contract import holding

COLLECTIONS = "/api/v2/tenants/default_tenant/databases/default_database/collections"


async def found(vectors, user, vector, keyword=None):
    (ids,) = await vectors.search(user, [Wanted(vector, 5, keyword)])
    return set(ids)


@pytest.mark.hosted
async def test_someone_elses_collection_is_refused_rather_than_replaced(open_store, chroma_storage):
    settings = chroma_storage["vector_store"]
    async with httpx.AsyncClient(trust_env=False, timeout=30) as http:
        (await http.post(settings["uri"] + COLLECTIONS, json={"name": settings["collection"]})).raise_for_status()
    with pytest.raises(SetupError, match="another program or a newer release"):
        await open_store(vector_store, chroma_storage, "index")


@pytest.mark.hosted
async def test_a_user_with_few_entries_finds_them_all_among_anothers_many(open_store, chroma_storage):
    vectors, few = await open_store(vector_store, chroma_storage, "index"), index_rows("abc", seed=1)
    await vectors.put(ANA, few)
    await vectors.put(BEN, many := index_rows([f"id{number}" for number in range(1200)]))
    assert await found(vectors, ANA, many.vectors[0]) == set("abc")
    await vectors.erase(BEN)
    assert await found(vectors, BEN, many.vectors[0]) == set()
    assert await found(vectors, ANA, many.vectors[0]) == set("abc")


@pytest.mark.hosted
async def test_a_killed_server_is_an_outage_and_brings_back_nothing_deleted(open_store, chroma_storage, chroma_server):
    vectors, rows = await open_store(vector_store, chroma_storage, "index"), index_rows("abc")
    await vectors.put(ANA, rows)
    await vectors.delete(ANA, ["a"])
    chroma_server.kill()
    try:
        with pytest.raises(UnavailableError):
            await vectors.ping()
    finally:
        chroma_server.start()
    assert await found(vectors, ANA, rows.vectors[0]) == {"b", "c"}
    assert sorted((await vectors.load(ANA)).ids) == ["b", "c"]


@pytest.mark.hosted
async def test_deleted_and_replaced_keywords_leave_its_tables(open_store, chroma_storage, chroma_server):
    vectors, rows = await open_store(vector_store, chroma_storage, "index"), index_rows("abc")
    words = ("quokka", "zanzibar", "marzipan")
    await vectors.put(ANA, rows._replace(terms=list(map(holding, words))))
    await vectors.delete(ANA, ["c"])
    await vectors.put(ANA, rows.at([1])._replace(terms=[holding()]))
    await vectors.put(BEN, rows.at([2])._replace(terms=[holding("his")]))
    assert [await found(vectors, ANA, rows.vectors[0], term_of(word)) for word in words] == [{"a"}, set(), set()]
    assert await found(vectors, BEN, rows.vectors[0], term_of("marzipan")) == set()
    await vectors.erase(ANA)
    with closing(sqlite3.connect(chroma_server.folder / "chroma" / "chroma.sqlite3")) as db:
        kept = {term % 2**30 for (term,) in db.execute("SELECT int_value FROM embedding_metadata_array")}
    assert [word for word in (*words, "his") if term_of(word) in kept] == ["his"]


def is_in(file, vector):
    """Chroma normalises a vector again, which may change its last bits."""
    words, wanted = np.fromfile(file, "<i4").astype(np.int64), vector.view("<i4")
    starts = np.flatnonzero(abs(words[: max(len(words) - len(wanted) + 1, 0)] - wanted[0]) <= 8)
    return any((abs(words[start : start + len(wanted)] - wanted) <= 8).all() for start in starts)


@pytest.mark.hosted
async def test_deleted_vectors_leave_the_index_file_when_it_is_next_written(open_store, chroma_storage, chroma_server):
    vectors, rows = await open_store(vector_store, chroma_storage, "index"), index_rows("abcdef", seed=77)
    others = index_rows([f"id{number}" for number in range(1000)], seed=78)
    await vectors.put(ANA, rows)
    await vectors.put(BEN, others)
    await vectors.delete(ANA, ["a", "b", "c"])
    await vectors.put(BEN, others)
    files = list(chroma_server.folder.glob("chroma/*/*.bin"))
    assert [any(is_in(file, vector) for file in files) for vector in rows.vectors] == [False] * 3 + [True] * 3


@pytest.mark.parametrize(
    ("status", "said", "kind"),
    [(401, "", SetupError), (500, "", UnavailableError), (500, "database or disk is full", StorageFullError)],
)
async def test_a_failure_is_named_without_the_servers_words(open_store, monkeypatch, status, said, kind):
    keys = []

    async def fail(request):
        keys.append(request.headers["authorization"])
        return web.json_response({"error": "InternalError", "message": f"{said} private words"}, status=status)

    monkeypatch.setenv("CHROMA_KEY", "sesame")
    async with RawTestServer(fail) as server:
        settings = {"provider": "chroma", "uri": str(server.make_url("")), "api_key_env": "CHROMA_KEY"}
        with pytest.raises(kind) as failure:
            await open_store(vector_store, {"vector_store": settings}, "index")
    assert ("private" in str(failure.value), keys) == (False, ["Bearer sesame"])
