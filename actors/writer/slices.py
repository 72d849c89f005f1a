"""Cuts many turns into slices, each so small that storing it holds up nobody else."""

from collections.abc import Iterator, Sequence

from memory.episodes import Episode

_SLICE = 40_000
_A_TURN, _A_FACT = 600, 200
"""What each costs, in characters of text."""


def weight_of(episode: Episode) -> int:
    details = sum(len(str(value)) for value in episode.metadata.values())
    return _A_TURN + len(episode.text) + details + _A_FACT * len(episode.facts)


def slices_of(episodes: Sequence[Episode]) -> Iterator[slice]:
    first = weight = 0
    for place, episode in enumerate(episodes):
        weight += (own := weight_of(episode))
        if weight > _SLICE and place > first:
            yield slice(first, place)
            first, weight = place, own
    if episodes:
        yield slice(first, len(episodes))


def is_light(episodes: Sequence[Episode]) -> bool:
    return sum(map(weight_of, episodes)) <= _SLICE // 4
