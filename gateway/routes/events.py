"""A user's events over a WebSocket. They are read from the store, so a client resumes after the last that it saw."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, cast

from aiohttp import WSCloseCode, web
from pydantic import ValidationError

from actors.roles import Address
from experience_memory.wire.faults import faults_in
from experience_memory.wire.proactive import StartersRequest
from experience_memory.wire.triggers import StreamEvent, StreamRequest
from gateway.calls import user_for
from gateway.service import Service
from memory.errors import BusyError, InvalidError, ServiceError, UnauthorizedError, UnavailableError
from memory.values import UserKey

if TYPE_CHECKING:
    from actors.messages.proactive import EngineMessages

_BEARER = "bearer"
"""A browser cannot set a header, so it offers the subprotocols `bearer` and its key."""
_PAGE = 500
_LOOK_SECONDS = 5
"""Commits and the engine wake a stream at once. This covers other actors' events, quiet hours and revoked keys."""
_RETRY_SECONDS = 0.5
_HEARTBEAT_SECONDS = 30
_STREAMS_PER_USER = 20


def mount(app: web.Application, service: Service) -> None:
    streams = _Streams(service)
    app.router.add_get("/v1/users/{user:[^/]+}/events", streams.serve)
    app.on_shutdown.append(streams.close)


class _Streams:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._open: defaultdict[UserKey, dict[web.WebSocketResponse, asyncio.Event]] = defaultdict(dict)
        self._watches: dict[Address, asyncio.Task[None]] = {}

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        service = self._service
        scheme, _, key = request.headers.get("Sec-WebSocket-Protocol", "").partition(",")
        authorization = request.headers.get("Authorization") or (f"Bearer {key.strip()}" if scheme == _BEARER else None)
        principal = await service.keyring.principal(authorization)
        user = user_for(principal, "user", request.match_info["user"], by_model=False)
        service.rates.admit(principal.tenant, service.settings)
        try:
            wanted = StreamRequest.model_validate(dict(request.query))
        except ValidationError as error:
            raise InvalidError(faults_in(error)) from None
        socket = web.WebSocketResponse(protocols=[_BEARER], heartbeat=_HEARTBEAT_SECONDS, max_msg_size=1024)
        if not socket.can_prepare(request):
            raise InvalidError("this is a WebSocket; the same events are listed at the user's /audit")
        if not service.is_open:
            raise UnavailableError("the service is starting")
        with self._following(user, socket) as woken:
            await socket.prepare(request)
            sending = asyncio.create_task(self._send(socket, user, wanted, authorization, woken))
            try:
                async for _ in socket:
                    pass
            finally:
                sending.cancel()
        return socket

    async def close(self, _: web.Application) -> None:
        sockets = [socket for theirs in self._open.values() for socket in theirs if socket.prepared]
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in sockets))

    @contextmanager
    def _following(self, user: UserKey, socket: web.WebSocketResponse) -> Iterator[asyncio.Event]:
        if len(self._open[user]) >= _STREAMS_PER_USER:
            raise BusyError(f"a user may have at most {_STREAMS_PER_USER} streams open")
        woken = self._open[user][socket] = asyncio.Event()
        address = self._service.peers.address_for("proactive", user)
        if address not in self._watches:
            self._watches[address] = asyncio.create_task(self._watch(address))
        try:
            yield woken
        finally:
            del self._open[user][socket]
            if not self._open[user]:
                del self._open[user]

    async def _watch(self, address: Address) -> None:
        """One pending call to each engine wakes all of its users' streams."""
        seen = -1
        while self._open:
            try:
                seen, users = await cast("EngineMessages", self._service.peers.at(address)).stirred(seen, _LOOK_SECONDS)
            except ServiceError:
                seen, users = -1, set()
                await asyncio.sleep(_RETRY_SECONDS)
            for user in self._open.keys() if users is None else users & self._open.keys():
                for woken in self._open[user].values():
                    woken.set()
        del self._watches[address]

    async def _send(
        self,
        socket: web.WebSocketResponse,
        user: UserKey,
        wanted: StreamRequest,
        authorization: str | None,
        woken: asyncio.Event,
    ) -> None:
        code = WSCloseCode.INTERNAL_ERROR
        try:
            while True:
                woken.clear()
                await self._service.keyring.principal(authorization)
                with suppress(UnavailableError):
                    await self._send_news(socket, user, wanted)
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), _LOOK_SECONDS)
        except UnauthorizedError:
            code = WSCloseCode.POLICY_VIOLATION
        except (ServiceError, ConnectionError):
            pass
        await socket.close(code=code)

    async def _send_news(self, socket: web.WebSocketResponse, user: UserKey, wanted: StreamRequest) -> None:
        engine = self._service.peers.proactive(user)
        if wanted.starters and "proactive" not in self._service.away():
            with suppress(UnavailableError):
                await engine.starters(user, StartersRequest(channel=wanted.channel), math.inf, "stream")
        while events := await self._service.graph.events(user, wanted.after, _PAGE):
            if any(event.type == "trigger.fired" or event.detail.get("via") == "stream" for event in events):
                frames = await engine.with_words(user, events)
            else:
                frames = [StreamEvent.model_validate(event, from_attributes=True) for event in events]
            for frame in frames:
                await socket.send_str(frame.model_dump_json(exclude_none=True))
                wanted.after = frame.seq
