"""The outbound queue and the model's wording, on a real store with no actors."""

import json
import math
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from actors.deployment import Deployment
from actors.proactive.delivery import Delivery
from actors.proactive.outbound import Outbound
from actors.proactive.states import ProactiveStates
from actors.proactive.wording import Wording
from adapters.clocks import WarpClock
from adapters.sqlite.graph import SqliteGraph
from config.layers import Configuration
from experience_memory.wire.proactive import StartersRequest
from memory.changes import Commit
from memory.episodes import Episode
from memory.facts.claims import USER, Claim, Mention
from memory.facts.diff import with_changes
from memory.facts.ledger import Ledger
from memory.facts.weighing import weigh
from memory.proactive.agenda import Agenda, Asked, Sent
from memory.proactive.effectiveness import effectiveness
from memory.proactive.suggestions import Suggestion
from memory.values import UserKey
from tests.model_server import ENVIRONMENT, ModelServer

SOMEONE = UserKey("tenant", "user")
NEWS = Suggestion(type="news", text="Acme has been sold.", relevance=0.9, key="sale", why="You work there.")


class Bench:
    """What the engine's parts need of their actor, and a writer's part in feeding the graph."""

    number = 0

    def __init__(self, state, graph, fence):
        self.clock = WarpClock.starting_at(state / "clock", datetime(2026, 6, 15, 12, tzinfo=UTC))
        self.deployment = Deployment(Configuration({}), state, state / "clock")
        self.graph, self.fence, self.states = graph, fence, ProactiveStates(self, graph)
        self.ledger = Ledger([], [], [], self.deployment.settings)
        self.peers = SimpleNamespace(writer=lambda _: self)

    async def facts_since(self, *_):
        """As a writer that has just started."""

    def configure(self, **sections):
        self.deployment.configuration = Configuration(sections)

    def passes(self, **time):
        self.clock.set(self.clock.now() + timedelta(**time))

    async def learns(self, relation, value, stance="holds", **fields):
        head, now, settings = await self.graph.head(SOMEONE), self.clock.now(), self.deployment.settings
        seq = head.version + 1
        turn = Episode(id=f"turn {seq}", text=value, timestamp=now, seq=seq, state="done", **fields)
        claim = Claim(subject=USER, relation=relation, object=Mention(name=value), quote=value, stance=stance)
        self.ledger.change(settings, put=weigh([(claim, "agent")], turn, now, settings))
        commit = with_changes(Commit(user=SOMEONE, head=replace(head, version=seq), episodes=(turn,)), self.ledger, now)
        await self.graph.commit(self.fence, [commit])
        return commit.edges[0].id

    @asynccontextmanager
    async def outbound(self):
        async with self.states.open(SOMEONE) as state:
            outbound = await Outbound.of(state)
            await outbound.prune()
            yield outbound

    async def offers(self, suggestion=NEWS, **changes):
        async with self.outbound() as outbound:
            return await outbound.offer(replace(suggestion, **changes))

    async def waiting(self):
        async with self.outbound() as outbound:
            return [each.text for each in (await outbound.view(None)).waiting]

    async def pulls(self, deadline=math.inf):
        delivery = Delivery(self, self.states, Wording(self, self.graph))
        async with self.states.open(SOMEONE) as state:
            return await delivery.pull(state, StartersRequest(activity="idle"), "pull", deadline)


@pytest.fixture
async def bench(tmp_path):
    graph = SqliteGraph(tmp_path / "graph.sqlite")
    await graph.open()
    yield Bench(tmp_path, graph, await graph.fence(0))
    await graph.close()


@pytest.fixture
def model(monkeypatch):
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    with ModelServer() as server:
        yield server


async def test_nothing_is_announced_twice_even_after_it_has_left_the_queue(bench):
    assert [await bench.offers(), await bench.offers()] == [True, False]
    assert [each.text for each in await bench.pulls()] == [NEWS.text]
    bench.passes(days=90)
    assert (await bench.offers(), await bench.pulls()) == (False, [])


async def test_a_starter_expires_with_its_occasion_or_the_queues_time_to_live(bench):
    bench.configure(storage={"queue": {"ttl_hours": 5}})
    await bench.offers()
    await bench.offers(key="brief", text="Soon over.", expires_at=bench.clock.now() + timedelta(hours=1))
    bench.passes(hours=1)
    assert await bench.waiting() == [NEWS.text]
    bench.passes(hours=4)
    assert await bench.waiting() == []


async def test_a_pull_that_nobody_waits_for_any_more_takes_nothing(bench):
    await bench.offers()
    assert (await bench.pulls(deadline=0), len(await bench.pulls())) == ([], 1)


async def test_each_outbound_queue_holds_its_own_starters(bench):
    await bench.offers()
    bench.configure(storage={"queue": {"outbound_queue": "em:other"}})
    assert await bench.waiting() == []
    bench.configure()
    assert await bench.waiting() == [NEWS.text]


async def test_a_starter_is_withdrawn_with_its_fact_or_by_its_key(bench):
    await bench.offers(about=(await bench.learns("works_at", "Acme"),))
    await bench.offers(key="cancelled")
    assert not await bench.offers(key="baseless", about=("forgotten",))
    await bench.learns("works_at", "Acme", "ended")
    async with bench.outbound() as outbound:
        outbound.withdraw(["cancelled"])
    assert await bench.waiting() == []


async def test_a_flood_keeps_the_most_urgent(bench):
    async with bench.outbound() as outbound:
        for number in range(60):
            await outbound.offer(replace(NEWS, key=str(number)))
    await bench.offers(type="alert", key="storm", text="A storm.", relevance=0.5)
    waiting = await bench.waiting()
    assert (len(waiting), waiting[0]) == (50, "A storm.")


async def test_an_old_fact_is_brought_up_for_revision_unless_it_was_imported_or_is_heard_again(bench):
    await bench.learns("lives_in", "Leeds", imported=True)
    await bench.learns("works_at", "Acme")
    bench.passes(days=400)
    async with bench.outbound() as outbound:
        await outbound.offer_doubt()
    assert await bench.waiting() == ["I'd like to keep things straight: do you still work at Acme?"]
    bench.passes(hours=1)
    await bench.learns("works_at", "Acme")
    assert await bench.waiting() == []


async def test_a_model_puts_a_starter_in_the_users_language_within_the_budget(bench, model):
    llm = {"small": model.settings("anthropic"), "daily_token_budget": {"small": 10}}
    bench.configure(profile={"language": "pt"}, llm=llm)
    model.script({"message": "A Acme foi vendida."})
    await bench.offers()
    assert [(each.text, each.language) for each in await bench.pulls()] == [("A Acme foi vendida.", "pt")]
    assert json.loads(model.calls[0].user) == {"message": NEWS.text, "language": "pt", "tone": "casual"}
    await bench.offers(key="another")
    assert ([each.language for each in await bench.pulls()], len(model.calls)) == (["en"], 1)


async def test_english_stands_in_when_the_model_fails_or_the_fact_must_stay_local(bench, model):
    bench.configure(profile={"language": "pt"}, llm={"small": model.settings("anthropic")})
    model.fault = "bad_key"
    await bench.offers()
    await bench.offers(key="private", text="Secret.", about=(await bench.learns("works_at", "Acme", local_only=True),))
    assert {(each.text, each.language) for each in await bench.pulls()} == {(NEWS.text, "en"), ("Secret.", "en")}
    assert [json.loads(call.user)["message"] for call in model.calls] == [NEWS.text]


async def test_effectiveness_gives_each_measure_with_its_advice(bench):
    began = bench.clock.now()
    for thing in ("tea", "jazz", "chess", "Rome", "golf"):
        await bench.learns("likes", thing)
    bench.passes(minutes=10)
    await bench.learns("likes", "golf", "retracted")
    bench.passes(days=14)
    outcomes = ["accepted", "ignored", "ignored", "deflected", "ignored"]
    asked = [Asked(id="", gap="", at=began, session="", turn=3, outcome=outcome) for outcome in outcomes]
    sent = [Sent(id="", type="news", at=began + timedelta(days=day)) for day in range(5)]
    reads = [SimpleNamespace(type="turn.read", at=began, detail={"facts": 1, "tokens": 20_000})] * 5
    contents = await bench.graph.load(SOMEONE, evidence=True, episodes=True)
    agenda = Agenda(asked=tuple(asked), sent=tuple(sent))

    report = effectiveness(agenda, contents, reads, bench.clock.now(), bench.deployment.settings)

    measures = [each for _, each in report if not isinstance(each, int)]
    assert [each.value for each in measures] == pytest.approx([0.2, 0.2, 0.8, 2.5, 0.2, 0.2, 0.05], abs=0.002)
    assert all(each.advice for each in measures)
    assert report.probes_per_week == 2
