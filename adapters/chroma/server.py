"""Calls to a Chroma server's HTTP API.

Chroma's own client is not used: its calls have no time limit, it reads a `.env` file wherever it runs, and its
asynchronous form does not check certificates by default.
"""

from typing import Any
from urllib.parse import urlsplit

import httpx
import msgspec

from adapters.loopback import is_loopback
from memory.errors import SetupError, StorageFullError, UnavailableError

_TIMEOUT_SECONDS = 10
_COLLECTIONS = "/api/v2/tenants/default_tenant/databases/default_database/collections"


class NoCollectionError(UnavailableError):
    """It is not made yet, or another process is making it anew."""


class Server:
    def __init__(self, uri: str, api_key: str | None) -> None:
        self._uri = uri.rstrip("/")
        self._headers = {"content-type": "application/json"}
        if api_key is not None:
            self._headers["authorization"] = f"Bearer {api_key}"
        self._http: httpx.AsyncClient | None = None

    def __str__(self) -> str:
        return f"Chroma at {urlsplit(self._uri).netloc.rpartition('@')[2]}"

    def connect(self) -> None:
        self._http = self._http or httpx.AsyncClient(
            headers=self._headers, timeout=_TIMEOUT_SECONDS, trust_env=not is_loopback(self._uri)
        )

    async def close(self) -> None:
        http, self._http = self._http, None
        if http is not None:
            await http.aclose()

    async def call(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        """`path` follows that of the collections."""
        if self._http is None:
            raise UnavailableError(f"{self} is not open")
        content = None if body is None else msgspec.json.encode(body)
        try:
            response = await self._http.request(method, self._uri + _COLLECTIONS + path, content=content)
            if response.is_success:
                return msgspec.json.decode(response.content)
        except (httpx.HTTPError, msgspec.DecodeError) as error:
            raise UnavailableError(f"{self} cannot be used ({type(error).__name__})") from None
        # The server's own message can quote an entry, so it must not reach a log.
        if response.status_code == 404 and "NotFoundError" in response.text:
            raise NoCollectionError(f"{self} has no such collection")
        if response.status_code in (401, 403):
            raise SetupError(f"{self} refused the key; check storage.vector_store.api_key_env")
        if any(sign in response.text for sign in ("No space left on device", "disk is full")):
            raise StorageFullError(f"{self} has no space left")
        raise UnavailableError(f"{self} cannot be used ({response.status_code})")
