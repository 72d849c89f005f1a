"""Private servers with fresh data, run from the installation that EM_TEST_SERVERS names."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from neo4j import GraphDatabase
from redis import Redis

SCRIPT = Path(__file__).parent.parent / "deploy" / "local-servers"


class HostedServers:
    """`with HostedServers() as servers` runs Neo4j and Redis; `HostedServers("nats", "chroma")` runs those."""

    def __init__(self, *only):
        installed = os.environ.get("EM_TEST_SERVERS")
        if not installed or not Path(installed, "programs").is_dir():
            pytest.fail(
                "Run `deploy/local-servers install DIR neo4j redis nats chroma` and set EM_TEST_SERVERS=DIR",
                pytrace=False,
            )
        self._programs = Path(installed, "programs").resolve()
        self._only = only

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="em-servers-"))
        (self.folder / "programs").symlink_to(self._programs)
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    @property
    def config_file(self):
        return self.folder / "config.yaml"

    @property
    def storage(self):
        """The `storage` section of the settings, as a dict of the caller's own."""
        return yaml.safe_load(self.config_file.read_text())["storage"]

    def emptied(self, *, of_schema=False):
        """Neo4j and Redis as if new, in a fraction of the time. The schema stays unless it is asked to go."""
        self.start()
        with GraphDatabase.driver(self.storage["neo4j"]["uri"], telemetry_disabled=True) as driver:
            driver.execute_query("MATCH (n) WHERE $all OR NOT n:ExperienceMemory DETACH DELETE n", all=of_schema)
            for kind, plural in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "RANGE INDEXES")) if of_schema else ():
                for row in driver.execute_query(f"SHOW {plural} YIELD name").records:
                    driver.execute_query(f"DROP {kind} {row['name']}")
        with Redis.from_url(self.storage["queue"]["uri"], protocol=2) as redis:
            redis.flushall()
        shutil.rmtree(self.folder / "qdrant", ignore_errors=True)
        return self

    def pid(self, server):
        return int((self.folder / f"{server}.pid").read_text())

    def start(self, server=None):
        """Starts what is not running, on the same port and with the same data as before, and waits until it answers."""
        self._run("start", server)

    def stop(self, server=None):
        self._run("stop", server)

    def kill(self, server=None):
        """SIGKILL to the named server, or by default to all. Returns once it is dead."""
        self._run("kill", server)

    def _run(self, action, server):
        which = [server] if server else self._only
        done = subprocess.run([SCRIPT, action, self.folder, *which], capture_output=True, text=True)
        if done.returncode:
            pytest.fail(done.stderr, pytrace=False)
