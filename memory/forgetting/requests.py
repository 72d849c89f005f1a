"""What a request in chat means: which turns, facts and people it is about, and whether it is too wide to do at once."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memory.episodes import Episode
from memory.extraction.spans import Span
from memory.facts.graph import Edge
from memory.facts.people import Person
from memory.facts.relations import relation_named
from memory.facts.roles import could_be_called, role_named
from memory.forgetting.passages import Passage, Passages
from memory.forgetting.planning import Memory, Selection
from memory.forgetting.pronouns import ANOTHER, ONESELF
from memory.forgetting.words import Phrase, are_alike, has_words, overlap, tokens_of, without
from memory.language import is_english
from memory.ports.extractor import HEEDED, Mark
from memory.recall.passages import keywords_of_fact, passage_of
from memory.recall.words import is_unspaced, keywords_of, words_of

_MOST_WEIGHED = 80
_NAMED, _BEARS, _AS_GOOD = 0.35, 0.5, 0.04
"""How near a fact must be to a topic to be the one that it names, or one of all that it covers."""
_BY_OBJECT, _BY_RELATION = 0.4, 0.2
_HEALTH, _IS_HEALTH = "my health and medical information", 0.68
_A_STATEMENT = 4
"""Keywords enough to have told something."""
_THAT = re.compile(r"\b(?:that|this|it|them|eso|esto|das|ça|cela|isso|questo|dat|это\w*)\b|[那这そあこ]", re.IGNORECASE)
_ALL = re.compile(r"\b(?:every\w+|all|todo|alles|tout|tudo|tutto|вс[её])\b|[全所]|一切|すべて", re.IGNORECASE)


class Ask(NamedTuple):
    kind: str
    span: Span
    topics: tuple[str, ...]


class Meaning(NamedTuple):
    selection: Selection
    is_wide: bool = False
    is_everything: bool = False


def asks_in(text: str, marks: Sequence[Mark]) -> list[Ask]:
    topics = [Span(mark.start, mark.end) for mark in marks if mark.kind == "topic"]
    spans = ((mark.kind, Span(mark.start, mark.end)) for mark in marks if mark.kind in HEEDED)
    return [Ask(kind, span, tuple(each.of(text) for each in topics if overlap(each, span))) for kind, span in spans]


class Request:
    def __init__(self, turn: Episode, memory: Memory) -> None:
        self._memory, self._ledger = memory, memory.ledger
        passages = Passages(memory.episodes.values(), memory.ledger)
        self._passage = passages[turn.id]
        self._replies = {reply.episode.id for reply in self._passage.replies()}
        self.within = {key for key, each in memory.episodes.items() if _is_reached(each, turn)} | self._replies

    def meaning(self, asks: Sequence[Ask]) -> Meaning:
        """Without the request's own words."""
        turn = self._passage.episode
        selection, is_wide = Selection(within=self.within, is_of_import=turn.imported), False
        for ask in asks:
            said = ask.span.of(turn.text)
            if ask.kind == "unrecorded":
                selection.turns.add(turn.id)
            elif ask.kind == "purge_chat":
                selection.turns |= {each.episode.id for each in (self._passage, *self._earlier())} & self.within
            elif ask.topics:
                for topic in ask.topics:
                    is_wide |= self._about(topic, selection, is_all=ask.kind != "forget")
            elif ask.kind != "forget" and ANOTHER[None].search(said):
                selection.entities |= self._last_person()
            elif ask.kind == "purge" and (_ALL.search(said) or ONESELF.search(said)) and not _is_about_that(said):
                return Meaning(selection, is_wide=True, is_everything=True)
            else:
                is_wide |= self._last_said(ask, selection)
            is_wide |= ask.kind in ("purge", "purge_chat")
        return Meaning(selection, is_wide)

    def with_own_words(self, selection: Selection, asks: Sequence[Ask]) -> Selection:
        """A request names what it wants gone, and so does the reply."""
        passage = self._passage
        clauses = [each.span for each in passage.clauses if any(overlap(each.span, ask.span) for ask in asks)]
        cuts = [*(ask.span for ask in asks), *(clause for clause in clauses if not passage.kept_in(clause))]
        selection.cuts.setdefault(passage.episode.id, []).extend(cuts)
        selection.unsaid |= self._replies
        if not has_words(without(passage.text, selection.cuts[passage.episode.id])):
            selection.unsaid.add(passage.episode.id)
        return selection

    def _earlier(self) -> list[Passage]:
        found, passage = [], self._passage.before
        while passage:
            found.append(passage)
            passage = passage.before
        return found

    def _last_said(self, ask: Ask, selection: Selection) -> bool:
        """Returns whether it is in doubt which turn is meant, so that both go, and can be brought back."""
        own = self._passage
        lead = Span(0, ask.span.start)
        has_facts = bool(own.kept_in(lead))
        has_told = has_facts or len(keywords_of(words_of(lead.of(own.text)))) >= _A_STATEMENT
        mine = (each for each in self._earlier() if each.is_users and each.episode.speaker == own.episode.speaker)
        last = next((each for each in mine if each.evidence or len(keywords_of(words_of(each.text))) > 1), None)
        meant = [own] * has_told + ([last] if last and not has_facts else [])
        selection.turns |= {each.episode.id for each in meant} & self.within
        private = (item.id for each in meant for item in each.evidence if item.claim.sensitive)
        selection.edges |= {self._ledger.edge_of[key] for key in private if key in self._ledger.edge_of}
        return len(meant) > 1

    def _last_person(self) -> set[str]:
        turns = (self._passage, *self._earlier()[:6])
        parties = (self._ledger.party(item, "subject").id for each in turns for item in reversed(each.evidence))
        people = {person.id for person in self._ledger.cast.people}
        return {*[key for key in parties if key and key in people][:1]}

    def _about(self, topic: str, selection: Selection, *, is_all: bool) -> bool:
        """Returns whether it is more than one fact, named in its own words."""
        if people := self._people(topic):
            selection.entities |= people
            return True
        weighed = self._weighed(topic)
        best = max((score for score, _, _ in weighed), default=0)
        least = _BEARS if is_all else max(best - _AS_GOOD, _NAMED)
        chosen = [(edge, is_named) for score, is_named, edge in weighed if score >= least]
        selection.edges |= {edge.id for edge, _ in chosen}
        if float(self._cosines(topic, [_HEALTH])[0]) >= _IS_HEALTH:
            selection.edges |= {edge.id for edge in self._reached() if self._is_health(edge)}
            is_all = True
        if is_all or not chosen:
            selection.topics.append(topic)
        return is_all or len({edge.object_id or edge.id for edge, _ in chosen}) != 1 or not chosen[0][1]

    def _people(self, topic: str) -> set[str]:
        """Those whom the topic names, if it says no more than who they are."""
        people = [each for each in self._ledger.cast.people if each.id in self._ledger.entities]
        rest = [token for token in tokens_of(topic) if token.word in Phrase(topic).words or is_unspaced(token.word)]
        roles = [] if is_english(topic) and topic.isascii() and len(rest) > 2 else self._memory.senses.roles(topic)
        said = [(mark.kind, Span(mark.start, mark.end)) for mark in roles]
        said += [(role, token.span) for token in rest if (role := role_named(token.word))]
        named = [(each, token.span) for each in people for token in rest if _is_called(each, token.word)]
        spans = [span for _, span in (*said, *named)]
        others = [token for token in rest if not any(overlap(token.span, span) for span in spans)]
        if any(
            len(each.word) > (1 if is_unspaced(each.word) else 3) and not ONESELF.match(each.word) for each in others
        ):
            return set()
        holders = {each.id for each in people for role, _ in said if each.role and could_be_called(each.role, role)}
        by_name = {each.id for each, _ in named}
        return (by_name & holders) or by_name or holders

    def _weighed(self, topic: str) -> list[tuple[float, bool, Edge]]:
        """With whether the topic has the fact's own words."""
        tokens, asked = tokens_of(topic), set(keywords_of(words_of(topic)))
        nearest = {key: place for place, key in enumerate(self._memory.nearest([topic]))}
        by_words = []
        for edge in self._reached():
            thing = Phrase(edge.subject if relation_named(edge.relation).role else edge.object)
            share, is_asked = thing.share(thing.hits(tokens)), not asked.isdisjoint(keywords_of_fact(edge))
            by_words.append((_BY_OBJECT * share + _BY_RELATION * is_asked, edge))
        by_words.sort(key=lambda pair: (-pair[0], nearest.get(pair[1].id, len(nearest))))
        chosen = by_words[:_MOST_WEIGHED]
        cosines = self._cosines(topic, [passage_of(edge) for _, edge in chosen])
        return [(bonus + cosine, bonus > 0, edge) for (bonus, edge), cosine in zip(chosen, cosines, strict=True)]

    def _reached(self) -> list[Edge]:
        """Outside an import, also the facts that no stored turn has told."""
        stored, is_live = self._memory.episodes.keys(), not self._passage.episode.imported
        edges = self._ledger.edges.values()
        return [
            e
            for e in edges
            if not self.within.isdisjoint(e.episode_ids) or (is_live and stored.isdisjoint(e.episode_ids))
        ]

    def _is_health(self, edge: Edge) -> bool:
        told = (self._ledger.evidence[key].claim for key in edge.evidence_ids)
        relation = relation_named(edge.relation)
        is_private = not relation.home and any(claim.sensitive for claim in told)
        return edge.subject_id == self._ledger.cast.user.id and (relation.health or is_private)

    def _cosines(self, text: str, others: Sequence[str]) -> list[float]:
        vectors = self._memory.senses.vectors([text, *others])
        return [float(cosine) for cosine in vectors[1:] @ vectors[0]]


def _is_reached(episode: Episode, request: Episode) -> bool:
    is_of_import = episode.imported and episode.import_id == request.import_id
    is_same_session = request.session_id is not None and episode.session_id == request.session_id
    return episode.place <= request.place and (not request.imported or is_of_import or is_same_session)


def _is_called(person: Person, word: str) -> bool:
    names = (each.word for name in (person.name, *person.aliases) for each in tokens_of(name) if len(each.word) > 1)
    return any(word == name or (not name.isascii() and are_alike(word, name)) for name in names)


def _is_about_that(said: str) -> bool:
    """'All of that' is not everything, though 'all that you know' is."""
    found = _THAT.search(said)
    return found is not None and len(words_of(said[found.end() :])) < 2
