"""Finds the turns that were read without one that has arrived late, and may mean something else with it."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from operator import attrgetter

from actors.writer.batches import Batch, in_time_order, position_of
from memory.episodes import Episode, place_after
from memory.facts.corrections import SIDES
from memory.facts.ledger import Ledger
from memory.facts.names import name_key
from memory.facts.people import mention_key
from memory.ports.graph import ALL_TIME, NO_LIMIT, GraphStore
from memory.values import UserKey

_WORTH_A_MODEL = timedelta(days=1)
"""A model is paid to read a turn again only for one that was said this shortly before it."""


async def leaning_on(
    graph: GraphStore, user: UserKey, read: Sequence[Episode], batch: Batch, ledger: Ledger | None
) -> list[Episode]:
    """Call it once the ledger holds what `read` taught; without a ledger, they taught nothing."""
    pairs = [
        (episode, later)
        for episode in read
        if episode.state == "queued"
        for later in batch.later[episode.id]
        if later.seq < episode.seq
    ]
    for episode, name, until in _introductions(read, ledger) if ledger else ():
        between = await in_time_order(graph, user, "done", NO_LIMIT, (episode.place, until))
        pairs += [(episode, later) for later in between if name in name_key(later.text)]
    leaning = (
        later
        for episode, later in pairs
        if later.state == "done" and later.read_by
        if later.read_by.startswith("local/") or later.timestamp - episode.timestamp <= _WORTH_A_MODEL
    )
    return list({later.id: later for later in leaning}.values())


def _introductions(read: Sequence[Episode], ledger: Ledger) -> Iterator[tuple[Episode, str, str]]:
    """Who is first named in these turns, and up to which place the turns after were read without knowing them."""
    by_id = {episode.id: episode for episode in read}
    mentions = (mention_key(key, side) for each in by_id for key in ledger.by_occasion.get(each, ()) for side in SIDES)
    for person in {ledger.cast.of[key] for key in mentions if key in ledger.cast.of} - {ledger.cast.user}:
        first = ledger.evidence[person.mentions[0].partition(":")[0]]
        if first.episode_id not in by_id and first.position < min(map(position_of, read)):
            continue
        told = sorted((ledger.evidence[key.partition(":")[0]] for key in person.mentions), key=attrgetter("position"))
        if person.name and (episode := by_id.get(told[0].episode_id or "")):
            known_from = next((item.said_at for item in told if item.episode_id not in by_id), None)
            until = place_after(known_from) if known_from else ALL_TIME[1]
            yield episode, name_key(person.name).partition(" ")[0], until
