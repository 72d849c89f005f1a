"""From what is to be forgotten to all that changes: the evidence that goes, and the words that each turn loses."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from memory.episodes import Episode
from memory.extraction.spans import Span
from memory.facts.corrections import Occasion
from memory.facts.graph import Edge, Evidence
from memory.facts.kindred import are_kindred
from memory.facts.ledger import Ledger
from memory.facts.likeness import is_same_one
from memory.facts.relations import RELATIONS, relation_named, relations_where
from memory.forgetting import traces, undoing
from memory.forgetting.passages import Passage, Passages
from memory.forgetting.people import PeopleSearch, Someone
from memory.forgetting.telling import Nearest, Suspect, Suspects, shares_of
from memory.forgetting.traces import Trace
from memory.forgetting.words import FORGOTTEN, Phrase, has_words, overlap, tokens_of, without
from memory.ports.senses import Senses
from memory.recall.words import keywords_of, words_of

TELLS = {"user": 0.5, "assistant": 0.4}
"""How likely a clause must be to give it away. The assistant's words are cheap, and the user's are not."""

_SURELY = 0.75
_VAGUE = relations_where(lambda relation: relation.vague)
_GIVEN = ("subject", "relation", "object", "evidence", "when")


class Memory(NamedTuple):
    ledger: Ledger
    """One of its own, since planning changes it."""
    episodes: Mapping[str, Episode]
    senses: Senses
    nearest: Nearest


@dataclass
class Selection:
    edges: set[str] = field(default_factory=set)
    entities: set[str] = field(default_factory=set)
    turns: set[str] = field(default_factory=set)
    unsaid: set[str] = field(default_factory=set)
    """Turns that go with no search for their echoes."""
    evidence: set[str] = field(default_factory=set)
    """That goes in the same way."""
    topics: list[str] = field(default_factory=list)
    cuts: dict[str, list[Span]] = field(default_factory=dict)
    within: set[str] | None = None
    """The only turns that it reaches, if not all."""
    is_of_import: bool = False


class Plan(NamedTuple):
    facts: list[Edge]
    """Those that go."""
    evidence: list[Evidence]
    removed_evidence: set[str]
    episodes: list[Episode]
    """Those that change and stay."""
    cuts: dict[str, list[Span]]
    removed_episodes: set[str]
    people: list[Someone]
    things: list[Phrase]
    """These two are what must not be named anywhere else."""


class Planner:
    """For one use."""

    def __init__(self, memory: Memory, selection: Selection, occasion: Occasion) -> None:
        self._memory, self._ledger, self._occasion = memory, memory.ledger, occasion
        self._selection = dataclasses.replace(
            selection, entities=undoing.with_stand_ins(memory.ledger, selection.entities)
        )
        self._evidence, self._edges = dict(self._ledger.evidence), dict(self._ledger.edges)
        self._cuts = defaultdict(list, {key: list(spans) for key, spans in selection.cuts.items()})
        self.traces: list[Trace] = []
        self._people: list[Someone] = []
        self._echoed: list[Someone] = []
        """Those who were known only from turns that go."""
        self._roleless: dict[str, Someone] = {}
        self._names: list[Phrase] = []
        self._asked_for: set[str] = set()
        self._gone = self._with_replies(selection.turns) | selection.unsaid
        self._undo()
        self.passages = Passages(self._searched(), self._ledger)

    def suspects(self) -> list[Suspect]:
        memory = self._memory
        return Suspects(self.passages, self._ledger, memory.senses, memory.nearest).of(self.traces)

    def plan(self) -> Plan:
        twins = self._cut_sources()
        self._cut_people()
        for phrase in self._names:
            for passage in self.passages.holding(phrase.roots):
                hits = phrase.hits(passage.tokens)
                self._cut_words(passage, [hit.span for hit in hits] if phrase.share(hits) == 1 else [])
        telling = _telling(self.suspects())
        twins |= {item.id for each, share in telling for item in self._twins(each, share)}
        for suspect, _ in telling:
            self._cut_clause(suspect, twins)
        self._cut_replies()
        self._remove(twins)
        self._requote()
        cuts = {key: spans for key, spans in self._cuts.items() if spans and key in self._memory.episodes}
        things = [*self._names, *(each.phrase for each in self.traces if each.kind != "turn" and not each.only_echoes)]
        things = [each for each in things if not all(map(str.isdecimal, each.words))]
        names = [Phrase(name) for each in self._people for name in each.names]
        staying = (each for key, each in self._memory.episodes.items() if key in self.passages)
        versions = ((each, _reworded(each, cuts.get(each.id, []), things, names)) for each in staying)
        evidence = self._ledger.evidence
        return Plan(
            facts=[edge for key, edge in self._edges.items() if key not in self._ledger.edges],
            evidence=[item for key, item in evidence.items() if item != self._evidence.get(key)],
            removed_evidence=self._evidence.keys() - evidence.keys(),
            episodes=[after for before, after in versions if after is not before],
            cuts=cuts,
            removed_episodes=self._gone,
            people=[*self._people, *self._echoed],
            things=things,
        )

    def telling_among(self, turns: Iterable[Episode]) -> set[str]:
        """Which of some other turns would have lost words."""
        memory, passages = self._memory, Passages(turns, self._ledger)
        if not passages:
            return set()
        search = PeopleSearch(passages, self._ledger, memory.senses)
        named = {key for someone in self._people for key in search.sayings(someone, search.mentions(someone))}
        suspects = Suspects(passages, self._ledger, memory.senses, lambda _: list(passages)).of(self.traces)
        return named | {each.passage.episode.id for each, _ in _telling(suspects)}

    def _with_replies(self, turns: set[str]) -> set[str]:
        passages = Passages(self._memory.episodes.values() if turns else (), self._ledger)
        return turns | {reply.episode.id for key in turns & passages.keys() for reply in passages[key].replies()}

    def _reaches(self, item: Evidence) -> bool:
        within = self._selection.within
        return within is None or item.episode_id in within or item.episode_id not in self._memory.episodes

    def _undo(self) -> None:
        ledger, selection, episodes = self._ledger, self._selection, self._memory.episodes
        chosen = undoing.with_earlier_versions(ledger, (ledger.edges[key] for key in sorted(selection.edges)))
        doomed = set[str]().union(*(undoing.evidence_of_fact(ledger, edge) for edge in chosen))
        chosen = [
            ledger.edges[key] for key in sorted({ledger.edge_of[each] for each in doomed & ledger.edge_of.keys()})
        ]
        doomed |= undoing.evidence_of_entities(ledger, selection.entities) if selection.entities else set()
        doomed = {key for key in doomed if self._reaches(ledger.evidence[key])}
        self._asked_for = doomed
        closings = undoing.keeping_closed(ledger, doomed, self._occasion)
        of_turns = undoing.evidence_of_turns(ledger, self._gone, episodes) if self._gone else set()
        of_turns |= selection.evidence
        lost = [edge for edge in ledger.edges.values() if of_turns.issuperset(edge.evidence_ids)]
        self._trace(chosen, lost)
        ties = {_bearer(edge) for edge in chosen} - {None}
        touched = {key.partition(":")[0] for key in of_turns}
        people = {
            person.id: Someone.of(person, ledger, self._memory.senses)
            for person in ledger.cast.people
            if person.id in selection.entities | ties
            or any(key.partition(":")[0] in touched for key in person.mentions)
        }
        texts = {key: f"{each.speaker or ''} {each.text}" for key, each in episodes.items() if key not in self._gone}
        undoing.undo(ledger, doomed | of_turns, texts, self._occasion.settings, closings, people.keys() & ties)
        for key, someone in people.items():
            if key in selection.entities or (key in ties and key not in ledger.entities):
                self._people.append(someone)
            elif key in ties:
                self._roleless[key] = someone._replace(names=())
            elif key not in ledger.entities:
                self._echoed.append(someone)

    def _trace(self, chosen: Sequence[Edge], lost: Sequence[Edge]) -> None:
        ledger, selection = self._ledger, self._selection
        things = [each for key in selection.entities if (each := ledger.entities[key]).type not in ("person", "pet")]
        self._names = [Phrase(name) for thing in things for name in (thing.name, *thing.aliases)]
        about = [ledger.edges[key] for thing in things for key in sorted(ledger.edges_about[thing.id])]
        self.traces += [traces.of_fact(edge, ledger) for edge in (*chosen, *about) if not _bearer(edge)]
        self.traces += [traces.of_fact(edge, ledger, only_echoes=True) for edge in lost if not _bearer(edge)]
        self.traces += map(traces.of_topic, selection.topics)
        lost_ids = {edge.id for edge in lost}
        for episode in filter(None, map(self._memory.episodes.get, sorted(selection.turns))):
            taught = ledger.by_occasion.get(episode.id, ())
            quotes = {ledger.evidence[key].claim.quote: ledger.edge_of.get(key) in lost_ids for key in sorted(taught)}
            if episode.role == "user":
                self.traces += traces.of_turn(episode, (quote for quote, is_lost in quotes.items() if not is_lost))

    def _searched(self) -> Iterable[Episode]:
        """A quote whose turn has expired is searched as a turn, under its evidence's id."""
        within, episodes = self._selection.within, self._memory.episodes
        for key, episode in episodes.items():
            if key not in self._gone and (within is None or key in within):
                yield episode
        for item in self._ledger.evidence.values():
            if item.claim.quote and self._place_of(item) is None:
                yield Episode(id=item.id, text=item.claim.quote, timestamp=item.said_at, session_id=item.id)

    def _place_of(self, item: Evidence) -> int | None:
        episode = self._memory.episodes.get(item.episode_id or "")
        return start if episode and (start := episode.text.find(item.claim.quote)) >= 0 else None

    def _cut_sources(self) -> set[str]:
        """Returns the evidence that stood on the very same words."""
        twins = set()
        for item in (self._evidence[key] for key in sorted(self._asked_for)):
            passage = self.passages.get(item.episode_id or "")
            if passage is None or _is_tie(item):  # Who someone is goes with their name or their role.
                continue
            words, quoted = passage.words_of(item), passage.quoted(item)
            free = [word for word in words if not _is_needed(passage, word)]
            if len(free) < len(Phrase(item.claim.object.name).words):
                same = (each for word in words for each in passage.kept_in(word) if not _is_tie(each))
                own = {
                    each.id
                    for each in same
                    if is_same_one(each.claim.subject, item.claim.subject)
                    and not _is_told_apart(each, item.claim.relation, passage)
                }
                passage.drop(own)
                twins |= own
            clauses = [each.span for each in passage.clauses if overlap(each.span, quoted)]
            for clause in [each for each in clauses if any(overlap(each, word) for word in words)] or clauses:
                if passage.kept_in(clause):
                    self._cut_words(passage, [word for word in words if overlap(word, clause)])
                else:
                    self._cuts[passage.episode.id].append(clause)
        return twins

    def _cut_people(self) -> None:
        search = PeopleSearch(self.passages, self._ledger, self._memory.senses)
        for someone in (*self._people, *self._echoed):
            for key, spans in search.sayings(someone, search.mentions(someone)).items():
                if someone in self._people or not self.passages[key].is_users:
                    self._cuts[key] += spans
        for someone in self._roleless.values():
            for key, spans in search.mentions(someone).items():
                self._cuts[key] += spans

    def _twins(self, suspect: Suspect, share: float) -> list[Evidence]:
        """The facts of a telling clause that say the same in other words, or could not be true without it."""
        trace, passage = suspect.trace, suspect.passage
        twins = []
        for item in passage.kept_in(suspect.clause.span):
            claim, relation = item.claim, item.claim.relation
            is_theirs = trace.kind == "topic" or self._ledger.party(item, "subject").id == trace.subject_id
            own = tokens_of(claim.object.name)
            hits = trace.phrase.hits(own)
            if trace.kind == "topic":
                is_twin = bool(hits) or share >= _SURELY
            elif trace.is_sensitive:
                is_twin = bool(hits) or (share >= _SURELY and relation != trace.relation and claim.sensitive)
            else:
                is_vague = any(each in _VAGUE or each not in RELATIONS for each in (relation, trace.relation))
                is_near = is_vague or are_kindred(relation, trace.relation) or item.episode_id in trace.sources
                is_same = Phrase(claim.object.name).share(hits) == 1 and trace.phrase.share(hits) > 0.5
                is_twin = is_near and (is_same or (relation != trace.relation and trace.phrase.share(hits) == 1))
            is_apart = item.episode_id in trace.sources and _is_told_apart(item, trace.relation, passage)
            if is_twin and is_theirs and not _is_tie(item) and (trace.is_sensitive or not is_apart):
                twins.append(item)
        return twins

    def _cut_clause(self, suspect: Suspect, twins: set[str]) -> None:
        passage, clause = suspect.passage, suspect.clause
        kept = passage.kept_in(clause.span)
        if not passage.is_users:
            self._cuts[passage.episode.id].append(clause.sentence)
        elif all(item.id in twins for item in kept):
            self._cuts[passage.episode.id].append(clause.span)
        else:
            lost = [word for item, words in passage.kept if item.id in twins for word in words]
            staying = [word for item, words in passage.kept if item.id not in twins for word in words]
            spans = (*lost, *(hit.span for hit in suspect.hits))
            self._cuts[passage.episode.id] += [each for each in spans if not any(overlap(each, s) for s in staying)]

    def _cut_words(self, passage: Passage, spans: Sequence[Span]) -> None:
        """Not those that a fact which stays has too."""
        self._cuts[passage.episode.id] += [span for span in spans if not _is_needed(passage, span)]

    def _cut_replies(self) -> None:
        for key in [key for key, spans in self._cuts.items() if spans and key in self.passages]:
            passage = self.passages[key]
            if not has_words(without(passage.text, self._cuts[key])):
                for reply in passage.replies():
                    self._cuts[reply.episode.id].append(Span(0, len(reply.text)))

    def _remove(self, twins: set[str]) -> None:
        ledger = self._ledger
        if twins:
            closings = undoing.keeping_closed(ledger, twins, self._occasion)
            moot = {item.id for item in ledger.evidence.values() if item.targets and twins.issuperset(item.targets)}
            ledger.change(self._occasion.settings, closings, twins | moot)

    def _requote(self) -> None:
        changed = []
        for item in self._ledger.evidence.values():
            claim, start = item.claim, self._place_of(item)
            quoted = Span(start or 0, (start or 0) + len(claim.quote))
            cuts = self._cuts.get(item.id if start is None else item.episode_id or "", ())
            inside = (each for each in cuts if overlap(each, quoted))
            quote = without(claim.quote, (Span(max(a - quoted.start, 0), b - quoted.start) for a, b in inside))
            is_gone = claim.broader and any(trace.phrase.is_in(claim.broader) for trace in self.traces)
            if quote != claim.quote or is_gone:
                changed.append(
                    replace(item, claim=replace(claim, quote=quote, broader="" if is_gone else claim.broader))
                )
        self._ledger.change(self._occasion.settings, changed)


def _telling(suspects: Sequence[Suspect]) -> list[tuple[Suspect, float]]:
    judged = zip(suspects, shares_of(suspects), strict=True)
    return [(each, share) for each, share in judged if each.is_plain or share >= TELLS[each.passage.episode.role]]


def _bearer(edge: Edge) -> str | None:
    """For a fact that says what someone is to the user, who that is."""
    if relation_named(edge.relation).role:
        return edge.subject_id
    relation = relation_named(edge.relation)
    return edge.object_id if relation.ownership and edge.predicate != relation.wording.format(edge.object) else None


def _is_tie(item: Evidence) -> bool:
    return bool(relation_named(item.claim.relation).role) or item.claim.object.type == "pet"


def _is_told_apart(item: Evidence, relation: str, passage: Passage) -> bool:
    """Whether this fact and one of that relation each have a verb of their own: 'I work and sleep in Oslo'."""
    verbs = {*keywords_of(each.partition("_")[0] for each in (item.claim.relation, relation))}
    return len(verbs) == 2 and verbs <= {*keywords_of(words_of(passage.text))}


def _is_needed(passage: Passage, span: Span) -> bool:
    """Of two such words in a turn, a fact that stays needs the one beside its others."""
    for item, words in passage.kept:
        if span in words:
            size, near = len(Phrase(item.claim.object.name).words), Span(span.start - 2, span.end + 2)
            if len(words) <= size or any(each != span and overlap(each, near) for each in words):
                return True
    return False


def _reworded(episode: Episode, cuts: Sequence[Span], things: Sequence[Phrase], names: Sequence[Phrase]) -> Episode:
    """The very same object where nothing changes."""

    def tells(label: str | None) -> bool:
        if not label:
            return False
        was_cut = any(Phrase(span.of(episode.text)).hits(tokens_of(label)) for span in cuts)
        return was_cut or any(phrase.is_in(label) for phrase in (*things, *names))

    is_unnamed = episode.speaker and any(name.is_in(episode.speaker) for name in names)
    after = replace(
        episode,
        text=without(episode.text, cuts) if cuts else episode.text,
        speaker=FORGOTTEN if is_unnamed else episode.speaker,
        entities_mentioned=tuple(name for name in episode.entities_mentioned if not tells(name)),
        conversation_topic=None if tells(episode.conversation_topic) else episode.conversation_topic,
        metadata={
            key: value
            for key, value in episode.metadata.items()
            if not any(p.is_in(str(value)) for p in (*things, *names))
        },
        activity=None if tells(episode.activity) else episode.activity,
        facts=tuple(fact for fact in episode.facts if not tells(" ".join(fact[name] or "" for name in _GIVEN))),
    )
    return episode if after == episode else after
