"""Makes a history several times as long by writing copies of it straight to the stores, in a hundredth of the time.

In each copy other people speak, so facts grow in step with turns. A copied turn keeps its original's vector.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from itertools import islice
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from actors.deployment import Deployment
from adapters.stores import graph_store, vector_store
from memory.changes import Commit, Head
from memory.episodes import Episode
from memory.facts.graph import Evidence
from memory.facts.ledger import Ledger
from memory.ports.graph import Contents
from memory.ports.vectors import IndexRows
from memory.recall.passages import terms_of
from memory.values import UserKey, digest
from sim.bench.speed.workload import made_up_names

T = TypeVar("T")

_PER_COMMIT = 1000
_NO_WRITERS_PARTITION = 1_000_000


async def multiply(deployment: Deployment, source: UserKey, target: UserKey, times: int) -> None:
    """The target must be new. Its facts are left for the service to index."""
    storage = deployment.settings.storage
    graph = graph_store(storage, deployment.data_dir)
    vectors = vector_store(storage, deployment.data_dir, deployment.index_name)
    async with AsyncExitStack() as stack:
        for store in (graph, vectors):
            await store.open()
            stack.push_async_callback(store.close)
        original, rows = await graph.load(source, evidence=True, episodes=True), await vectors.load(source)
        episodes, evidence = _copies(original, times)
        places = {key: place for place, key in enumerate(rows.ids)}
        originals = [places[episode.id] for episode in original.episodes] * times
        for turns, theirs in zip(_parts(episodes), _parts(originals), strict=True):
            await vectors.put(
                target, IndexRows([each.id for each in turns], [*map(terms_of, turns)], rows.vectors[list(theirs)])
            )
        ledger = Ledger(evidence, [], [], deployment.settings)
        fence, head = await graph.fence(_NO_WRITERS_PARTITION), Head(last_seq=episodes[-1].seq)
        parts = {"episodes": episodes, "evidence": evidence}
        for field, values in (
            parts | {"entities": [*ledger.entities.values()], "edges": [*ledger.edges.values()]}
        ).items():
            for part in _parts(values):
                head = replace(head, version=head.version + 1)
                await graph.commit(fence, [replace(Commit(user=target, head=head), **{field: tuple(part)})])


def _copies(original: Contents, times: int) -> tuple[list[Episode], list[Evidence]]:
    stated = [item for item in original.evidence if item.source != "inference"]
    episodes, evidence = [*original.episodes], [*stated]
    speakers = sorted({episode.speaker for episode in episodes if episode.speaker})
    names = (name for name in made_up_names() if name not in speakers)
    written = msgspec.json.encode((episodes, stated)).decode()
    own = re.compile(rf"\b({'|'.join(['[0-9a-f]{24}', *map(re.escape, speakers)])})\b")
    for copy in range(1, times):
        renamed, pieces = dict(zip(speakers, islice(names, len(speakers)), strict=True)), own.split(written)
        pieces[1::2] = [renamed.get(piece) or digest(piece, copy) for piece in pieces[1::2]]
        turns, claims = msgspec.json.decode("".join(pieces), type=tuple[list[Episode], list[Evidence]])
        later = copy * original.head.last_seq
        episodes += [replace(turn, seq=turn.seq + later, session_id=f"{turn.session_id}-{copy}") for turn in turns]
        evidence += claims
    return episodes, evidence


def _parts(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[first : first + _PER_COMMIT] for first in range(0, len(items), _PER_COMMIT))
