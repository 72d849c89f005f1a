"""Signing a console in and out, and keeping its short-lived key from gaining anything that lasts."""

from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from experience_memory.wire.console import ConsoleSession, Ticket, TicketRequest
from experience_memory.wire.faults import faults_in
from gateway.calls import user_for
from gateway.keys import Principal, is_console_key
from gateway.service import Service
from memory.errors import ForbiddenError, InvalidError

_SESSION = "/v1/console/session"
_CONSOLE_REACH = ("/v1/users", "/v1/status", "/v1/dead-letters", _SESSION)


def mount(app: web.Application, service: Service) -> None:
    app.router.add_post("/v1/console/tickets", partial(_ticket, service))
    app.router.add_post(_SESSION, partial(_sign_in, service))
    app.router.add_delete(_SESSION, partial(_sign_out, service))
    app.middlewares.append(_within_reach)


async def _ticket(service: Service, request: web.Request) -> web.Response:
    authorization = request.headers.get("Authorization")
    rights = await service.keyring.principal(authorization)
    service.rates.admit(rights.tenant, service.settings)
    try:
        wanted = TicketRequest.model_validate_json(await request.read() or "{}")
    except ValidationError as error:
        raise InvalidError(faults_in(error)) from None
    if wanted.user is not None or rights.user is not None:
        rights = Principal("user", *user_for(rights, "user", wanted.user, by_model=False))
    secret, ticket = await service.keyring.ticket(authorization, rights)
    return _created(Ticket(ticket=secret, expires_at=ticket.expires_at))


async def _sign_in(service: Service, request: web.Request) -> web.Response:
    secret, console = await service.keyring.open_console(request.headers.get("Authorization"))
    return _created(ConsoleSession(key=secret, expires_at=console.expires_at, **console.rights._asdict()))


async def _sign_out(service: Service, request: web.Request) -> web.Response:
    await service.keyring.close_console(request.headers.get("Authorization"))
    return web.Response(status=204)


def _created(reply: BaseModel) -> web.Response:
    return web.json_response(text=reply.model_dump_json(), status=201, headers={"Cache-Control": "no-store"})


@web.middleware
async def _within_reach(request: web.Request, handler: Handler) -> web.StreamResponse:
    if is_console_key(request.headers.get("Authorization")):
        route = request.match_info.route.resource
        if route is not None and not route.canonical.startswith(_CONSOLE_REACH):
            raise ForbiddenError("a console's key does not reach this; use a lasting key")
    return await handler(request)
