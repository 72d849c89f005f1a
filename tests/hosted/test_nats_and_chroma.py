"""`em serve` with its queue in NATS and its vectors in Chroma, driven as a user would."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest

from gateway.data_folder import DataFolder
from tests.commanding import em
from tests.hosted_servers import HostedServers
from tests.talking import Person, eventually, files_holding

pytestmark = [pytest.mark.hosted, pytest.mark.timeout(900)]


@contextmanager
def serving(folder, config):
    command = [sys.executable, "-P", "-m", "cli.main", "serve", "--data-dir", folder, "--config", config, "--port", "0"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: process.poll() is not None or DataFolder(folder).server(), 300)
            url = DataFolder(folder).server().url
            eventually(lambda: httpx.get(f"{url}/healthz", trust_env=False).is_success, 300)
            yield SimpleNamespace(url=url, key=DataFolder(folder).operator_key())
        finally:
            process.send_signal(signal.SIGTERM)


def entries_in_chroma(servers):
    root = f"{servers.storage['vector_store']['uri']}/api/v2/tenants/default_tenant/databases/default_database"
    with httpx.Client(base_url=root, trust_env=False, timeout=30) as http:
        found = http.post(f"collections/{http.get('collections/episodes').json()['id']}/get", json={})
    return {entry["id"] for entry in found.json()["metadatas"]}


def test_turns_are_learned_found_backed_up_and_forgotten_through_outages_of_both(tmp_path):
    data, file = tmp_path / "data", tmp_path / "backup.gz"
    with HostedServers("nats", "chroma") as servers:
        place = "--data-dir", data, "--config", servers.config_file
        checked = em("doctor", *place)
        assert (checked.returncode, "warning" in checked.stdout) == (0, False), checked.stdout
        assert "(nats) answers" in checked.stdout and "(chroma) answers" in checked.stdout

        with serving(data, servers.config_file) as service, Person(service, "ana") as ana:
            ana.says("I live in Zanzibar.", "I love quokkas.")
            assert "Zanzibar" in ana.asks("Where do I live?")["context"]

            servers.kill()
            assert ana.post("interactions", json={"text": "I love marzipan."}).status_code == 503
            servers.start()
            eventually(lambda: ana.says("I love marzipan."))
            assert ana.fact(object="marzipan")["evidence_count"] == 1

            gone = ana.fact(object="quokkas")["id"]
            assert gone in entries_in_chroma(servers)
            assert ana.delete(f"edges/{gone}").status_code == 204
            assert "quokka" not in str(ana.asks("Do I love quokkas?"))
            kept = entries_in_chroma(servers)
            assert gone not in kept
            assert em("backup", file, "--data-dir", data).returncode == 0

            ana.report("I work at Quokka Labs.")
            assert ana.delete(ana.url).status_code == 204
            assert entries_in_chroma(servers) == set()
            for folder in (servers.folder / "nats", servers.folder / "chroma", data):
                assert files_holding(folder, "zanzibar", "quokka", "marzipan") == []

        restored = em("restore", file, "--replace", *place)
        assert restored.returncode == 0, restored.stderr
        assert entries_in_chroma(servers) == kept != set()
