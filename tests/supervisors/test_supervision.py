import asyncio

import pytest

from actors.roles import Address
from actors.tenure import Tenure
from adapters.coordination import LocalCoordination
from memory.errors import UnavailableError
from supervisors.supervision import Supervision


class Children:
    def __init__(self, mandate):
        self.mandate, self.state = mandate, "new"

    def start(self):
        self.state = "supervised"

    def abandon(self):
        self.state = "abandoned"


async def may_act(children):
    waiting = asyncio.create_task(children.mandate.valid())
    await asyncio.sleep(0)
    return not waiting.cancel()


@pytest.fixture
def store():
    return LocalCoordination()


@pytest.fixture
async def pair(store):
    first, second = (Supervision(name, store, Children) for name in ("first", "second"))
    for each in (first, second):
        await each.step(reaches_ray=True)
    return first, second


async def test_one_supervises_and_on_resigning_leaves_it_to_the_next(pair):
    first, second = pair
    assert (first.holder, second.holder, second.children) == ("first", "first", None)
    earlier = first.children
    await first.resign()
    await second.step(reaches_ray=True)
    assert (earlier.state, second.children.state) == ("abandoned", "supervised")
    assert second.children.mandate.epoch > earlier.mandate.epoch


@pytest.mark.parametrize("reaches_ray", [True, False])
async def test_a_supervisor_that_finds_another_in_its_place_steps_down(pair, store, reaches_ray):
    first, second = pair
    earlier = first.children
    await store.release("first")
    await second.step(reaches_ray=True)
    await first.step(reaches_ray=reaches_ray)
    assert (earlier.state, first.children, first.holder) == ("abandoned", None, "second")


async def test_a_gateway_without_ray_does_not_take_the_lease(pair, store):
    await store.release("first")
    for each in pair:
        await each.step(reaches_ray=False)
    assert await store.lease() is None


async def test_without_the_store_a_supervisor_goes_on_watching_but_acts_only_once_it_has_renewed(store, monkeypatch):
    async def away(*_):
        raise UnavailableError

    alone = Supervision("alone", store, Children)
    with monkeypatch.context() as changed:
        changed.setattr("supervisors.supervision.LEASE_SECONDS", 0)
        await alone.step(reaches_ray=True)
    children = alone.children
    with monkeypatch.context() as changed:
        changed.setattr(store, "claim", away)
        await alone.step(reaches_ray=True)
    assert (alone.holder, children.state, await may_act(children)) == (None, "supervised", False)
    await alone.step(reaches_ray=True)
    assert (alone.children, await may_act(children)) == (children, True)


async def test_an_actor_ends_once_another_has_begun_at_its_address(store, monkeypatch):
    monkeypatch.setattr("actors.tenure._LOOK_SECONDS", 0)
    old, new, neighbour = (Tenure(store, Address("proactive", number)) for number in (0, 0, 1))
    for each in (old, new, neighbour):
        await each.begin()
    endings = [asyncio.create_task(each.ended()) for each in (old, new, neighbour)]
    assert "in its place" in await endings[0]
    assert [ending.cancel() for ending in endings[1:]] == [True, True]
