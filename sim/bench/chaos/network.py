"""Hosts on this machine: a network namespace each, joined by a bridge, with links that can be cut.

It changes the namespace that it runs in, and so refuses any that has more than loopback.
"""

import asyncio
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import psutil

from memory.errors import SetupError

OUTSIDE = "10.77.0.1"
"""This process, as the hosts reach it."""

_BRIDGE = "em0"
_NOBODY = "02:00:00:00:00:01"
"""Frames for this hardware address are dropped in silence, as on a cut cable."""
_INSIDE = "EM_PRIVATE_NETWORK"
_WITH_TOOLS = {"PATH": f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin"}


def enter_private_network() -> None:
    """Runs this program again in a namespace of its own, where it is root and reaches nothing else."""
    if not os.environ.get(_INSIDE):
        _run("unshare", "-rn", "ip", "link", "set", "lo", "up")
        os.execvpe("unshare", ["unshare", "-rn", sys.executable, *sys.orig_argv[1:]], os.environ | {_INSIDE: "1"})


def _run(*command: object) -> None:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, env=os.environ | _WITH_TOOLS)
    except FileNotFoundError:
        raise SetupError(f"{words[0]} is missing; a cluster run needs Linux, util-linux and iproute2") from None
    if done.returncode:
        raise SetupError(f"`{' '.join(words)}` failed: {done.stderr.strip()}")


class Host:
    def __init__(self, number: int, holder: int) -> None:
        self.address = f"10.77.0.{number}"
        self.pid = holder
        """Of the process that keeps its namespace in being."""
        self.wrapper = ["nsenter", f"--net=/proc/{holder}/ns/net"]
        """What follows this command runs on the host."""


class Network(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        if any(link.isup for name, link in psutil.net_if_stats().items() if name != "lo"):
            raise SetupError("a cluster run needs a network namespace of its own; start it under `unshare -rn`")
        _run("ip", "link", "set", "lo", "up")
        _run("ip", "link", "add", "name", _BRIDGE, "address", "02:77:00:00:00:01", "type", "bridge")
        self.callback(_run, "ip", "link", "delete", _BRIDGE)
        _run("ip", "address", "add", f"{OUTSIDE}/24", "dev", _BRIDGE)
        _run("ip", "link", "set", _BRIDGE, "up")
        self._ends: dict[str, tuple[list[str], str]] = {OUTSIDE: ([], _BRIDGE)}
        self._cuts: list[tuple[str, str]] = []
        self._relays = asyncio.new_event_loop()
        threading.Thread(target=self._relays.run_forever, daemon=True).start()
        self.callback(self._relays.call_soon_threadsafe, self._relays.stop)

    def add_host(self) -> Host:
        holder = self.enter_context(subprocess.Popen(["unshare", "-n", "cat"], stdin=subprocess.PIPE))
        while Path(f"/proc/{holder.pid}/ns/net").readlink() == Path("/proc/self/ns/net").readlink():
            time.sleep(0.01)
        number = len(self._ends) + 1
        host, port = Host(number, holder.pid), f"em{number}"
        _run("ip", "link", "add", "name", port, "type", "veth", "peer", "name", "eth0", "netns", holder.pid)
        _run("ip", "link", "set", port, "master", _BRIDGE, "up")
        _run(*host.wrapper, "ip", "address", "add", f"{host.address}/24", "dev", "eth0")
        for link in ("lo", "eth0"):
            _run(*host.wrapper, "ip", "link", "set", link, "up")
        self._ends[host.address] = host.wrapper, "eth0"
        return host

    def published(self, text: str) -> str:
        """The text, with an address that the hosts reach in place of each one on this process's loopback."""

        def relayed(found: re.Match[str]) -> str:
            serving = asyncio.start_server(partial(_relay, int(found[1])), OUTSIDE, int(found[1]))
            server = asyncio.run_coroutine_threadsafe(serving, self._relays).result()
            self.callback(self._relays.call_soon_threadsafe, server.close)
            return f"{OUTSIDE}:{found[1]}"

        return re.sub(r"127\.0\.0\.1:(\d+)", relayed, text)

    def cut(self, address: str, others: Iterable[str]) -> None:
        for here, there in (pair for other in others for pair in ((address, other), (other, address))):
            wrapper, link = self._ends[here]
            _run(*wrapper, "ip", "neighbour", "replace", there, "lladdr", _NOBODY, "dev", link, "nud", "permanent")
            self._cuts.append((here, there))

    def mend(self) -> None:
        while self._cuts:
            here, there = self._cuts.pop()
            wrapper, link = self._ends[here]
            _run(*wrapper, "ip", "neighbour", "delete", there, "dev", link)


async def _relay(port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(_copy(reader, to_server), _copy(from_server, writer))
    writer.close()


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()
    writer.close()
