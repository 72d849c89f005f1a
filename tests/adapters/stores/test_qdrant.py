"""What is particular to Qdrant: its local mode's folder, and what is sent to a server."""

import json
from base64 import b64encode
from contextlib import closing

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer, TestServer
from qdrant_client import QdrantClient, models

from adapters.stores import vector_store
from memory.errors import SetupError, StorageFullError, UnavailableError
from tests.adapters.stores.samples import ANA, BEN, index_rows


async def test_a_folder_that_is_held_is_refused(open_store, qdrant_storage):
    await open_store(vector_store, qdrant_storage, "index")
    with pytest.raises(SetupError, match="held by another process"):
        await open_store(vector_store, qdrant_storage, "index")


async def test_someone_elses_collection_is_refused_rather_than_replaced(open_store, qdrant_storage, tmp_path):
    with closing(QdrantClient(path=str(tmp_path / "qdrant"))) as client:
        client.create_collection("episodes", models.VectorParams(size=3, distance=models.Distance.COSINE))
    with pytest.raises(SetupError, match="another program or a newer release"):
        await open_store(vector_store, qdrant_storage, "index")


async def test_scrubbing_takes_deleted_keywords_out_of_the_folder(open_store, qdrant_storage, tmp_path):
    vectors = await open_store(vector_store, qdrant_storage, "index")
    anas, bens = index_rows([f"ana-{n}" for n in range(20)]), index_rows([f"ben-{n}" for n in range(20)])
    await vectors.put(ANA, anas)
    await vectors.put(BEN, bens)
    await vectors.delete(ANA, anas.ids[5:])
    await vectors.erase(BEN)
    await vectors.scrub()
    content = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert [terms for terms in anas.terms + bens.terms if b64encode(terms) in content] == anas.terms[:5]


class EmptyQdrant:
    """Answers as the REST API does while the collection does not exist yet, or fails with a chosen status."""

    def __init__(self):
        self.requests, self.keys, self.status = [], set(), 200

    async def handle(self, request):
        self.requests.append((request.method, request.path, json.loads(await request.read() or "null")))
        self.keys.add(request.headers.get("api-key"))
        if self.status != 200:
            return web.json_response({"status": {"error": "quoting private words"}}, status=self.status)
        results = {"exists": {"exists": False}, "episodes": True}
        result = results.get(request.path.rpartition("/")[2], {"operation_id": 1, "status": "completed"})
        return web.json_response({"result": result, "status": "ok", "time": 0})


@pytest.fixture
async def remote(open_store, monkeypatch):
    monkeypatch.setenv("QDRANT_KEY", "sesame")
    qdrant = EmptyQdrant()
    async with RawTestServer(qdrant.handle) as server, TestServer(web.Application()) as proxy:
        # A server on this machine is reached directly, whatever the environment says.
        for name, value in (("http_proxy", str(proxy.make_url(""))), ("no_proxy", ""), ("NO_PROXY", "")):
            monkeypatch.setenv(name, value)
        settings = {"provider": "qdrant", "uri": str(server.make_url("")), "api_key_env": "QDRANT_KEY"}
        with pytest.warns(UserWarning, match="insecure connection"):
            vectors = await open_store(vector_store, {"vector_store": settings}, "index")
        yield vectors, qdrant, server


async def test_a_server_gets_a_tenant_index_and_no_request_beyond_the_collection(remote):
    vectors, qdrant, _ = remote
    await vectors.put(ANA, index_rows("a"))
    assert all(path.startswith("/collections/episodes") for _, path, _ in qdrant.requests)
    indexes = {body["field_name"]: body["field_schema"] for _, path, body in qdrant.requests if path.endswith("index")}
    assert indexes["tenant"] == {"type": "keyword", "is_tenant": True}
    assert indexes.keys() == {"tenant", "owner", "index", "keywords"}
    assert qdrant.keys == {"sesame"}


@pytest.mark.parametrize(("status", "kind"), [(401, SetupError), (503, UnavailableError), (507, StorageFullError)])
async def test_a_servers_failure_is_named_without_its_words(remote, status, kind):
    vectors, qdrant, _ = remote
    qdrant.status = status
    with pytest.raises(kind) as failure:
        await vectors.load(ANA)
    assert "private" not in str(failure.value)


async def test_a_server_that_is_gone_is_an_outage(remote):
    vectors, _, server = remote
    await server.close()
    with pytest.raises(UnavailableError):
        await vectors.ping()
