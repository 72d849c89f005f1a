import asyncio

import pytest
from neo4j import AsyncGraphDatabase

from adapters.coordination import coordination
from adapters.neo4j.cypher import LOCK_FENCE
from adapters.stores import graph_store
from config.sections.storage import Storage
from memory.ports.coordination import Lease

LONG, OVER = 3600, 0


@pytest.fixture(params=["sqlite", pytest.param("neo4j", marks=pytest.mark.hosted)])
def storage(request):
    return Storage.model_validate(request.getfixturevalue(f"{request.param}_storage"))


@pytest.fixture
async def store(storage):
    opened = coordination(storage, shared=True)
    await opened.open()
    yield opened
    await opened.close()


async def test_of_those_who_claim_at_once_one_gets_the_lease_and_all_learn_who(store):
    assert await store.lease() is None
    (lease,) = set(await asyncio.gather(*(store.claim(name, LONG) for name in "abcdefgh")))
    assert (lease.epoch, await store.lease()) == (1, lease)


async def test_a_lease_that_has_run_out_goes_to_one_other_under_a_higher_epoch(store):
    await store.claim("old", OVER)
    assert await store.lease() is None
    (lease,) = set(await asyncio.gather(*(store.claim(name, LONG) for name in "abcdefgh")))
    assert (lease.epoch, await store.claim("old", LONG)) == (2, lease)


async def test_renewing_keeps_the_epoch_and_sets_the_end(store):
    await store.claim("a", OVER)
    assert [await store.claim(name, LONG) for name in "ab"] == [Lease("a", 1)] * 2
    await store.claim("a", OVER)
    assert await store.claim("b", LONG) == Lease("b", 2)


async def test_only_its_holder_releases_a_lease(store):
    await store.claim("a", LONG)
    await store.release("b")
    assert await store.lease() == Lease("a", 1)
    await store.release("a")
    assert await store.claim("b", LONG) == Lease("b", 2)


async def test_an_entry_is_there_until_it_is_replaced_or_expires(store):
    for body in ("first", "it's {second}"):
        await store.put("key", body, LONG)
        assert (await store.get("key"), await store.get("other")) == (body, None)
    await store.put("key", "third", OVER)
    assert (await store.get("key"), await store.take("key"), await store.keys("")) == (None, None, [])


async def test_of_those_who_take_an_entry_at_once_one_gets_it(store):
    for _ in range(5):
        await store.put("ticket", "rights", LONG)
        assert [body for body in await asyncio.gather(*(store.take("ticket") for _ in range(8))) if body] == ["rights"]
        assert await store.get("ticket") is None


async def test_a_group_is_listed_in_the_order_of_expiry(store):
    for key, seconds, group in (("late", 2 * LONG, "a"), ("soon", LONG, "a"), ("gone", OVER, "a"), ("else", LONG, "b")):
        await store.put(key, "", seconds, group)
    assert await store.keys("a") == ["soon", "late"]


@pytest.mark.hosted
@pytest.mark.parametrize("storage", ["neo4j"], indirect=True)
async def test_a_writer_that_fell_silent_in_a_commit_is_rolled_back_once_it_holds_up_another(
    store, storage, neo4j_storage, open_store
):
    graph = await open_store(graph_store, neo4j_storage)
    await graph.fence(0)
    async with AsyncGraphDatabase.driver(storage.neo4j.uri, telemetry_disabled=True) as driver:
        session = driver.session()
        await (await (await session.begin_transaction()).run(LOCK_FENCE, partition=0)).consume()
        assert await store.break_locks(0) == 0
        successor = asyncio.create_task(graph.fence(0))
        while not (await store.break_locks(LONG) or await store.break_locks(1)):
            assert not successor.done()
        assert (await successor).epoch == 2
        session.cancel()
