"""What is particular to NATS: its settings, its limits, its files, and outages."""

import json
import subprocess
from contextlib import contextmanager

import nats
import pytest

from adapters.nats import queue as adapter
from adapters.nats.stream import Stream
from adapters.stores import inbound_queue
from config.sections.storage import Storage
from memory.errors import SetupError, StorageFullError, TooLargeError, UnavailableError
from tests.adapters.stores.churn import WORD, Churn
from tests.adapters.stores.samples import ANA, episode
from tests.hosted_servers import HostedServers

pytestmark = pytest.mark.hosted


@pytest.fixture
def server():
    with HostedServers("nats") as servers:
        yield servers


@pytest.fixture
def open_queue(open_store, server):
    return lambda **changes: open_store(inbound_queue, {"queue": server.storage["queue"] | changes})


@pytest.fixture
def change_stream(server):
    async def change(**settings):
        async with await nats.connect(server.storage["queue"]["uri"]) as client:
            config = json.loads((await client.request("$JS.API.STREAM.INFO.em:inbound", timeout=30)).data)["config"]
            reply = await client.request("$JS.API.STREAM.UPDATE.em:inbound", json.dumps(config | settings).encode(), 30)
            assert "error" not in json.loads(reply.data)

    return change


@contextmanager
def running_with(server, setting, instead):
    """The same server on the same ports, with one change to its settings."""
    server.stop()
    home = server.folder / "nats"
    (home / "changed.conf").write_text((home / "nats.conf").read_text().replace(setting, instead))
    command = [server.folder / "programs/nats/usr/sbin/nats-server", "--config", "changed.conf"]
    with subprocess.Popen(command, cwd=home, stderr=subprocess.PIPE) as process:
        try:
            assert any(b"Server is ready" in line for line in process.stderr)
            yield
        finally:
            process.kill()


def words_in_files(server):
    content = b" ".join(file.read_bytes() for file in (server.folder / "nats").rglob("*") if file.is_file())
    return {word.decode() for word in WORD.findall(content)}


async def seqs(queue):
    return [delivery.episode.seq for delivery in await queue.take(0, 1, 100)]


async def test_a_sync_that_is_weak_or_cannot_be_seen_is_named(open_queue, server, caplog):
    await open_queue()
    assert caplog.text == ""
    await open_queue(monitoring_uri=None)
    assert "does not show its sync_interval to clients" in caplog.text
    with running_with(server, "sync_interval: always", ""):
        await open_queue()
    assert "syncs every 120 s" in caplog.text


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"max_age": 10**12}, "has max_age"),
        ({"discard": "old"}, "has discard old"),
        ({"deny_delete": True}, "has deny_delete"),
        ({"description": "orders"}, "uses em:inbound for something else"),
        ({"description": "experience-memory queue, format 99"}, "has format 99"),
    ],
)
async def test_a_stream_that_is_unsafe_foreign_or_newer_is_refused(open_queue, change_stream, settings, named):
    await open_queue()
    await change_stream(**settings)
    with pytest.raises(SetupError, match=named):
        await open_queue()


async def test_an_earlier_format_opens_once_it_is_upgraded(open_queue, server, monkeypatch, tmp_path):
    with monkeypatch.context() as earlier:
        earlier.setattr(adapter, "FORMAT", 1)
        queue = inbound_queue(Storage.model_validate(server.storage), tmp_path)
        await queue.append(ANA, [episode(1)])
        await queue.close()
    with pytest.raises(SetupError, match="has format 1"):
        await open_queue()
    await inbound_queue(Storage.model_validate(server.storage), tmp_path).upgrade()
    assert await seqs(await open_queue()) == [1]


async def test_a_wrong_password_is_named_but_not_shown(open_queue, server):
    uri = server.storage["queue"]["uri"]
    with running_with(server, "max_payload", "authorization {user: app, password: right}\nmax_payload"):
        await open_queue(uri=uri.replace("//", "//app:right@"))
        with pytest.raises(SetupError, match=r"storage\.queue\.uri") as refusal:
            await open_queue(uri=uri.replace("//", "//app:hunter2@"))
    assert "hunter2" not in str(refusal.value)


async def test_under_a_small_max_payload_a_batch_goes_in_parts_and_a_larger_report_is_refused(
    open_queue, server, caplog
):
    with running_with(server, "8MB", "64KB"):
        queue = await open_queue()
        await queue.append(ANA, [episode(seq, text="word " * 4000) for seq in range(7)])
        with pytest.raises(TooLargeError, match="max_payload"):
            await queue.append(ANA, [episode(7), episode(8, text="word " * 20_000)])
        assert await seqs(queue) == list(range(7))
    assert "max_payload under 8MB" in caplog.text


async def test_a_full_stream_refuses_whole_appends_and_still_drains(open_queue, change_stream):
    queue = await open_queue()
    await queue.append(ANA, [episode(1), episode(2), episode(3)])
    await change_stream(max_msgs=1)
    with pytest.raises(StorageFullError):
        await queue.append(ANA, [episode(4), episode(5)])
    for left in ([2, 3], [3], []):
        await queue.acknowledge(await queue.take(0, 1, 1))
        assert await seqs(queue) == left
    await queue.append(ANA, [episode(4)])
    assert await queue.depths() == {"acme": 1}


async def test_no_deleted_word_stays_in_the_files_and_a_kill_brings_none_back(open_queue, server):
    queue, churn = await open_queue(), Churn(1)
    for _ in range(2):
        await churn.on_queue(queue, 25)
        await queue.scrub()
        assert words_in_files(server) == churn.kept_words()
        waiting = await queue.take(0, 1, 1000)
        server.kill()
        server.start()
        queue = await open_queue()
        assert await queue.take(0, 1, 1000) == waiting != []


async def test_scrubbing_finishes_an_acknowledgement_that_was_cut_off(open_queue, server, monkeypatch):
    async def cut_off(*_):
        raise UnavailableError

    queue = await open_queue()
    await queue.append(ANA, [episode(1, text="zq0000001qz"), episode(2, text="zq0000002qz")])
    with monkeypatch.context() as dying, pytest.raises(UnavailableError):
        dying.setattr(Stream, "erase", cut_off)
        await queue.acknowledge(await queue.take(0, 1, 1))
    successor = await open_queue()
    assert (await seqs(successor), await successor.depths()) == ([2], {"acme": 1})
    await successor.scrub()
    assert words_in_files(server) == {"zq0000002qz"}


async def test_a_killed_server_is_an_outage_and_comes_back_with_what_was_unacknowledged(open_queue, server):
    queue, idle = await open_queue(), await open_queue()
    await queue.append(ANA, [episode(1), episode(2), episode(3)])
    await queue.acknowledge(await queue.take(0, 1, 1))
    server.kill()
    with pytest.raises(UnavailableError):
        await open_queue()
    with pytest.raises(UnavailableError):
        await queue.append(ANA, [episode(9)])
    server.start()
    await queue.append(ANA, [episode(4)])
    assert await seqs(idle) == [2, 3, 4]


async def test_the_queue_goes_on_after_nats_has_lost_its_stream(open_queue, server):
    queue = await open_queue()
    await queue.append(ANA, [episode(1)])
    taken = await queue.take(0, 1, 1)
    async with await nats.connect(server.storage["queue"]["uri"]) as client:
        await client.jetstream().delete_stream("em:inbound")
    await queue.append(ANA, [episode(2)])
    await queue.acknowledge(taken)
    assert await seqs(queue) == [2]
