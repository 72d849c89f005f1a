"""Whether an address is on this machine: what goes there stays here, and passes through no proxy."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(address: str | None) -> bool:
    host = urlsplit(address or "").hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
