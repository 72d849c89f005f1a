"""A query answered from the real stores, with the history not loaded."""

import asyncio

import pytest

from actors.shortlisting import Shortlister
from adapters.backup.stores import opened_stores
from config.sections.storage import Storage
from experience_memory.wire.recall import ProfileRequest, Query
from memory.changes import Commit, Head
from memory.recall.profile import profile
from memory.recall.query import Search
from memory.values import UserKey

USER = UserKey("tenant", "user")


@pytest.fixture(scope="module")
def cold(tmp_path_factory, long_household):
    memory, folder = long_household, tmp_path_factory.mktemp("stores")
    library = memory.library
    head = Head(version=1, last_seq=len(library.episodes))

    async def store():
        async with opened_stores(Storage(), folder, "index") as (graph, _, vectors):
            parts = {name: tuple(getattr(library, name).values()) for name in ("episodes", "entities", "edges")}
            await graph.commit(await graph.fence(0), [Commit(user=USER, head=head, **parts)])
            for index in (library.turns, library.facts):
                await vectors.put(USER, index.entries())

    async def ask(query):
        async with opened_stores(Storage(), folder, "index") as (graph, _, vectors):
            shortlister = Shortlister(graph, vectors)
            if query is None:
                return profile(await shortlister.for_profile(USER, head), ProfileRequest(), memory.now, memory.settings)
            (vector,) = await memory.embedder.embed([query.text])
            embedding = asyncio.create_task(asyncio.sleep(0, vector))
            found = await shortlister.for_query(
                USER, head, memory.settings, query=query, embedding=embedding, now=memory.now
            )
            await embedding
            if found is None:
                return None
            assert len(found.episodes) < len(library.episodes) * 0.7
            return Search(found, query, memory.now, memory.settings).answer(vector)

    asyncio.run(store())
    return lambda text=None, **fields: asyncio.run(ask(text and Query(text=text, **fields)))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("What flowers does my wife like?", "orchids"),
        ("Suggest a snack for the flight.", "cashews"),
        ("Where do I live?", "Porto"),
        ("What was that about ticket QX7741?", "QX7741"),
    ],
)
def test_what_was_said_long_ago_is_found_by_meaning_by_need_and_by_keyword(cold, long_household, text, wanted):
    assert wanted in long_household.ask(text).context
    assert wanted in cold(text).context


@pytest.mark.parametrize("text", ["Where do I live?", "Is Leeds a fine city to live in?"])
def test_neither_a_retired_fact_nor_its_turn_nor_its_echo_is_given_as_current(cold, text):
    answer = cold(text)
    assert any("Leeds" in turn.text for turn in answer.episodes)
    assert "Leeds" not in answer.context


def test_an_unrelated_question_gets_an_empty_block(cold):
    assert cold("What is the boiling point of tungsten?").context == ""


def test_the_profile_is_that_of_the_whole_history(cold, long_household):
    assert cold() == long_household.profile() != ""


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("What did I say last month?", {}),
        ("What do you know about me?", {}),
        ("Where do I live?", {"as_of": "2026-04-01T00:00:00Z"}),
        ("Where do I live?", {"filters": {"role": "user"}}),
    ],
)
def test_what_the_stores_cannot_search_by_is_left_to_the_whole_history(cold, text, fields):
    assert cold(text, **fields) is None
