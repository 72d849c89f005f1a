"""Chooses the turns that a job reads, and gives each the context that it had when it was said."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from actors.writer.committer import Committer
from actors.writer.schedule import Lane
from experience_memory.wire.documents import Vocabulary
from memory.episodes import Episode, State
from memory.extraction.vocabulary import PLACE
from memory.facts.graph import Position
from memory.facts.rereading import can_be_read_again, evidence_ids, was_read_by_model
from memory.facts.weighing import worth_reading
from memory.ports.extractor import Turn
from memory.ports.graph import ALL_TIME, GraphStore, Stretch
from memory.values import UserKey

_CHARACTERS = 10_000
_EARLIER_TURNS = 6


class Batch(NamedTuple):
    episodes: list[Episode]
    turns: list[Turn]
    """Those of the episodes that can teach something."""
    later: dict[str, list[Episode]]
    """By episode, the turns that follow it in its session."""


def position_of(episode: Episode) -> Position:
    """Just before its evidence."""
    return episode.timestamp, (episode.turn_number or 0, episode.seq, -1), ""


async def in_time_order(
    graph: GraphStore, user: UserKey, state: State, limit: int, between: Stretch = ALL_TIME
) -> list[Episode]:
    """Live and imported ones together."""
    both = [
        episode
        for imported in (False, True)
        for episode in await graph.episodes_in_time(user, state, imported=imported, limit=limit, between=between)
    ]
    return sorted(both, key=attrgetter("place"))[:limit]


async def next_batch(committer: Committer, user: UserKey, lane: Lane, limit: int, *, has_leaning: bool) -> Batch:
    """Call it holding the user. Turns are read as they were said, so a file that runs backwards is read once."""
    graph = committer.graph
    waiting = await in_time_order(graph, user, "leaning", limit) if has_leaning else []
    if not waiting and lane == "again":
        waiting = await in_time_order(graph, user, "stale", limit)
    elif not waiting:
        waiting = await graph.episodes_in_time(user, "queued", imported=lane == "imported", limit=limit)
    episodes = _within_size(waiting)
    if not episodes:
        return Batch([], [], {})
    neighbours = await graph.neighbours(user, episodes, _EARLIER_TURNS)
    later = {episode.id: each.after for episode, each in zip(episodes, neighbours, strict=True)}
    settings = await committer.settings(user)
    if not any(worth_reading(episode, settings) for episode in episodes):
        return Batch(episodes, [], later)
    ledger, given = await committer.ledger(user), [key for episode in episodes for key in evidence_ids(episode)]
    tombstones = await graph.tombstones(user, given) if given else set()
    is_labelled = settings.llm.small.provider != "none" or any(episode.facts for episode in episodes)
    declared = await graph.record(UserKey(user.tenant, ""), *PLACE) if is_labelled else None
    vocabulary = Vocabulary.model_validate_json(declared.body) if declared else None
    turns: list[Turn] = []
    context: dict[str, Episode] = {}
    for episode, (before, _) in zip(episodes, neighbours, strict=True):
        if not (worth_reading(episode, settings) and can_be_read_again(episode, len(before), tombstones)):
            continue
        by_model = was_read_by_model(episode, ledger)
        if episode.state != "queued" and not episode.model_asked:
            if by_model and episode.state == "stale":
                continue
            episode = replace(episode, local_only=episode.local_only or not by_model)
        # What the turns have in common is one object, and so crosses to the extractor once.
        known = ledger.known_people(position_of(episode))
        known = turns[-1].known if turns and turns[-1].known == known else known
        earlier = tuple(context.setdefault(each.id, replace(each, facts=(), metadata={})) for each in before)
        turns.append(Turn(episode=episode, earlier=earlier, known=known, vocabulary=vocabulary))
    return Batch(episodes, turns, later)


def _within_size(episodes: Sequence[Episode]) -> list[Episode]:
    batch, characters = [], 0
    for episode in episodes:
        batch.append(episode)
        characters += len(episode.text)
        if characters > _CHARACTERS:
            break
    return batch
