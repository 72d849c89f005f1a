"""What every graph store must do."""

import asyncio
from datetime import timedelta, timezone

import pytest
from msgspec.structs import replace

from memory.changes import Commit, Head
from memory.errors import ConflictError, FencedError
from memory.ports.graph import Contents, Waiting
from memory.ports.records import SERVICE
from memory.values import UserKey
from tests.adapters.stores.samples import (
    ANA,
    AWKWARD,
    BEN,
    NOW,
    OTHER_ANA,
    commit,
    day,
    edge,
    entity,
    episode,
    event,
    evidence,
    record,
)

NOTHING = ([], [], [], [])


@pytest.fixture
async def graph(open_graph):
    return await open_graph()


@pytest.fixture
async def fence(graph):
    return await graph.fence(0)


def full_commit(user, version=1):
    return commit(
        user,
        version,
        episodes=[episode(1)],
        evidence=[evidence()],
        entities=[entity()],
        edges=[edge()],
        tombstones=["gone"],
        events=[event()],
    )


async def everything(graph, user):
    return await graph.load(user, evidence=True, episodes=True)


def seqs(values):
    return [value.seq for value in values]


async def test_an_unknown_user_has_nothing(graph):
    await graph.ping()
    assert await everything(graph, ANA) == Contents(Head(), *NOTHING)
    assert await graph.head(ANA) == Head()
    assert await graph.oldest_episode(ANA) is None
    assert await graph.users() == await graph.events(ANA) == await graph.waiting("queued") == []


async def test_a_commit_is_read_back_whole_after_reopening(open_graph, graph, fence):
    head = Head(version=1, last_seq=1, overrides={"probes": {"enabled": False}}, zone="Europe/Lisbon")
    await graph.commit(fence, [replace(full_commit(ANA), head=head)])
    await graph.close()
    again = await open_graph()
    assert await everything(again, ANA) == Contents(head, [entity()], [edge()], [evidence()], [episode(1)])
    assert await again.load(ANA) == Contents(head, [entity()], [edge()], [], [])
    assert await again.head(ANA) == head


async def test_awkward_text_stays_text(graph, fence):
    user = UserKey(AWKWARD, AWKWARD)
    turn = episode(1, text=AWKWARD + "é" * 100_000, session_id=AWKWARD, facts=({"object": AWKWARD},))
    thing, fact = entity(name=AWKWARD, aliases=(AWKWARD,)), edge(relation=AWKWARD, object=AWKWARD)
    await graph.commit(fence, [commit(user, 1, episodes=[turn], entities=[thing], edges=[fact])])
    assert (await everything(graph, user))[1:] == ([thing], [fact], [], [turn])
    assert await graph.turns_before(user, AWKWARD, 2, 5) == [turn]
    assert await graph.users(AWKWARD) == [user]


async def test_values_are_replaced_and_removed_by_id(graph, fence):
    await graph.commit(fence, [full_commit(ANA)])
    changed = {
        "entities": [entity(name="Cot", type="concept")],
        "edges": [edge(relation="dislikes", object_id=None, object="47")],
        "evidence": [evidence(quote="other words")],
        "episodes": [episode(1, state="done")],
    }
    await graph.commit(fence, [commit(ANA, 2, **changed)])
    assert (await everything(graph, ANA))[1:] == tuple(changed.values())
    removed = {"entities": ["malbec"], "edges": ["f1", "unknown"], "evidence": ["v1"], "episodes": ["t1"]}
    await graph.commit(fence, [commit(ANA, 3, **{f"removed_{name}": ids for name, ids in removed.items()})])
    assert (await everything(graph, ANA))[1:] == NOTHING


async def test_an_edge_and_its_entities_come_and_go_independently(graph, fence):
    await graph.commit(fence, [commit(ANA, 1, edges=[edge()])])
    assert (await graph.load(ANA))[1:3] == ([], [edge()])
    await graph.commit(fence, [commit(ANA, 2, entities=[entity()])])
    await graph.commit(fence, [commit(ANA, 3, removed_entities=["malbec"])])
    assert (await graph.load(ANA))[1:3] == ([], [edge()])
    await graph.commit(fence, [commit(ANA, 4, entities=[entity()], removed_edges=["f1"])])
    assert (await graph.load(ANA))[1:3] == ([entity()], [])


async def test_within_a_commit_the_last_put_wins_over_earlier_ones_and_removal(graph, fence):
    last = edge(confidence=0.9)
    await graph.commit(fence, [commit(ANA, 1, edges=[edge(), last], removed_edges=["f1"])])
    assert (await graph.load(ANA)).edges == [last]


async def test_a_batch_may_hold_several_steps_of_one_user(graph, fence):
    second = commit(ANA, 2, removed_edges=["f1"], episodes=[episode(1, state="done")], events=[event()])
    await graph.commit(fence, [full_commit(ANA), full_commit(BEN), second])
    contents = await everything(graph, ANA)
    assert (contents.head.version, contents.edges, contents.episodes) == (2, [], [episode(1, state="done")])
    assert seqs(await graph.events(ANA)) == [1, 2]


@pytest.mark.parametrize("version", [0, 1, 3])
async def test_one_wrong_version_refuses_the_whole_batch(graph, fence, version):
    await graph.commit(fence, [commit(ANA, 1)])
    with pytest.raises(ConflictError):
        await graph.commit(fence, [full_commit(BEN), full_commit(ANA, version)])
    assert await everything(graph, BEN) == Contents(Head(), *NOTHING)
    assert await everything(graph, ANA) == Contents(Head(version=1), *NOTHING)
    assert await graph.users() == [ANA]


async def test_of_racing_commits_to_one_version_exactly_one_is_kept(open_graph):
    stores = [await open_graph() for _ in range(4)]
    fences = [await store.fence(number) for number, store in enumerate(stores)]
    for version in range(1, 6):
        racing = [
            store.commit(fence, [commit(ANA, version, episodes=[episode(version, id=f"{version}-{fence.partition}")])])
            for store, fence in zip(stores, fences, strict=True)
        ]
        outcomes = await asyncio.gather(*racing, return_exceptions=True)
        assert sorted(type(outcome).__name__ for outcome in outcomes) == ["ConflictError"] * 3 + ["NoneType"]
    assert seqs((await everything(stores[0], ANA)).episodes) == [1, 2, 3, 4, 5]


async def test_a_new_fence_stops_the_old_writer_of_that_partition_only(open_graph, graph, fence):
    neighbour = await graph.fence(1)
    successor = await (await open_graph()).fence(0)
    with pytest.raises(FencedError):
        await graph.commit(fence, [commit(ANA, 1)])
    with pytest.raises(FencedError):
        await graph.erase(fence, ANA)
    await graph.commit(successor, [commit(ANA, 1)])
    await graph.commit(neighbour, [commit(BEN, 1)])
    assert await graph.users() == [ANA, BEN]


async def test_racing_writers_get_different_epochs(open_graph):
    stores = [await open_graph() for _ in range(4)]
    fences = await asyncio.gather(*(store.fence(7) for store in stores * 3))
    assert len(set(fences)) == 12


async def test_nothing_lands_from_a_busy_writer_once_its_successor_has_the_fence(open_graph, graph, fence):
    successor, under_way = await open_graph(), asyncio.Event()

    async def keep_writing():
        for version in range(1, 10_000):
            await graph.commit(fence, [full_commit(ANA, version)])
            under_way.set()

    writing = asyncio.create_task(keep_writing())
    await under_way.wait()
    await successor.fence(0)
    seen = await successor.head(ANA)
    with pytest.raises(FencedError):
        await writing
    assert await successor.head(ANA) == seen


async def test_a_reading_is_of_one_version_while_commits_go_on(open_graph, graph, fence):
    reader = await open_graph()

    async def write():
        for n in range(1, 41):
            await graph.commit(fence, [commit(ANA, n, episodes=[episode(n)], edges=[edge(f"f{n}")])])

    writing = asyncio.create_task(write())
    while not writing.done():
        contents = await everything(reader, ANA)
        assert contents.head.version == len(contents.edges) == len(contents.episodes)
    await writing


async def test_the_same_ids_under_another_tenant_or_user_are_apart(graph, fence):
    await graph.commit(fence, [full_commit(ANA)])
    await graph.write_records(ANA, [record("a", about=("f1",))])
    before = await everything(graph, ANA)
    for other in (BEN, OTHER_ANA, UserKey("acmea", "na")):
        assert await graph.episodes(other, ["t1"]) == await graph.evidence(other, ["v1"]) == []
        assert await graph.turns_before(other, None, 9, 9) == await graph.events(other) == []
        assert await graph.episodes_in_state(other, "queued", imported=False, limit=9) == []
        assert await graph.records(other) == []
        assert await graph.tombstones(other) == set()
        removal = commit(other, 1, removed_edges=["f1"], removed_episodes=["t1"], forgotten=["f1"])
        await graph.commit(fence, [removal])
        await graph.erase(fence, other)
    assert await everything(graph, ANA) == before
    assert len(await graph.records(ANA)) == 1


async def test_lookups_by_id_skip_what_is_missing(graph, fence):
    await graph.commit(fence, [full_commit(ANA), commit(ANA, 2, episodes=[episode(2)], tombstones=["gone", "too"])])
    many = {"t2", "v1", "too", *map(str, range(40_000))}
    assert await graph.episodes(ANA, many) == [episode(2)]
    assert await graph.episodes(ANA, ["t2", "t2"]) == [episode(2)]
    assert await graph.evidence(ANA, many) == [evidence()]
    assert await graph.tombstones(ANA, many) == {"too"}
    assert await graph.tombstones(ANA, []) == set()
    assert await graph.tombstones(ANA) == {"gone", "too"}


async def test_many_episodes_load_in_order_of_seq(graph, fence):
    await graph.commit(fence, [commit(ANA, 1, episodes=[episode(seq) for seq in range(700, 0, -1)])])
    assert seqs((await everything(graph, ANA)).episodes) == list(range(1, 701))


async def test_episodes_are_found_and_counted_by_state(graph, fence):
    turns = [episode(11), episode(2), episode(3, imported=True), episode(4, state="failed"), episode(5, state="done")]
    await graph.commit(fence, [commit(ANA, 1, episodes=turns), commit(BEN, 1, episodes=[episode(1)])])
    assert seqs(await graph.episodes_in_state(ANA, "queued", imported=False, limit=9)) == [2, 11]
    assert seqs(await graph.episodes_in_state(ANA, "queued", imported=False, limit=1)) == [2]
    assert seqs(await graph.episodes_in_state(ANA, "queued", imported=True, limit=9)) == [3]
    assert seqs(await graph.episodes_in_state(ANA, "done", imported=False, limit=9)) == [5]
    assert sorted(await graph.waiting("queued")) == [Waiting(ANA, 2, 1), Waiting(BEN, 1, 0)]
    assert await graph.waiting("failed") == [Waiting(ANA, 1, 0)]
    await graph.commit(fence, [commit(BEN, 2, episodes=[episode(1, state="done")])])
    assert await graph.waiting("queued") == [Waiting(ANA, 2, 1)]


async def test_turns_are_found_in_the_order_that_they_were_said(graph, fence):
    said = [(9, None, "user"), (1, 2, "assistant"), (1, 2, "user"), (1, 1, "user"), (5, None, "user")]
    turns = [
        episode(n, timestamp=day(on), turn_number=number, role=role) for n, (on, number, role) in enumerate(said, 1)
    ]
    others = [
        episode(6, timestamp=day(2), session_id="other"),
        episode(7, timestamp=day(0), state="stale", session_id="b"),
    ]
    await graph.commit(fence, [commit(ANA, 1, episodes=turns + others), commit(BEN, 1, episodes=[episode(2)])])
    assert seqs(await graph.episodes_in_time(ANA, "queued", imported=False, limit=5)) == [4, 3, 2, 6, 5]
    between = (turns[2].place, turns[4].place)
    assert seqs(await graph.episodes_in_time(ANA, "queued", imported=False, limit=9, between=between)) == [2, 6]
    found = await graph.neighbours(ANA, [turns[4], turns[3], others[0]], 2)
    assert [(seqs(before), seqs(after)) for before, after in found] == [([3, 2], [1]), ([], [3, 2]), ([], [])]


async def test_the_latest_episodes_come_in_order_whatever_their_state(graph, fence):
    turns = [episode(1), episode(2, state="done"), episode(3, imported=True), episode(4, state="stale"), episode(5)]
    await graph.commit(fence, [commit(ANA, 1, episodes=turns), commit(BEN, 1, episodes=[episode(9)])])
    assert await graph.episodes_after(ANA, 1) == turns[1:]


async def test_turns_before_keeps_to_one_session(graph, fence):
    sessions = ["a", None, "a", "b", "a", None, "a", "null"]
    await graph.commit(fence, [commit(ANA, 1, episodes=[episode(n, session_id=s) for n, s in enumerate(sessions, 1)])])
    assert seqs(await graph.turns_before(ANA, "a", 7, 2)) == [3, 5]
    assert seqs(await graph.turns_before(ANA, None, 9, 9)) == [2, 6]
    assert await graph.turns_before(ANA, "b", 4, 9) == []


async def test_the_oldest_episode_goes_by_the_moment_not_by_arrival_or_offset(graph, fence):
    early = NOW.replace(year=1900).astimezone(timezone(timedelta(hours=9)))
    turns = [episode(1, timestamp=NOW.replace(year=1900) + timedelta(hours=1)), episode(2, timestamp=early)]
    await graph.commit(fence, [commit(ANA, 1, episodes=turns)])
    assert await graph.oldest_episode(ANA) == early


async def test_users_are_those_with_a_commit(graph, fence):
    await graph.commit(fence, [commit(user, 1) for user in (OTHER_ANA, BEN, ANA)])
    await graph.write_records(UserKey("acme", "cai"), [record("a")], events=[event()])
    assert await graph.users() == [ANA, BEN, OTHER_ANA]
    assert await graph.users("globex") == [OTHER_ANA]
    assert await graph.users("") == []


async def test_erasing_leaves_only_a_raised_version_and_generation(graph, fence):
    head = Head(version=1, last_seq=1, overrides={"a": 1}, zone="Asia/Tokyo")
    await graph.commit(fence, [replace(full_commit(ANA), head=head), full_commit(BEN)])
    await graph.write_records(ANA, [record("a", due_at=NOW)])
    erased = await graph.erase(fence, ANA)
    await graph.scrub()
    assert erased == Head(version=2, generation=1)
    assert await everything(graph, ANA) == Contents(erased, *NOTHING)
    assert await graph.events(ANA) == await graph.records(ANA) == await graph.due("probe", NOW, 9) == []
    assert await graph.tombstones(ANA) == set()
    assert await graph.users() == [BEN]
    assert await graph.waiting("queued") == [Waiting(BEN, 1, 0)]


async def test_erasing_can_leave_some_settings(graph, fence):
    await graph.commit(fence, [full_commit(ANA)])
    erased = await graph.erase(fence, ANA, {"a": 1})
    assert erased == Head(version=3, generation=1, overrides={"a": 1})
    assert await everything(graph, ANA) == Contents(erased, *NOTHING)


async def test_a_commit_changes_records_and_lifts_tombstones_with_the_rest(graph, fence):
    old, new = record("a"), record("b")
    await graph.commit(fence, [commit(ANA, 1, tombstones=("x", "y"), records=(old,))])
    await graph.commit(fence, [commit(ANA, 2, revived=("x",), records=(new,), removed_records=((old.kind, old.key),))])
    assert (await graph.tombstones(ANA), await graph.records(ANA)) == ({"y"}, [new])


async def test_an_erased_user_can_begin_again(graph, fence):
    await graph.commit(fence, [full_commit(ANA)])
    erased = await graph.erase(fence, ANA)
    with pytest.raises(ConflictError):
        await graph.commit(fence, [commit(ANA, 2)])
    await graph.commit(fence, [Commit(user=ANA, head=replace(erased, version=3), events=(event(),))])
    assert await graph.users() == [ANA]
    assert seqs(await graph.events(ANA)) == [2]
    assert await graph.erase(fence, ANA) == Head(version=4, generation=2)


async def test_events_from_commits_and_records_share_one_stream(graph, fence):
    await graph.commit(fence, [commit(ANA, 1, events=[event("a"), event("b")])])
    await graph.write_records(ANA, events=[event("c")])
    assert await graph.events(ANA) == [replace(event(name), seq=seq) for seq, name in enumerate("abc", 1)]
    assert seqs(await graph.events(ANA, after=1, limit=1)) == [2]


async def test_events_appended_at_once_by_several_stores_are_numbered_without_gaps(open_graph):
    stores = [await open_graph() for _ in range(3)]
    await asyncio.gather(*(store.write_records(ANA, events=[event()]) for store in stores * 5))
    assert seqs(await stores[0].events(ANA)) == list(range(1, 16))


async def test_dropped_events_never_give_up_their_numbers(graph):
    await graph.write_records(ANA, events=[event(at=day(0)), event(at=day(1))])
    await graph.write_records(BEN, events=[event(at=day(0))])
    await graph.drop_events(day(1))
    await graph.write_records(BEN, events=[event()])
    assert seqs(await graph.events(ANA)) == seqs(await graph.events(BEN)) == [2]


async def test_the_owners_of_records_are_listed_though_they_have_no_commit(graph, fence):
    for owner in (BEN, ANA, SERVICE):
        await graph.write_records(owner, [record("a"), record("b")])
    await graph.erase(fence, BEN)
    assert (await graph.owners(), await graph.users()) == ([SERVICE, ANA], [])


async def test_records_are_put_replaced_listed_and_deleted(graph):
    key, first, second = record("z", kind="key"), record("a"), record(AWKWARD, body=AWKWARD.encode(), due_at=NOW)
    await graph.write_records(SERVICE, [record("a", body=b"0"), second, key, record("b")])
    await graph.write_records(SERVICE, [first], [("probe", "b"), ("probe", "z")])
    assert await graph.records(SERVICE) == [key, second, first]
    assert await graph.records(SERVICE, "key") == [key]
    assert await graph.record(SERVICE, "probe", AWKWARD) == second
    assert await graph.record(SERVICE, "probe", "b") is None
    assert await graph.head(SERVICE) == Head()


async def test_records_go_with_what_they_are_about(graph, fence):
    await graph.write_records(ANA, [record("a", about=("f1", "t1")), record("b", about=("t1",)), record("c")])
    await graph.write_records(ANA, [record("b", about=("t2",))])
    await graph.commit(fence, [commit(ANA, 1, forgotten=["t1"])])
    assert [kept.key for kept in await graph.records(ANA)] == ["b", "c"]


async def test_records_of_an_earlier_generation_are_refused(graph, fence):
    await graph.write_records(ANA, [record("a")], generation=0)
    await graph.erase(fence, ANA)
    with pytest.raises(ConflictError):
        await graph.write_records(ANA, [record("b")], events=[event()], generation=0)
    assert await graph.records(ANA) == await graph.events(ANA) == []
    await graph.write_records(ANA, [record("c")], generation=1)
    assert await graph.records(ANA) == [record("c")]


async def test_due_records_come_most_overdue_first(graph):
    late, later, now = record("a", due_at=day(-1)), record("b", due_at=day(-2)), record("c", due_at=NOW)
    others = [record("d", due_at=day(1)), record("e"), record("f", kind="other", due_at=day(-9))]
    await graph.write_records(ANA, [late, now, *others])
    await graph.write_records(OTHER_ANA, [later])
    assert await graph.due("probe", NOW, 9) == [(OTHER_ANA, later), (ANA, late), (ANA, now)]
    await graph.write_records(OTHER_ANA, [record("b")])
    assert await graph.due("probe", NOW, 1) == [(ANA, late)]
