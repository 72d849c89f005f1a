"""deploy/local-servers, run as its users run it."""

import socket
import subprocess

import psutil
import pytest

from adapters.stores import store_names
from config.sections.storage import Storage
from tests.hosted_servers import SCRIPT, HostedServers


def test_starting_before_installing_says_what_to_run(tmp_path):
    done = subprocess.run([SCRIPT, "start", tmp_path], capture_output=True, text=True)
    assert done.returncode == 1
    assert f"install {tmp_path}" in done.stderr


def test_stopping_spares_a_process_that_only_has_the_recorded_id(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as bystander:
        (tmp_path / "redis.pid").write_text(str(bystander.pid))
        subprocess.run([SCRIPT, "stop", tmp_path], check=True)
    assert bystander.returncode == 0


@pytest.mark.hosted
def test_only_a_dead_server_is_started_again(standing_servers):
    servers = standing_servers
    storage, neo4j, redis = servers.storage, servers.pid("neo4j"), servers.pid("redis")
    assert Storage.model_validate(storage).queue.provider == "redis"
    servers.kill("redis")
    servers.start()
    assert (servers.storage, servers.pid("neo4j")) == (storage, neo4j)
    assert servers.pid("redis") != redis


@pytest.mark.hosted
def test_the_servers_keep_to_loopback_and_the_configuration_names_those_that_were_started(standing_servers):
    with HostedServers("nats", "chroma") as others:
        assert store_names(Storage(**others.storage)) == {"graph": "sqlite", "queue": "nats", "vectors": "chroma"}
        for pid in (*map(standing_servers.pid, ("neo4j", "redis")), *map(others.pid, ("nats", "chroma"))):
            assert {connection.laddr.ip for connection in psutil.Process(pid).net_connections()} == {"127.0.0.1"}
        others.stop()
        assert list(others.folder.glob("*.pid")) == []


@pytest.mark.hosted
def test_a_port_that_was_taken_meanwhile_is_replaced():
    with HostedServers("redis") as servers:
        before = servers.storage["queue"]["uri"]
        servers.stop()
        with socket.create_server(("127.0.0.1", int(before.rpartition(":")[2]))):
            servers.start()
        assert servers.storage["queue"]["uri"] != before
