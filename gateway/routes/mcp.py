"""MCP over HTTP at /mcp. It keeps no sessions, so any gateway, restarted or not, is the same server to its clients."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import mcp_types as types
from aiohttp import web
from aiohttp_asgi.resource import ASGIContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic_core import from_json
from starlette.datastructures import Headers
from starlette.types import Message, Receive, Scope, Send

from actors.logs import log
from experience_memory.connection import LOOPBACK_HOSTS
from experience_memory.wire.fields import MAX_REQUEST_BYTES
from experience_memory.wire.steering import MARKER_HEADER
from gateway.calls import Operation, UnansweredError, perform, user_for
from gateway.elicitation import SESSION_HEADER, Questions, can_ask, session_for
from gateway.service import Service
from gateway.tool_list import switched_on
from gateway.tools import Context, mcp_server, tool_result
from memory.errors import ForbiddenError, ServiceError
from memory.habits.consent import Asking

_LISTING_SECONDS = 10


def mount(app: web.Application, service: Service) -> None:
    async def run(
        context: Context, operation: Operation, fields: dict[str, Any], asking: Asking
    ) -> types.CallToolResult:
        return await _attempt(service, context.request.headers if context.request else {}, operation, fields, asking)

    async def available(context: Context) -> set[str]:
        return await _switched_on(service, context.request.headers if context.request else {})

    questions = Questions(service.roster)
    sessions = StreamableHTTPSessionManager(
        mcp_server(run, available), json_response=True, stateless=True, max_request_body_size=MAX_REQUEST_BYTES
    )

    async def serve(request: web.Request) -> web.StreamResponse:
        if not all(map(_is_on_this_machine, request.headers.getall("Origin", ()))):
            raise ForbiddenError("Origin: /mcp answers a web page only if it comes from localhost")
        principal = await service.keyring.principal(request.headers.get("Authorization"))
        body = await request.read()
        message = _message(body) if can_ask(request) or b'"initialize"' in body else {}
        if can_ask(request):
            headers = Headers(raw=[(name.lower(), value) for name, value in request.raw_headers])
            response = await questions.serve(request, message, principal, partial(_attempt, service, headers))
            if response is not None:
                return response
        return await ASGIContext(partial(_handle, sessions, body, session_for(message)), request, "").get_response()

    async def running(_: web.Application) -> AsyncIterator[None]:
        async with sessions.run():
            yield

    app.router.add_route("*", "/mcp", serve)
    app.router.add_route("*", "/mcp/", serve)
    app.cleanup_ctx.append(running)


async def _attempt(
    service: Service, headers: Mapping[str, str], operation: Operation, fields: dict[str, Any], asking: Asking
) -> types.CallToolResult:
    principal = await service.keyring.principal(headers.get("authorization"))
    user, shows_marker = _user_named(headers), headers.get(MARKER_HEADER, "").lower() == "true"
    try:
        return tool_result(
            await perform(
                service, operation, principal, user, fields, by_model=True, asking=asking, shows_marker=shows_marker
            )
        )
    except (ServiceError, UnansweredError):
        raise
    except Exception:
        log.exception("a tool call failed")
        raise ServiceError("the service failed; its log says where") from None


async def _switched_on(service: Service, headers: Mapping[str, str]) -> set[str]:
    """With no user chosen, or a part of the service away, it is the defaults."""
    settings, habits = service.settings, None
    with suppress(ServiceError, TimeoutError):
        async with asyncio.timeout(_LISTING_SECONDS):
            principal = await service.keyring.principal(headers.get("authorization"))
            user = user_for(principal, "user", _user_named(headers), by_model=True)
            settings = service.deployment.settings_of(await service.graph.head(user))
            habits = (await service.peers.habits(user).overview(user)).settings
    return switched_on(settings, habits)


def _is_on_this_machine(origin: str) -> bool:
    """It is not compared with Host: a page whose name was rebound to this address has the same name in both."""
    with suppress(ValueError):
        return urlsplit(origin).hostname in LOOPBACK_HOSTS
    return False


def _user_named(headers: Mapping[str, str]) -> str | None:
    """Starlette reads headers as Latin-1, and a user's id is UTF-8."""
    return headers.get("x-user-id", "").encode("latin-1").decode(errors="surrogateescape") or None


def _message(body: bytes) -> dict[str, Any]:
    """What is malformed is left for the SDK to refuse."""
    with suppress(ValueError):
        if isinstance(message := from_json(body), dict):
            return message
    return {}


async def _handle(
    sessions: StreamableHTTPSessionManager, body: bytes, session: str | None, scope: Scope, receive: Receive, send: Send
) -> None:
    """Hands the SDK a request whose body has been read already, and adds the session's id to its reply."""
    unread = [{"type": "http.request", "body": body, "more_body": False}]

    async def reread() -> Message:
        return unread.pop() if unread else await receive()

    async def identified(message: Message) -> None:
        if session is not None and message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], (SESSION_HEADER.encode(), session.encode())]
        await send(message)

    await sessions.handle_request(scope, reread, identified)
