import asyncio
import threading
from unittest.mock import patch

import pytest
import pytest_asyncio
from msgspec.structs import replace

from adapters.reader.scores import Network
from adapters.sqlite import graph as sqlite_graph
from adapters.sqlite.graph import SqliteGraph
from experience_memory.wire.documents import DocumentRequest
from experience_memory.wire.proactive import StartersRequest
from memory.changes import Commit, Head
from memory.errors import UnavailableError
from memory.facts.diff import with_changes
from memory.forgetting.state import Order
from memory.ports.graph import NO_LIMIT
from memory.values import UserKey
from tests.actors.together import together
from tests.ledgers import Memory, claim, day, kin

pytestmark = pytest.mark.asyncio(loop_scope="module")
OTHER = UserKey("t", "other")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    async with together(tmp_path_factory.mktemp("together"), day(30)) as actors:
        yield actors


@pytest.fixture
def user(request):
    return UserKey("t", request.node.name)


async def stored(running, user):
    return await running.graph.turns_before(user, None, NO_LIMIT, NO_LIMIT)


async def test_a_turn_passes_the_reports_of_a_user_who_is_busy(running, user):
    async with running.writer._committer.holding(user):
        first = await running.report(user, *(f"Step {number}." for number in range(300)), role="assistant")
        await running.says(OTHER, "I like tea.")
        second = await running.report(user, "The last step.", role="assistant")
        await running.says(OTHER, "I like jazz.")
        assert await stored(running, user) == []
    await running.writer.drain(user)
    assert [turn.id for turn in await stored(running, user)] == [*first, *second]
    await running.writer.erase([user])


async def test_a_batch_is_stored_in_slices_once_and_in_order_across_an_outage(running, user):
    commit, sizes = SqliteGraph.commit, []

    async def failing_once(graph, fence, commits):
        sizes.append(sum(len(each.episodes) for each in commits if each.user == user))
        if len(sizes) == 2:
            raise UnavailableError
        await commit(graph, fence, commits)

    with patch.object(SqliteGraph, "commit", failing_once):
        ids = await running.report(user, *(f"Step {number}." for number in range(300)), role="assistant")
        with pytest.raises(UnavailableError):
            await running.writer.drain(user)
        ids += await running.report(user, "The last step.", role="assistant")
        await running.writer.drain(user)
    assert [(turn.seq, turn.id) for turn in await stored(running, user)] == list(enumerate(ids, 1))
    assert max(sizes) < 100
    await running.writer.erase([user])


async def test_a_short_turn_is_learned_in_the_middle_of_a_segment_of_five_long_ones(running):
    predict, inside, go_on = Network.predict, threading.Event(), threading.Event()

    def stuck(network, segments):
        if len(segments[-1].ids) > 40:
            inside.set()
            go_on.wait()
        return predict(network, segments)

    users = [UserKey("t", f"long-{number}") for number in range(5)]
    with patch.object(Network, "predict", stuck):
        try:
            for each in users:
                await running.report(each, "We walked along the river after work. " * 6 + " " * 2000)
            await asyncio.to_thread(inside.wait, 60)
            await running.says(OTHER, "I like chess.")
            assert [(await stored(running, each))[0].state for each in users] == ["queued"] * 5
        finally:
            go_on.set()
    for each in users:
        assert (await running.writer.status(each, (await stored(running, each))[0].id, 120)).status == "done"


async def test_passages_that_are_replaced_while_they_are_being_indexed_stay_gone(running, user):
    extractor, reached, released = running.actors["extractor", 0], asyncio.Event(), asyncio.Event()
    index = extractor.index

    async def held_up(items):
        reached.set()
        await released.wait()
        return await index(items)

    with patch.object(extractor, "index", held_up):
        await running.writer.add_document(user, DocumentRequest(name="Manual", text="The first edition."))
        await reached.wait()
        await running.writer.add_document(user, DocumentRequest(name="Manual", text="The second edition."))
        released.set()
        await running.says(user, "Thanks.")
    turns = (await running.graph.load(user, episodes=True)).episodes
    assert [each.text for each in turns] == ["The second edition.", "Thanks."]


async def test_a_long_document_replaces_its_last_edition_whole(running, user):
    for word, paragraphs in (("first", 90), ("second", 70), ("third", 1)):
        text = f"The {word} edition.{' ' * 500}Yes.\n\n" * paragraphs
        await running.writer.add_document(user, DocumentRequest(name="Manual", text=text))
        passages = (await running.graph.load(user, episodes=True)).episodes
        assert [word in each.text for each in passages] == [True] * paragraphs
    assert [event.type for event in await running.graph.events(user)] == ["document.added"] * 3


async def with_history(running, user, facts):
    memory = Memory(running.deployment.settings)
    memory.hears(kin("Lena", "wife"))
    for number in range(0, facts, 10):
        memory.hears(*(claim("wants" if n % 5 else "likes", f"thing {n}") for n in range(number, number + 10)))
    turns = tuple(replace(turn, state="done") for turn in memory.episodes.values())
    commit = Commit(user=user, head=Head(version=1, last_seq=len(turns)), episodes=turns)
    await running.graph.commit(running.writer._committer.fence, [with_changes(commit, memory.ledger, day(0))])


async def followed(running, user, text):
    """What concerns the user afterwards, with the proactive engine's review done."""
    await running.says(user, text)
    await running.peers.proactive(user).starters(user, StartersRequest(), float("inf"))
    scene = await running.actors["background", 0]._announcer.scene(user, await running.graph.head(user))
    return {concern.edge.object for concern in scene.concerns}


async def test_one_more_turn_reads_no_fact_from_the_store_however_many_there_are(running, user):
    await with_history(running, user, 300)
    await followed(running, user, "I like tea.")
    with patch.object(sqlite_graph, "_values", wraps=sqlite_graph._values) as read:
        assert "Lisbon" in await followed(running, user, "I live in Lisbon.")
        concerns = await followed(running, user, "I moved to Porto.")
    assert ("Porto" in concerns, "Lisbon" in concerns) == (True, False)
    assert {call.args[1].__name__ for call in read.call_args_list} == {"Episode"}
    assert all("LIMIT" in call.args[2] or "id IN" in call.args[2] for call in read.call_args_list)


async def test_followers_lose_what_is_forgotten_or_erased_and_catch_up_with_a_new_writer(running, user):
    assert await followed(running, user, "I live in Lisbon.") == {"Lisbon"}
    (edge,) = (await running.graph.load(user)).edges
    await running.writer.forget(user, Order(id="order", target="fact", ref=edge.id))
    assert await followed(running, user, "I work at Siemens.") == {"Siemens"}
    await running.writer.erase([user])
    assert await followed(running, user, "I live in Porto.") == {"Porto"}
    await running.says(user, "I work at Bosch.")
    running.writer._committer.distrust([user])
    assert await followed(running, user, "Good morning.") == {"Porto", "Bosch"}
