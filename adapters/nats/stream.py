"""One JetStream stream as a place to keep messages, each found by its subject. Subjects here leave out its prefix."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import msgspec
from nats import errors
from nats.aio.client import Client
from nats.js.errors import APIError, NotFoundError

from memory.errors import ServiceError, SetupError, StorageFullError, UnavailableError

TIMEOUT_SECONDS = 5

_NO_MESSAGE, _NO_STREAM = 10037, 10059
_ALREADY_DELETED = (10043, 10057)
_FULL = ("insufficient", "resource limits exceeded", "maximum bytes", "maximum messages", "no space left")


class Message(NamedTuple):
    seq: int
    body: bytes


def token(text: str) -> str:
    """Any text as one part of a subject; `unquote` gives it back."""
    return quote(text, safe=":").replace(".", "%2E")


class Stream:
    def __init__(self, uri: str, name: str, description: str) -> None:
        self.server = f"NATS at {urlsplit(uri).netloc.rpartition('@')[2]}"
        self.name = token(name)
        self._uri = uri
        self._description = description
        self._client = Client()
        self._connecting = asyncio.Lock()

    async def close(self) -> None:
        if self._client.is_connected:
            with suppress(OSError):
                await self._client.close()

    async def ping(self) -> None:
        await self._request("$JS.API.INFO")

    async def max_payload(self) -> int:
        async with self._connection() as client:
            return client.max_payload

    async def release(self) -> tuple[int, int]:
        async with self._connection() as client:
            return client.connected_server_version.major, client.connected_server_version.minor

    async def settings(self) -> dict[str, Any]:
        config: dict[str, Any] = (await self._call("INFO", {}))["config"]
        return config

    async def mark(self) -> None:
        """Gives a stream that exists the description that a new one would have."""
        await self._call("UPDATE", await self.settings() | {"description": self._description})

    async def subjects(self, pattern: str) -> list[str]:
        """Those that have a message, in no order."""
        found: list[str] = []
        while True:
            page = await self._call("INFO", {"subjects_filter": f"{self.name}.{pattern}", "offset": len(found)})
            found += (subjects := page["state"].get("subjects", ()))
            if not subjects or len(found) >= page["total"]:
                return [subject.partition(".")[2] for subject in found]

    async def publish(self, subject: str, body: bytes) -> int:
        """Returns the message's number, once the server has stored it."""
        seq: int = (await self._request(f"{self.name}.{subject}", body, making=True))["seq"]
        return seq

    async def last(self, pattern: str) -> Message | None:
        return await self._get({"last_by_subj": f"{self.name}.{pattern}"})

    async def erase_before(self, pattern: str, seq: int) -> None:
        """Oldest first, so that an interruption never makes an earlier message the last."""
        while (first := await self._get({"next_by_subj": f"{self.name}.{pattern}"})) and first.seq < seq:
            await self.erase(first.seq)

    async def erase(self, seq: int) -> None:
        """Unlike a purge or a consumer's acknowledgement, this has the server overwrite the message in its file."""
        await self._call("MSG.DELETE", {"seq": seq, "no_erase": False})

    async def _get(self, which: dict[str, Any]) -> Message | None:
        found = (await self._call("MSG.GET", which)).get("message")
        return Message(found["seq"], b64decode(found["data"])) if found else None

    async def _call(self, verb: str, request: dict[str, Any]) -> dict[str, Any]:
        return await self._request(f"$JS.API.STREAM.{verb}.{self.name}", msgspec.json.encode(request), making=True)

    async def _request(self, subject: str, body: bytes = b"", *, making: bool = False) -> dict[str, Any]:
        """With `making`, the stream is made if it is missing: at first, or after the server has lost its data."""
        async with self._connection() as client:
            try:
                return await _answer(client, subject, body)
            except (errors.NoRespondersError, NotFoundError):
                if not making:
                    raise
            config = {"name": self.name, "description": self._description, "subjects": [f"{self.name}.>"]}
            config |= {"storage": "file", "discard": "new"}
            await _answer(client, f"$JS.API.STREAM.CREATE.{self.name}", msgspec.json.encode(config))
            return await _answer(client, subject, body)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Client]:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), self._connecting:
                if not self._client.is_connected:
                    self._client = await _connect(self._uri)
            yield self._client
        except (errors.Error, OSError) as error:
            raise self._explain(error) from None

    def _explain(self, error: Exception) -> ServiceError:
        cause = (error.description if isinstance(error, APIError) else str(error)) or "it did not answer"
        if "authorization violation" in cause.lower():
            return SetupError(f"{self.server} refused us; check the account in storage.queue.uri")
        if any(sign in cause.lower() for sign in _FULL):
            return StorageFullError(f"{self.server} has no space left: {cause}")
        if isinstance(error, errors.NoRespondersError):
            cause = "JetStream is not running on it"
        return UnavailableError(f"{self.server} cannot be used: {cause}")


async def _connect(uri: str) -> Client:
    async def ignore(_: Exception) -> None:
        """Whoever made the call hears of it."""

    # A client that reconnects by itself would send, after an outage, what its caller was told had failed.
    client = Client()
    try:
        await client.connect(
            uri,
            name="experience-memory",
            error_cb=ignore,
            allow_reconnect=False,
            max_reconnect_attempts=1,
            reconnect_time_wait=0,
            connect_timeout=TIMEOUT_SECONDS,
            ping_interval=TIMEOUT_SECONDS,
        )
    except BaseException:
        await client.close()
        raise
    return client


async def _answer(client: Client, subject: str, body: bytes) -> dict[str, Any]:
    """A message that is not there is no error."""
    answer: dict[str, Any] = msgspec.json.decode((await client.request(subject, body, TIMEOUT_SECONDS)).data)
    error = answer.get("error")
    if error is None or error.get("err_code") == _NO_MESSAGE:
        return answer
    if error.get("err_code") in _ALREADY_DELETED and "found" in error["description"]:
        return answer
    if error.get("err_code") == _NO_STREAM:
        raise NotFoundError(**error)
    raise APIError(**error)
