"""Works out all that an order changes, from a reading of the user's memory. A preview is the same, never committed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from memory.changes import Event, Head
from memory.episodes import Episode
from memory.facts.corrections import Occasion
from memory.facts.graph import Evidence
from memory.facts.ledger import Ledger
from memory.forgetting import records
from memory.forgetting.holding import GRACE, HELD, Held, held_among, narrowed
from memory.forgetting.planning import Memory, Plan, Planner, Selection
from memory.forgetting.requests import Ask, Request, asks_in
from memory.forgetting.state import MOST_MUTES, Mute, Notice, Order, Outcome
from memory.forgetting.words import Phrase, tokens_of
from memory.ports.extractor import FORGETTING, UNSURE
from memory.records import Record
from memory.values import digest

_EVENTS = {"fact": "fact.forgotten", "entity": "entity.forgotten"}
_JUST_ASKED = 6
"""Within how many turns a bare "undo that" is about a request."""


class Stored(NamedTuple):
    head: Head
    memory: Memory
    records: Sequence[Record]
    """All of the user's."""


@dataclass
class Change:
    mutes: tuple[Mute, ...]
    plan: Plan | None = None
    evidence: Sequence[Evidence] = ()
    removed_evidence: Collection[str] = ()
    episodes: Sequence[Episode] = ()
    removed_episodes: Collection[str] = ()
    records: list[Record] = field(default_factory=list)
    removed_records: list[tuple[str, str]] = field(default_factory=list)
    revived: Collection[str] = ()
    notice: Notice | None = None
    events: list[Event] = field(default_factory=list)


def change_for(order: Order, stored: Stored, occasion: Occasion, unstored: Collection[str] = ()) -> Change:
    """`unstored` are the target's turns that are kept elsewhere than among the episodes."""
    ledger, episodes = stored.memory.ledger, stored.memory.episodes
    if order.target == "request":
        return _Heeding(order, stored, occasion).change() if order.ref in episodes else Change(stored.head.mutes)
    selection = Selection()
    if order.target == "fact":
        selection.edges = {order.ref} & ledger.edges.keys()
    elif order.target == "entity":
        selection.entities = {order.ref} & ledger.entities.keys()
    elif order.target == "scope":
        hidden = (each for held in held_among(stored.records) for each in held.episodes)
        selection.unsaid = {each.id for each in (*episodes.values(), *hidden) if each.scope == order.ref}
        selection.evidence = {key for key, item in ledger.evidence.items() if item.claim.scope == order.ref}
    else:
        hidden = (each for held in held_among(stored.records) for each in held.episodes)
        told = ((item.episode_id, item.session_id) for item in ledger.evidence.values() if item.episode_id)
        turns = (*((each.id, each.session_id) for each in (*episodes.values(), *hidden)), *told)
        selection.turns = {key for key, session in turns if key and is_meant(order, key, session)}
    selection.unsaid |= set(unstored)
    change = _Forgetting(stored, occasion).of(selection)
    if order.target == "scope":
        put, removed = records.without_scope(stored.records, order.ref)
        change.records += put
        change.removed_records += [(record.kind, record.key) for record in removed]
    ref, count = order.ref if order.target == "fact" else "", len(change.removed_episodes)
    change.events.append(
        Event(type=_EVENTS.get(order.target, "episodes.forgotten"), at=occasion.now, ref=ref, detail={"count": count})
    )
    return change


def is_meant(order: Order, episode_id: str | None, session_id: str | None) -> bool:
    return order.ref == (episode_id if order.target == "episode" else session_id)


def undoing(held: Held, mutes: tuple[Mute, ...], now: datetime) -> Change:
    return Change(
        mutes,
        evidence=held.evidence,
        removed_evidence=held.added_evidence,
        episodes=held.episodes,
        records=list(held.records),
        removed_records=[(HELD, held.id), *held.added_records],
        revived=[*(turn.id for turn in held.episodes), *(item.id for item in held.evidence)],
        events=[Event(type="request.undone", at=now, ref=held.id)],
    )


def confirming(held: Held, others: Sequence[Held], mutes: tuple[Mute, ...], now: datetime) -> Change:
    return Change(
        mutes,
        records=narrowed((each for each in others if each.seq < held.seq), held.covers),
        removed_records=[(HELD, held.id)],
        events=[Event(type="request.erased", at=now, ref=held.id)],
    )


class _Forgetting:
    def __init__(self, stored: Stored, occasion: Occasion) -> None:
        self._stored, self._occasion = stored, occasion
        self._held = held_among(stored.records)
        self._evidence = dict(stored.memory.ledger.evidence)
        self._entities = set(stored.memory.ledger.entities)
        self.covers: set[str] = set()
        self._removed: list[Record] = []

    def of(self, selection: Selection, *, for_good: bool = True) -> Change:
        memory, now = self._stored.memory, self._occasion.now
        planner = Planner(memory, selection, self._occasion)
        plan = planner.plan()
        hidden = {each.id: each for held in self._held for each in held.episodes}
        self.covers = hidden.keys() & {*plan.removed_episodes, *plan.cuts, *planner.telling_among(hidden.values())}
        put, self._removed = records.amended(() if selection.is_of_import else self._stored.records, plan, memory, now)
        mutes = self._stored.head.mutes
        named = records.named_in([topic for mute in mutes for topic in mute.topics], plan, memory, now)
        kept = tuple(mute for mute in mutes if not (for_good and any(named[topic] for topic in mute.topics)))
        return self._change(plan, kept, [*put, *(narrowed(self._held, self.covers) if for_good else ())])

    def of_everything(self, within: set[str], *, is_of_import: bool) -> Change:
        if is_of_import:
            return self.of(Selection(unsaid=within, within=within, is_of_import=True), for_good=False)
        memory = self._stored.memory
        later = memory.episodes.keys() - within
        doomed = {key for key, item in self._evidence.items() if item.episode_id not in later}
        facts = [edge for edge in memory.ledger.edges.values() if doomed.issuperset(edge.evidence_ids)]
        self.covers = {each.id for held in self._held for each in held.episodes}
        self._removed = list(filter(records.holds_own_words, self._stored.records))
        memory.ledger.change(self._occasion.settings, remove=doomed)
        return self._change(Plan(facts, [], doomed, [], {}, within, [], []), (), [])

    def held(self, change: Change, turn: Episode, request: str, erase_at: datetime | None) -> Held:
        memory, facts = self._stored.memory, change.plan.facts if change.plan else []
        turns = {*change.removed_episodes, *(each.id for each in change.episodes)}
        lost = {*turns, *(edge.id for edge in facts), *(self._entities - memory.ledger.entities.keys())}
        about = [record for record in self._stored.records if not lost.isdisjoint(record.about)]
        touched = {*change.removed_evidence, *(item.id for item in change.evidence)}
        return Held(
            id=digest("held", turn.id),
            at=self._occasion.now,
            seq=turn.seq,
            request=request,
            erase_at=erase_at,
            facts=len(facts),
            episodes=tuple(memory.episodes[key] for key in sorted(turns & memory.episodes.keys())),
            evidence=tuple(self._evidence[key] for key in sorted(touched & self._evidence.keys())),
            records=(*self._removed, *about),
            added_evidence=tuple(touched - self._evidence.keys()),
            added_records=tuple((record.kind, record.key) for record in change.records),
            covers=tuple(self.covers),
        )

    def _change(self, plan: Plan, mutes: tuple[Mute, ...], put: list[Record]) -> Change:
        places = [(record.kind, record.key) for record in self._removed]
        return Change(
            mutes, plan, plan.evidence, plan.removed_evidence, plan.episodes, plan.removed_episodes, put, places
        )


class _Heeding:
    def __init__(self, order: Order, stored: Stored, occasion: Occasion) -> None:
        self._stored, self._occasion = stored, occasion
        self._turn = stored.memory.episodes[order.ref]
        self._asks = asks_in(self._turn.text, order.marks)
        self._is_unsure = any(mark.kind == UNSURE for mark in order.marks)

    def change(self) -> Change:
        """Of several kinds in one turn, forgetting comes first."""
        if asks := [ask for ask in self._asks if ask.kind in FORGETTING]:
            change, outcome, erase_at = self._forgotten(asks)
            if muting := [ask for ask in self._asks if ask.kind == "unmentioned" and outcome != "unrecorded"]:
                change.mutes += tuple(mute for mute in self._muted(muting)[-1:] if mute.topics)
        elif asks := [ask for ask in self._asks if ask.kind == "unmentioned"]:
            change, outcome, erase_at = Change(self._muted(asks)), "unmentioned", None
        elif undone := self._restored():
            change, outcome, erase_at = undone, "restored", None
        else:
            return Change(self._stored.head.mutes)
        plan, now = change.plan, self._occasion.now
        facts, passages = (len(plan.facts), len({*plan.cuts, *plan.removed_episodes})) if plan else (0, 0)
        if not self._turn.imported:
            change.notice = Notice(
                outcome=outcome, at=now, seq=self._turn.seq, facts=facts, passages=passages, erase_at=erase_at
            )
        change.events.append(Event(type=f"request.{outcome}", at=now, detail={"facts": facts, "passages": passages}))
        return change

    def _forgotten(self, asks: Sequence[Ask]) -> tuple[Change, Outcome, datetime | None]:
        turn, forgetting = self._turn, _Forgetting(self._stored, self._occasion)
        request = Request(turn, self._stored.memory)
        selection, is_wide, is_everything = request.meaning(_each_once(asks))
        if is_everything and self._is_unsure:
            return Change(self._stored.head.mutes), "unmatched", None
        is_wide |= self._is_unsure
        own = request.with_own_words(selection, asks).unsaid | {turn.id}
        if is_everything:
            change = forgetting.of_everything(request.within, is_of_import=turn.imported)
        else:
            change = forgetting.of(selection, for_good=not is_wide)
        if any(ask.kind == "unrecorded" for ask in asks) and not is_wide:
            return change, "unrecorded", None
        taken = {*change.removed_episodes, *(each.id for each in change.episodes)} - own
        if not (taken or selection.turns or change.removed_evidence):
            return change, "unmatched", None
        if not is_wide:
            return change, "forgotten", None
        # What comes over MCP was written by a model, which never erases a user.
        erase_at = None if is_everything and turn.via_model else self._occasion.now + GRACE
        said = " ".join(ask.span.of(turn.text) for ask in asks)
        change.records.append(forgetting.held(change, turn, said, erase_at).record)
        return change, "hidden", erase_at

    def _muted(self, asks: Sequence[Ask]) -> tuple[Mute, ...]:
        """It holds back just what forgetting would take."""
        turn, memory = self._turn, self._own_memory()
        request, entities = Request(turn, memory), dict(memory.ledger.entities)
        selection = request.with_own_words(request.meaning(_each_once(asks)).selection, asks)
        plan = Planner(memory, selection, self._occasion).plan()
        people = [entities[key] for key in sorted(selection.entities)]
        topics = [person.name for person in people if person.named] or [each for ask in asks for each in ask.topics]
        mute = Mute(
            id=digest("mute", turn.id),
            at=self._occasion.now,
            topics=tuple(topics),
            ids=frozenset((*selection.entities, *plan.cuts, *plan.removed_episodes, *(edge.id for edge in plan.facts))),
            after=None if turn.imported else turn.seq,
            wording=digest(turn.text),
        )
        return (*self._stored.head.mutes[1 - MOST_MUTES :], mute)

    def _restored(self) -> Change | None:
        turn, mutes, now = self._turn, self._stored.head.mutes, self._occasion.now
        held = held_among(self._stored.records)[-1:]
        if topics := [topic for ask in self._asks for topic in ask.topics]:
            lifted = [
                mute for mute in mutes if any(_share_a_word(one, other) for one in topics for other in mute.topics)
            ]
            held = [each for each in held if not lifted and any(_share_a_word(topic, each.request) for topic in topics)]
        else:
            lifted = [mute for mute in mutes[-1:] if turn.seq - (mute.after or 0) <= _JUST_ASKED]
            held = [each for each in held if turn.seq - each.seq <= _JUST_ASKED]
            held = [each for each in held if not lifted or each.seq > (lifted[0].after or 0)]
        if held and not turn.imported:
            return undoing(held[0], mutes, now)
        lifted = [mute for mute in lifted if not turn.imported or mute.after is None]
        return Change(tuple(mute for mute in mutes if mute not in lifted)) if lifted else None

    def _own_memory(self) -> Memory:
        memory = self._stored.memory
        ledger = memory.ledger
        copy = Ledger(
            ledger.evidence.values(), ledger.entities.values(), ledger.edges.values(), self._occasion.settings
        )
        return memory._replace(ledger=copy)


def _each_once(asks: Sequence[Ask]) -> list[Ask]:
    return list({(ask.kind, ask.topics or ask.span): ask for ask in asks}.values())


def _share_a_word(one: str, other: str) -> bool:
    return bool(Phrase(one).hits(tokens_of(other)))
