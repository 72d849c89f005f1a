"""Asking the person over HTTP, for hosts that speak a version of MCP with a handshake.

Those versions need a session for it, which the SDK keeps in memory and a restart would end. Here the session's id
itself says that the host can ask, so nothing is kept but the questions that are open at the moment. An answer that
comes to another gateway than the one that asked is passed on.
"""

import asyncio
import json
import secrets
from contextlib import suppress
from typing import Any

import mcp_types as types
from aiohttp import web
from pydantic import BaseModel, ValidationError

from gateway.keys import Principal
from gateway.operations import TOOLS
from gateway.roster import Roster
from gateway.tools import Attempt, called, shows_forms

SESSION_HEADER = "Mcp-Session-Id"

_ASKS = "asks-"


def session_for(message: dict[str, Any]) -> str | None:
    """The id to give, if this is the handshake of a host that can ask."""
    with suppress(ValidationError):
        if message.get("method") == "initialize":
            capabilities = types.InitializeRequestParams.model_validate(message.get("params")).capabilities
            return _ASKS + secrets.token_urlsafe(18) if shows_forms(capabilities) else None
    return None


def can_ask(request: web.Request) -> bool:
    return request.headers.get(SESSION_HEADER, "").startswith(_ASKS)


class Questions:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        roster.listeners["answer"] = self._answer
        self._open: dict[tuple[Principal, str], asyncio.Future[object]] = {}

    async def serve(
        self, request: web.Request, message: dict[str, Any], principal: Principal, attempt: Attempt
    ) -> web.StreamResponse | None:
        """Takes the host's answers, and the calls that may need one. Anything else is the SDK's."""
        if "method" not in message and "id" in message:
            key = principal, str(message["id"])
            if key in self._open:
                self._answer(key, message.get("result"))
            else:
                await self._roster.tell("answer", key, message.get("result"))
            return web.Response(status=202)
        if message.get("method") != "tools/call" or "id" not in message:
            return None
        try:
            call = types.CallToolRequestParams.model_validate(message.get("params"))
        except ValidationError:
            return None
        if call.name not in TOOLS or not TOOLS[call.name].asks:
            return None
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream", "Cache-Control": "no-cache"})
        await stream.prepare(request)

        async def elicit(form: types.ElicitRequestFormParams) -> types.ElicitResult:
            key = principal, secrets.token_urlsafe(18)
            self._open[key] = asyncio.get_running_loop().create_future()
            try:
                await _send(stream, {"id": key[1], "method": "elicitation/create", "params": _json(form)})
                return types.ElicitResult.model_validate(await self._open[key])
            finally:
                del self._open[key]

        with suppress(ConnectionError):
            await _send(stream, {"id": message["id"], "result": _json(await called(call, attempt, elicit))})
            await stream.write_eof()
        return stream

    def _answer(self, key: tuple[Principal, str], result: object) -> None:
        if (answer := self._open.get(key)) and not answer.done():
            answer.set_result(result)


def _json(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"result_type"})


async def _send(stream: web.StreamResponse, message: dict[str, Any]) -> None:
    await stream.write(f"event: message\ndata: {json.dumps({'jsonrpc': '2.0'} | message)}\n\n".encode())
