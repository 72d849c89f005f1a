"""Private servers with fresh data, run from the installation that EM_TEST_SERVERS names."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml

SCRIPT = Path(__file__).parent.parent / "deploy" / "local-servers"


class HostedServers:
    """`with HostedServers() as servers` runs Neo4j and Redis; `HostedServers("nats", "chroma")` runs those."""

    def __init__(self, *only):
        installed = os.environ.get("EM_TEST_SERVERS")
        if not installed or not Path(installed, "programs").is_dir():
            pytest.fail("Run `deploy/local-servers install DIR` and set EM_TEST_SERVERS=DIR", pytrace=False)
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
