"""What gateways tell each other, with the telling done by hand. tests/hosted/test_gateways.py has real ones."""

import asyncio
from datetime import UTC, datetime

import pytest

from adapters.coordination import LocalCoordination
from adapters.sqlite.graph import SqliteGraph
from experience_memory.wire.interactions import Interaction
from experience_memory.wire.service import KeyRequest
from gateway.keys import Keyring
from gateway.limits import RateLimits
from gateway.secrets import SecretFilter
from memory.errors import BusyError, UnauthorizedError
from memory.values import UserKey
from tests.ledgers import settings_with

ANA = UserKey("acme", "ana")


async def unheard(_):
    pass


@pytest.fixture
async def keyrings(tmp_path):
    graph, passes = SqliteGraph(tmp_path / "graph.sqlite"), LocalCoordination()
    await graph.open()
    both = [Keyring(graph, "", passes, unheard) for _ in range(2)]
    for each in both:
        await each.load()
    yield graph, *both
    await graph.close()


async def accepts(keyring, key):
    try:
        return bool(await keyring.principal(f"Bearer {key}"))
    except UnauthorizedError:
        return False


async def test_a_gateway_that_was_not_told_finds_new_keys_revocations_and_sign_outs_in_the_store(keyrings, monkeypatch):
    monkeypatch.setattr("gateway.keys._FOLLOW_SECONDS", 0)
    _, one, other = keyrings
    revoked, kept = [await one.create(KeyRequest(tenant="acme"), datetime.now(UTC)) for _ in range(2)]
    console, _ = await one.open_console(f"Bearer {kept.key}")
    assert [await accepts(other, key) for key in (revoked.key, console)] == [True, True]
    following = asyncio.create_task(other.follow())
    for key, end in ((revoked.key, one.revoke(revoked.id)), (console, one.close_console(f"Bearer {console}"))):
        await end
        async with asyncio.timeout(20):
            while await accepts(other, key):  # noqa: ASYNC110
                await asyncio.sleep(0.001)
    following.cancel()
    assert await accepts(other, kept.key)


async def test_a_key_and_a_console_that_were_used_once_need_no_store(keyrings):
    graph, one, other = keyrings
    made = await one.create(KeyRequest(tenant="acme"), datetime.now(UTC))
    console, _ = await one.open_console(f"Bearer {made.key}")
    assert await accepts(other, console)
    await graph.close()
    assert [await accepts(other, key) for key in (made.key, console)] == [True, True]


async def test_a_reading_that_began_before_a_revocation_does_not_bring_the_key_back(keyrings, monkeypatch):
    graph, one, _ = keyrings
    made, read = await one.create(KeyRequest(tenant="acme"), datetime.now(UTC)), graph.records

    async def overtaken(*arguments):
        stale = await read(*arguments)
        await graph.write_records(arguments[0], delete=[("key", stale[0].key)])
        one.learn({stale[0].key: None})
        return stale

    monkeypatch.setattr(graph, "records", overtaken)
    await one.load()
    assert not await accepts(one, made.key)


async def test_what_one_gateway_admits_counts_at_the_other():
    settings, one, other = (
        settings_with(tenants={"defaults": {"requests_per_second": 0.001}}),
        RateLimits(),
        RateLimits(),
    )
    told = asyncio.Queue()
    sharing = asyncio.create_task(one.share(told.put_nowait))
    one.admit("hasty", settings)
    other.debit(await told.get(), settings)
    sharing.cancel()
    other.admit("calm", settings)
    with pytest.raises(BusyError):
        other.admit("hasty", settings)


def test_only_a_conversation_that_touches_on_secrets_is_worth_telling():
    one, other = SecretFilter(None), SecretFilter(None)
    blank = one.known(ANA, "chat")
    one.redacted(ANA, [Interaction(text="Good morning.", session_id="chat")])
    assert one.known(ANA, "chat") == blank
    one.redacted(ANA, [Interaction(text="What's the password?", role="assistant", session_id="chat")])
    other.learn(ANA, one.known(ANA, "chat"))
    assert [each.text for each in other.redacted(ANA, [Interaction(text="marmalade", session_id="chat")])] == [
        "[redacted]"
    ]
