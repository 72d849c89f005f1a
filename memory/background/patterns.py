"""Groups a user's requests, and turns what they keep doing into observational facts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from config.schema import Settings
from memory.background.choices import OCCASIONS, favourites, rivals
from memory.background.clusters import Request, themes
from memory.background.grounds import is_delicate, may_conclude, settings_about
from memory.episodes import Episode
from memory.extraction.own_words import own_words
from memory.extraction.spans import sentences
from memory.facts.claims import USER, Claim, Mention
from memory.facts.confidence import first_confidence
from memory.facts.graph import USER_ID, Entity, Evidence
from memory.facts.names import thing_key
from memory.facts.relations import relation_named
from memory.facts.weighing import worth_reading
from memory.ports.graph import Contents
from memory.ports.vectors import Vectors
from memory.recall.traits import Trait, traits_of
from memory.values import digest

_WINDOW = timedelta(days=180)
_MOST_TURNS = 2000
_LONGEST_TURN = 4000
_MARK = "observed-"

_ORDER = re.compile(
    r"(?:answer|reply|respond|book|search|look|get|compare|suggest|recommend|use|convert|implement|build|code|parse|sort"
    r"|fix|debug|refactor|rewrite|optimi[sz]e|i need)\b",
    re.I,
)


class Pattern(NamedTuple):
    relation: str
    object: str
    requests: Sequence[Request]
    """One for each occasion, oldest first."""

    @property
    def key(self) -> str:
        return digest("observed", self.relation, thing_key(self.object))


class Observations(NamedTuple):
    evidence: list[Evidence]
    withdrawn: set[str]
    keys: set[str]
    """The patterns that are facts now, or were until the user deleted them."""


def observe(
    contents: Contents, vectors: Mapping[str, Vectors], made_before: Collection[str], now: datetime, settings: Settings
) -> Observations:
    """The contents include evidence and episodes."""
    requests = list(_requests(contents.episodes, now, settings))
    found = [Pattern(relation="prefers", object=name, requests=seen) for name, seen in favourites(requests)]
    found += [
        Pattern(relation="often_asks_about", object=name, requests=seen) for name, seen in themes(requests, vectors)
    ]
    standing: defaultdict[str, list[Evidence]] = defaultdict(list)
    for item in contents.evidence:
        if item.id.startswith(_MARK):
            standing[item.id.split("-")[1]].append(item)
    spoken_of = {
        thing_key(edge.object)
        for edge in contents.edges
        if edge.subject_id == USER_ID and (edge.mechanism == "explicit" or edge.status != "active" or edge.negated)
    }
    taken: set[str] = set()
    evidence: list[Evidence] = []
    for pattern in found:
        topic = thing_key(pattern.object)
        is_wanted = (pattern.key in standing or pattern.key not in made_before) and topic not in spoken_of | taken
        taken.add(topic)
        if is_wanted:
            evidence += _evidence(pattern, now, settings)
    # A pattern that rests is left to fade. One that has lost its turns, or given way to another option, goes.
    chosen = {pattern.object for pattern in found}
    lapsed = {
        key
        for key, items in standing.items()
        if len(items) < OCCASIONS or not chosen.isdisjoint(rivals(items[0].claim.object.name))
    } - {pattern.key for pattern in found}
    known = {item.id for items in standing.values() for item in items}
    return Observations(
        [item for item in evidence if item.id not in known],
        {item.id for key in lapsed for item in standing[key]},
        {*made_before, *standing, *(item.id.split("-")[1] for item in evidence)} - lapsed,
    )


def _requests(episodes: Sequence[Episode], now: datetime, settings: Settings) -> Iterator[Request]:
    own = (e for e in episodes if worth_reading(e, settings) and not e.speaker and now - e.timestamp < _WINDOW)
    for episode in sorted(own, key=lambda episode: episode.timestamp)[-_MOST_TURNS:]:
        text = episode.text[:_LONGEST_TURN]
        if is_delicate(text):
            continue
        words = own_words(text)
        for span in sentences(words):
            sentence = span.of(words)
            asks = traits_of(sentence) & (Trait.REQUEST | Trait.ASKS) or _ORDER.match(sentence)
            if asks and sentence in text:
                yield Request(episode, sentence)


def _evidence(pattern: Pattern, now: datetime, settings: Settings) -> Iterator[Evidence]:
    settings = settings_about([Entity(id="", name=pattern.object, type="thing")], settings)
    for episode, sentence in pattern.requests[-OCCASIONS:]:
        claim = Claim(
            subject=USER,
            relation=pattern.relation,
            object=Mention(name=pattern.object),
            quote=sentence,
            mechanism="observational",
            sentiment="neutral",
        )
        confidence = first_confidence(claim, settings)
        if may_conclude(settings) and confidence >= settings.extraction.min_storage_confidence:
            yield Evidence(
                id=f"{_MARK}{pattern.key}-{episode.id}",
                claim=claim,
                source="local",
                confidence=confidence,
                temporal_type="trait" if relation_named(pattern.relation).preference else "episode",
                said_at=episode.timestamp,
                recorded_at=now,
                order=(episode.turn_number or 0, episode.seq, 0),
                episode_id=episode.id,
                session_id=episode.session_id,
            )
