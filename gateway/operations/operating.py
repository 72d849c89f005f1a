"""Running the service: status, keys, tenants and dead letters."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from functools import partial
from importlib.metadata import version

from actors.roles import addresses
from adapters.llm.choice import leaves_machine
from adapters.loopback import is_loopback
from adapters.stores import store_names
from config.rules import warnings_about
from config.schema import Settings
from experience_memory.wire import service as wire
from experience_memory.wire.forgetting import Preview
from experience_memory.wire.graph import ById
from gateway.calls import Call, Nothing, Operation, repeatable
from memory.errors import NotFoundError, UnavailableError
from memory.forgetting.views import together
from memory.ports.graph import NO_LIMIT
from memory.values import UserKey
from supervisors.fallbacks import in_force

_STATUS_SECONDS = 2


def configured_extractor(settings: Settings) -> wire.ExtractorStatus:
    model, vectors = settings.llm.small, settings.storage.vector_store
    name = "local" if model.provider == "none" else f"{model.provider}:{model.model}"
    embeds_elsewhere = vectors.embedding_base_url is not None and not is_loopback(vectors.embedding_base_url)
    leaves = leaves_machine(model) or leaves_machine(settings.llm.large) or embeds_elsewhere
    return wire.ExtractorStatus(name=name, configured=name, text_leaves_machine=leaves)


async def status(call: Call, _: Nothing) -> wire.Status:
    """The actors, queues, stores and extractor. It answers whatever is down."""
    service = call.service
    extractor, letters = configured_extractor(service.settings), 0
    down = await service.checks.check() if service.has_served else set()
    with suppress(UnavailableError, TimeoutError):
        async with asyncio.timeout(_STATUS_SECONDS):
            await service.backlog.recount()
            failed = await service.graph.waiting("failed")
            letters = sum(live + imported for _, live, imported in failed) + len(await service.queue.dead_letters())
            if extractor.configured != "local" and "writer" not in service.membership.away():
                for state in [await writer.reading_state() for writer in service.peers.writers()]:
                    extractor.fallback_reason = extractor.fallback_reason or state.fallback_reason
                    extractor.waiting_reason = extractor.waiting_reason or state.waiting_reason
                    extractor.tokens_today = state.tokens_today
    if extractor.fallback_reason:
        extractor.name = "local"
    return wire.Status(
        version=version("experience-memory"),
        pid=service.launch.pid,
        actors=[*service.membership.gateways(), *service.membership.children()],
        supervisor=service.membership.supervision.holder,
        queues=wire.Queues(
            inbound=service.backlog.inbound.total(), extraction=service.backlog.unread.total(), dead_letters=letters
        ),
        stores={
            name: wire.StoreStatus(provider=provider, state="down" if name in down else "up")
            for name, provider in store_names(service.settings.storage).items()
        },
        extractor=extractor,
        embedder=service.settings.storage.vector_store.embedding_model,
        fallbacks=in_force(service.away() | ({"small model"} if extractor.waiting_reason else set())),
        warnings=warnings_about(service.settings),
    )


async def progress(call: Call, _: Nothing) -> wire.Progress:
    """Whether every report is learned and all scheduled work that is due is done."""
    service = call.service
    # Writers first, since what they commit gives the others work; and twice, since the others write through them.
    ordered = sorted(addresses(service.settings), key=lambda address: address.role != "writer")
    for address in [address for address in ordered if address.role not in ("session", "extractor", "vectors")] * 2:
        if not await service.peers.at(address).caught_up():
            return wire.Progress(caught_up=False)
    return wire.Progress(caught_up=True)


async def create_key(call: Call, request: wire.KeyRequest) -> wire.NewKey:
    """Make a key for a tenant, one of its users, or that user's agent. It is valid at once."""
    return await call.service.keyring.create(request, call.service.clock.now())


async def list_keys(call: Call, request: wire.KeysRequest) -> wire.Keys:
    """The keys, without their secrets."""
    return wire.Keys(keys=await call.service.keyring.keys(request.tenant))


async def revoke_key(call: Call, request: ById) -> None:
    """Make a key invalid at once."""
    await call.service.keyring.revoke(request.id)


async def erase_tenant(call: Call, request: wire.TenantRequest) -> Preview | None:
    """Revoke a tenant's keys and erase all its users."""
    if request.dry_run:
        previews = []
        for user in await call.service.graph.users(request.tenant):
            with suppress(NotFoundError):
                previews.append(await repeatable(partial(call.service.peers.writer(user).preview_erasure, user)))
        return together(previews)
    keyring = call.service.keyring
    await keyring.revoke(*(key.id for key in await keyring.keys(request.tenant)))
    for writer in call.service.peers.writers():
        await repeatable(partial(writer.erase_tenant, request.tenant))
    return None


async def list_users(call: Call, request: wire.UsersRequest) -> wire.Users:
    """The tenant's users that have a memory."""
    known = await call.service.graph.users(call.user.tenant)
    later = sorted(user for _, user in known if user > (request.cursor or ""))
    page = later[: request.limit]
    return wire.Users(users=page, next_cursor=page[-1] if len(later) > len(page) else None)


async def dead_letters(call: Call, _: Nothing) -> wire.DeadLetters:
    """The interactions that could not be stored or read: a tenant's own, or for the operator everyone's."""
    graph = call.service.graph

    def reaches(user: UserKey) -> bool:
        return call.principal.holder == "operator" or user.tenant == call.user.tenant

    found = [(letter.user, letter.episode.id, letter.reason) for letter in await call.service.queue.dead_letters()]
    for user in [waiting.user for waiting in await graph.waiting("failed") if reaches(waiting.user)]:
        for imported in (False, True):
            failed = await graph.episodes_in_state(user, "failed", imported=imported, limit=NO_LIMIT)
            found += [(user, episode.id, episode.error or "") for episode in failed]
    return wire.DeadLetters(
        dead_letters=[
            wire.DeadLetter(id=key, tenant=user.tenant, user=user.user, reason=reason)
            for user, key, reason in found
            if reaches(user)
        ]
    )


async def replay(call: Call, request: wire.ReplayRequest) -> wire.Replayed:
    """Try dead letters again."""
    by_user = defaultdict(list)
    for letter in (await dead_letters(call, Nothing())).dead_letters:
        if request.ids is None or letter.id in request.ids:
            by_user[UserKey(letter.tenant, letter.user)].append(letter.id)
    counts = [await call.service.peers.writer(user).replay(user, ids) for user, ids in by_user.items()]
    return wire.Replayed(replayed=sum(counts))


OPERATIONS = (
    Operation("GET", "/v1/status", status, reply=wire.Status, scope="operator"),
    Operation("GET", "/v1/progress", progress, reply=wire.Progress, scope="operator"),
    Operation("POST", "/v1/keys", create_key, wire.KeyRequest, wire.NewKey, 201, scope="operator", effect="adds"),
    Operation("GET", "/v1/keys", list_keys, wire.KeysRequest, wire.Keys, scope="operator"),
    Operation("DELETE", "/v1/keys/{id}", revoke_key, ById, scope="operator", effect="destroys"),
    Operation(
        "DELETE",
        "/v1/tenants/{tenant}",
        erase_tenant,
        wire.TenantRequest,
        scope="operator",
        effect="destroys",
        preview=Preview,
    ),
    Operation("GET", "/v1/users", list_users, wire.UsersRequest, wire.Users, scope="tenant"),
    Operation("GET", "/v1/dead-letters", dead_letters, reply=wire.DeadLetters, scope="tenant"),
    Operation(
        "POST", "/v1/dead-letters/replay", replay, wire.ReplayRequest, wire.Replayed, scope="tenant", effect="adds"
    ),
)
