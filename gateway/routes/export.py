"""`GET U/export?format=`: everything about a user, as a file."""

import asyncio

from aiohttp import web
from pydantic import ValidationError

from experience_memory.wire.faults import faults_in
from experience_memory.wire.portability import ExportRequest
from gateway.calls import repeatable, user_for
from gateway.service import Service
from memory.errors import InvalidError
from memory.exporting import WRITERS, Everything
from memory.forgetting.holding import HELD
from memory.ports.graph import NO_LIMIT
from memory.restoring import CREDENTIAL_KINDS


def mount(app: web.Application, service: Service) -> None:
    async def export(request: web.Request) -> web.Response:
        principal = await service.keyring.principal(request.headers.get("Authorization"))
        user = user_for(principal, "user", request.match_info["user"], by_model=False)
        service.rates.admit(principal.tenant, service.settings)
        try:
            wanted = ExportRequest.model_validate(dict(request.query))
        except ValidationError as error:
            raise InvalidError(faults_in(error)) from None
        await repeatable(lambda: service.peers.writer(user).finish_forgetting(user))
        graph = service.graph
        # An export holds everything.
        contents = await graph.load(user, evidence=True, episodes=True)
        everything = Everything(
            user.user,
            service.clock.now(),
            service.deployment.settings_of(contents.head),
            contents,
            sorted(await graph.tombstones(user)),
            [record for record in await graph.records(user) if record.kind not in (*CREDENTIAL_KINDS, HELD)],
            await graph.events(user, limit=NO_LIMIT),
        )
        writer, everything = WRITERS[wanted.format], everything.of_scope(wanted.scope) if wanted.scope else everything
        headers = {"Content-Disposition": f'attachment; filename="memory.{writer.suffix}"', "Cache-Control": "no-store"}
        body = await asyncio.to_thread(writer.write, everything)
        return web.Response(body=body, content_type=writer.media_type, charset="utf-8", headers=headers)

    app.router.add_get("/v1/users/{user:[^/]+}/export", export)
