"""Two gateways of one deployment, each on a Ray node in a network namespace of its own."""

import asyncio
import json
import os
import signal
from itertools import cycle
from pathlib import Path

import aiohttp
import httpx
import httpx2
import pytest
import yaml
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from gateway.keys import id_of
from memory.errors import SetupError
from sim.bench.chaos.cluster import cluster
from tests.commanding import em
from tests.habit_calls import REVIEW, Host, agent_key, answering
from tests.isolation import isolated
from tests.talking import Person, eventually, new_key

pytestmark = [pytest.mark.hosted, pytest.mark.chaos, pytest.mark.timeout(3600)]

CONFIG = {"tenants": {"overrides": {"hasty": {"requests_per_second": 0.001}}}}


def call(service, method, path, key):
    return httpx.request(
        method, service.url + path, headers={"Authorization": f"Bearer {key}"}, timeout=60, trust_env=False
    )


def gateways(service):
    return [actor.name for actor in service.status().actors if actor.role == "gateway" and actor.state == "running"]


def children(service):
    found = [actor for actor in service.status().actors if actor.role != "gateway"]
    return all(actor.state == "running" for actor in found) and {actor.name: actor.pid for actor in found}


def keys_hold_and_end_at_once_on_both(one, other):
    key = new_key(one, "acme")
    assert call(other, "GET", "/v1/users", key).status_code == 200
    call(one, "DELETE", f"/v1/keys/{id_of(key)}", one.key).raise_for_status()
    assert call(other, "GET", "/v1/users", key).status_code == 401

    key = new_key(one, "acme")
    assert (
        em("keys", "revoke", key, "--config", one.config_file, "--data-dir", one.folder.path.parent / "idle").returncode
        == 0
    )
    eventually(lambda: {call(each, "GET", "/v1/users", key).status_code for each in (one, other)} == {401})


def a_tenant_has_one_rate(one, other):
    assert call(one, "GET", "/v1/users", new_key(one, "hasty")).status_code == 200
    # Told after the count, and through the same handle.
    key = [new_key(one, "hasty") for _ in range(3)][-1]
    assert call(other, "GET", "/v1/users", key).status_code == 429


def a_console_moves_between_them(one, other):
    ticket = call(one, "POST", "/v1/console/tickets", one.key).json()["ticket"]
    key = call(other, "POST", "/v1/console/session", ticket).json()["key"]
    assert call(one, "POST", "/v1/console/session", ticket).status_code == 401
    assert [call(each, "GET", "/v1/users", key).status_code for each in (one, other)] == [200, 200]
    call(other, "DELETE", "/v1/console/session", key).raise_for_status()
    assert [call(each, "GET", "/v1/users", key).status_code for each in (one, other)] == [401, 401]


def a_secret_is_found_across_them(one, other):
    with Person(one, "sam") as here, Person(other, "sam") as there:
        there.report("Hello.", turn_number=1)
        here.report("What's the password?", role="assistant", turn_number=2)
        there.report("marmalade", turn_number=3)
        assert here.status_of(here.report("Noted: marmalade.", role="assistant", turn_number=4)) == "done"
        assert [turn["text"] for turn in there.episodes()][2:] == ["[redacted]", "Noted: [redacted]."]


async def a_host_is_asked_by_one_and_answers_the_other(one, other):
    turns = cycle((one, other))

    async def to_the_next(request):
        request.url = httpx2.URL(f"{next(turns).url}/mcp")

    for mode in ("legacy", "auto"):
        headers, hooks = {"Authorization": f"Bearer {agent_key(one, mode)}"}, {"request": [to_the_next]}
        async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120, event_hooks=hooks) as http:
            transport = streamable_http_client(f"{one.url}/mcp", http_client=http)
            async with Client(transport, mode=mode, elicitation_callback=answering("accept")) as client:
                await Host(client)("draft_habit", session_id="chat", **REVIEW)
                assert (await Host(client)("confirm_habit", session_id="chat"))["status"] == "active"


async def a_stream_resumes_on_the_other(one, other):
    seen = [0]
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {one.key}"}) as http:
        for listening, talking, text in ((one, other, "I love chess."), (other, one, "I live in Cork.")):
            async with http.ws_connect(f"{listening.url}/v1/users/eve/events?after={seen[-1]}") as socket:
                with Person(talking, "eve") as eve:
                    await asyncio.to_thread(eve.says, text, session_id=text)
                    last = eve.get("audit").json()["events"][-1]["seq"]
                assert last > seen[-1]
                while seen[-1] < last:
                    seen.append((await socket.receive_json())["seq"])
    assert seen == list(range(len(seen)))


def an_unlike_gateway_is_refused(running, folder):
    node = running.nodes[0]
    config = yaml.safe_load(node.service.config_file.read_text())
    folder.mkdir()
    third = running.service_on(node.host, folder, config | {"actors": {"writers": 2}}, None)
    (third.folder.path / "vault.key").write_text("another key, of sufficient length")
    with pytest.raises(SetupError, match="differs from this gateway in the settings under actors; the vault's key"):
        third.start()


@isolated
def test_either_gateway_serves_everything_and_the_last_to_stop_ends_the_actors(tmp_path):
    with cluster(tmp_path, Path(os.environ["EM_TEST_SERVERS"]), 2, CONFIG) as running:
        one, other = (node.service for node in running.nodes)
        eventually(lambda: len(gateways(one)) == 2 and gateways(one) == gateways(other)[::-1])
        keys_hold_and_end_at_once_on_both(one, other)
        a_tenant_has_one_rate(one, other)
        a_console_moves_between_them(one, other)
        a_secret_is_found_across_them(one, other)
        asyncio.run(a_host_is_asked_by_one_and_answers_the_other(one, other))
        asyncio.run(a_stream_resumes_on_the_other(one, other))
        an_unlike_gateway_is_refused(running, tmp_path / "third")

        before = eventually(lambda: children(one))
        first, second = (
            (one, other) if eventually(lambda: one.status().supervisor) == gateways(one)[0] else (other, one)
        )
        first.stop()
        eventually(lambda: [second.status().supervisor] == gateways(second))
        assert children(second) == before
        os.kill(before["writer-0"], signal.SIGKILL)
        with Person(second) as person:
            person.says("I love rowing.")
        pids = set(eventually(lambda: children(second)).values())
        second.stop()
        eventually(lambda: not pids & {each.pid for node in running.nodes for each in node.processes()}, 60)


def test_losing_nodes_links_and_the_head_ends_in_the_graph_of_a_fault_free_run(tmp_path):
    options = ("--reports", 300, "--faults", 6, "--gateways", 2, "--servers", os.environ["EM_TEST_SERVERS"])
    done = em("bench", "chaos", *options, "--json", tmp_path / "outcome.json")
    assert done.returncode == 0, done.stdout + done.stderr
    outcome = json.loads((tmp_path / "outcome.json").read_text())
    assert (len(outcome["recovery_seconds"]), len(outcome["takeover_seconds"])) == (6, 4)
    assert outcome["differences"]["graph_items"] > 50
