"""What the queue asks of the NATS server itself: that it keeps what it has acknowledged."""

import logging
from typing import Any

import httpx

from adapters.loopback import is_loopback
from adapters.nats.stream import TIMEOUT_SECONDS, Stream
from memory.errors import SetupError

logger = logging.getLogger(__name__)

_FIRST_TO_SYNC = (2, 10)
_AMPLE_PAYLOAD = 8 * 2**20
_KEEPING = {"storage": "file", "retention": "limits", "discard": "new", "max_age": 0, "deny_delete": False}
"""With any other value, the stream drops reports by itself, or does not let the service erase them."""


async def check_safety(stream: Stream, settings: dict[str, Any], monitoring_uri: str | None) -> None:
    for name, wanted in _KEEPING.items():
        if settings.get(name, wanted) != wanted:
            raise SetupError(f"the stream {stream.name} of {stream.server} has {name} {settings[name]}; use {wanted}")
    if weakness := await _weak_sync(stream, monitoring_uri):
        logger.warning(
            "%s %s, so a power cut may lose acknowledged reports. Run 2.10 or later with sync_interval: always, and"
            " set storage.queue.monitoring_uri",
            stream.server,
            weakness,
        )
    if await stream.max_payload() < _AMPLE_PAYLOAD:
        logger.warning(
            "%s has a max_payload under 8MB, so a large batch is stored in parts and a large report may be refused",
            stream.server,
        )


async def _weak_sync(stream: Stream, monitoring_uri: str | None) -> str | None:
    if await stream.release() < _FIRST_TO_SYNC:
        return "is of a release that cannot sync each write"
    if monitoring_uri is None:
        return "does not show its sync_interval to clients"
    try:
        async with httpx.AsyncClient(timeout=TIMEOUT_SECONDS, trust_env=not is_loopback(monitoring_uri)) as http:
            config = (await http.get(f"{monitoring_uri.rstrip('/')}/jsz")).raise_for_status().json()["config"]
    except (httpx.HTTPError, ValueError, KeyError):
        return "does not show its sync_interval at storage.queue.monitoring_uri"
    return None if config.get("sync_always") else f"syncs every {config['sync_interval'] / 1e9:g} s"
