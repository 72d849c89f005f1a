"""Adds a document's passages in place of those of its last edition, which go only once all the new ones are stored."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from actors.writer.committer import Committer
from actors.writer.erasing import Eraser
from actors.writer.indexing import Indexer
from actors.writer.slices import slices_of
from experience_memory.wire.documents import DocumentRequest
from memory.changes import Event
from memory.documents import id_of, passages_of, session_of
from memory.episodes import Episode
from memory.errors import ConflictError
from memory.ports.graph import NO_LIMIT
from memory.values import UserKey


async def add_document(
    committer: Committer, eraser: Eraser, indexer: Indexer, user: UserKey, request: DocumentRequest
) -> str:
    document_id, now = id_of(user, request.name, request.scope), committer.clock.now()
    passages = await asyncio.to_thread(
        passages_of, request, document_id, (await committer.graph.head(user)).version, now
    )
    async with committer.holding(user):
        if not await committer.graph.turns_before(user, session_of(document_id), NO_LIMIT, 1):
            await _store(committer, indexer, user, document_id, passages)
            return document_id
    async with eraser.forgetting(user):
        await _store(committer, indexer, user, document_id, passages)
    return document_id


async def _store(
    committer: Committer, indexer: Indexer, user: UserKey, document_id: str, passages: Sequence[Episode]
) -> None:
    """A long one takes several commits, so that other users' come in between."""
    if (await committer.settings(user)).extraction.paused:
        raise ConflictError("learning is paused for this user, so the document was not kept")
    before = await committer.graph.turns_before(user, session_of(document_id), NO_LIMIT, NO_LIMIT)
    new = {passage.id for passage in passages}
    old = [passage for passage in before if passage.id not in new]
    steps = list[tuple[Sequence[Episode], Sequence[Episode]]]((passages[part], ()) for part in slices_of(passages))
    removals = [old[part] for part in slices_of(old)] or [[]]
    steps[-1:] = [(steps[-1][0], removals[0]), *(((), some) for some in removals[1:])]
    event = Event(type="document.added", at=committer.clock.now(), ref=document_id, detail={"count": len(passages)})
    for number, (added, removed) in enumerate(steps, 1):
        gone, events = tuple(passage.id for passage in removed), (event,) if number == len(steps) else ()
        draft = await committer.draft(user, removed_episodes=gone, tombstones=gone, forgotten=gone, events=events)
        last = draft.head.last_seq
        episodes = tuple(replace(passage, seq=seq) for seq, passage in enumerate(added, last + 1))
        await indexer.drop(user, gone)
        await committer.commit(
            replace(draft, head=replace(draft.head, last_seq=last + len(episodes)), episodes=episodes)
        )
