"""What every vector store must do."""

import struct

import numpy as np
import pytest

from memory.ports.vectors import Wanted
from memory.recall.passages import COUNT_BITS, term_of
from tests.adapters.stores.samples import ANA, BEN, OTHER_ANA, index_rows


@pytest.fixture
async def vectors(open_vectors):
    return await open_vectors("first")


def assert_same(loaded, rows):
    assert sorted(loaded.ids) == sorted(rows.ids)
    order = [list(loaded.ids).index(id_) for id_ in rows.ids]
    assert [loaded.terms[row] for row in order] == rows.terms
    assert loaded.vectors.dtype == np.float32
    np.testing.assert_allclose(loaded.vectors[order], rows.vectors, atol=1e-6)


async def ids_of(vectors, user):
    return sorted((await vectors.load(user)).ids)


async def test_an_empty_store_has_nothing_to_load_find_or_delete(vectors):
    await vectors.ping()
    await vectors.put(ANA, index_rows([]))
    await vectors.delete(ANA, ["a"])
    await vectors.erase(ANA)
    await vectors.scrub()
    loaded = await vectors.load(ANA)
    assert (len(loaded.ids), len(loaded.terms), len(loaded.vectors), loaded.vectors.ndim) == (0, 0, 0, 2)
    assert await vectors.search(ANA, [Wanted(index_rows("a").vectors[0], 5)]) == [[]]
    assert not (await vectors.fetch(ANA, ["a"])).ids


async def test_entries_are_read_back_after_reopening(open_vectors, vectors):
    rows = index_rows([f"id{number}" for number in range(1100)])
    await vectors.put(ANA, rows)
    await vectors.close()
    assert_same(await (await open_vectors("first")).load(ANA), rows)


async def test_putting_an_id_again_replaces_its_entry(vectors):
    await vectors.put(ANA, index_rows("ab"))
    newer = index_rows("ba", seed=1)._replace(terms=[b"", b"other"])
    await vectors.put(ANA, newer)
    assert_same(await vectors.load(ANA), newer)


async def test_search_gives_the_users_own_nearest_entries(vectors):
    rows = index_rows("abcdefgh")
    await vectors.put(ANA, rows)
    for other in (BEN, OTHER_ANA):
        await vectors.put(other, rows._replace(ids=list("stuvwxyz")))
    order = [rows.ids[row] for row in np.argsort(-rows.vectors @ rows.vectors[2])]
    assert await vectors.search(ANA, [Wanted(rows.vectors[2], 3), Wanted(rows.vectors[2], 100)]) == [order[:3], order]


def holding(*keywords):
    return bytes(12) + b"".join(struct.pack("<I", term_of(keyword) << COUNT_BITS | 1) for keyword in keywords)


async def test_search_by_keyword_follows_what_is_put_replaced_and_deleted(vectors):
    rows = index_rows([f"id{number}" for number in range(700)], 64)
    rows = rows._replace(terms=[holding("common", f"own{number}", f"of{number % 100}") for number in range(700)])
    for first in range(0, 700, 100):
        await vectors.put(ANA, rows.at(range(first, first + 100)))
    await vectors.put(BEN, rows.at([5])._replace(ids=["his"]))
    await vectors.delete(ANA, [f"id{number}" for number in (*range(4), *range(100, 560))])
    await vectors.put(ANA, rows.at([605])._replace(terms=[holding("new")]))
    asked = [Wanted(rows.vectors[5], 5, term_of(keyword)) for keyword in ("of5", "own699", "own605", "new", "own300")]
    assert await vectors.search(ANA, asked) == [["id5"], ["id699"], [], ["id605"], []]
    asked = [Wanted(rows.vectors[650], 1), Wanted(rows.vectors[70], 1, term_of("common"))]
    assert await vectors.search(ANA, asked) == [["id650"], ["id70"]]


async def test_fetching_gives_the_users_own_entries_by_id(vectors):
    rows = index_rows("abcd")
    await vectors.put(ANA, rows)
    await vectors.put(BEN, index_rows("bz", seed=1))
    assert_same(await vectors.fetch(ANA, ["d", "b", "z", "b"]), rows.at([1, 3]))
    assert not (await vectors.fetch(ANA, [])).ids


async def test_deleting_and_erasing_touch_one_user(vectors):
    for user in (ANA, BEN, OTHER_ANA):
        await vectors.put(user, index_rows("abc"))
    await vectors.delete(ANA, {"a", "unknown"})
    await vectors.delete(ANA, [])
    await vectors.erase(BEN)
    await vectors.scrub()
    assert [await ids_of(vectors, user) for user in (ANA, BEN, OTHER_ANA)] == [["b", "c"], [], ["a", "b", "c"]]


@pytest.mark.parametrize("dimensions", [8, 12])
async def test_entries_of_another_embedder_read_as_absent_and_are_made_again(open_vectors, vectors, dimensions):
    for user in (ANA, BEN):
        await vectors.put(user, index_rows("ab"))
    await vectors.close()
    changed, rows = await open_vectors("second"), index_rows("bc", dimensions, seed=1)
    assert await ids_of(changed, ANA) == []
    assert await changed.search(ANA, [Wanted(rows.vectors[0], 5)]) == [[]]
    assert not (await changed.fetch(ANA, ["a"])).ids
    await changed.put(ANA, rows)
    assert_same(await changed.load(ANA), rows)
    assert await ids_of(changed, BEN) == []


async def test_a_new_dimension_under_the_same_name_displaces_the_old_entries(vectors):
    await vectors.put(ANA, index_rows("ab"))
    longer = index_rows("c", 12)
    assert await vectors.search(ANA, [Wanted(longer.vectors[0], 5)]) == [[]]
    await vectors.put(ANA, longer)
    assert_same(await vectors.load(ANA), longer)


async def test_deleting_reaches_entries_of_another_embedder(open_vectors, vectors):
    for user in (ANA, BEN):
        await vectors.put(user, index_rows("ab"))
    await vectors.close()
    changed = await open_vectors("second")
    await changed.delete(ANA, ["a"])
    await changed.erase(BEN)
    await changed.close()
    original = await open_vectors("first")
    assert [await ids_of(original, user) for user in (ANA, BEN)] == [["b"], []]
