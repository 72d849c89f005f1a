"""What goes into a query's context block, and in which order it claims the budget."""

from collections.abc import Sequence
from itertools import zip_longest

from experience_memory.wire import graph as wire
from experience_memory.wire.recall import Query
from memory.documents import LONGEST_PASSAGE
from memory.episodes import Episode
from memory.facts.graph import USER_ID, Edge
from memory.facts.relations import RULES
from memory.recall.block import Block, Note
from memory.recall.excerpts import LONGEST_EXCERPT, excerpt
from memory.recall.needs import MOST_PERSONAL, Need, sources_of
from memory.recall.question import Question
from memory.recall.relevance import RELEVANT
from memory.recall.traits import Trait
from memory.recall.turns import FoundTurn
from memory.recall.visibility import Visibility

_FACTS_PER_EPISODE = 2
_ECHO_REACH = 3
_FIRST_NEEDS = 5
"""So many claim the budget before what was asked about, and the rest after the best of that."""
_FIRST_FOUND = 3
_ASKED_AGAIN = 0.6
_SHORT_TURN = 240


class Composer:
    def __init__(self, visibility: Visibility, query: Query, question: Question | None) -> None:
        self._visibility, self._query, self._question = visibility, query, question
        self._block = Block(query.max_tokens, visibility.zone, query.as_of, query.scope)
        self._shown: set[str] = set()

    def compose(
        self,
        facts: Sequence[tuple[Edge, wire.Edge]],
        turns: Sequence[FoundTurn],
        needs: Sequence[Need],
        notes: Sequence[Note],
    ) -> str:
        self._add_notes(notes)
        views = {edge.id: view for edge, view in facts}
        asked = [self._visibility.library.episodes[turn.id] for turn in turns if turn.relevance >= RELEVANT]
        edges, quoted = self._within_five([edge for edge, _ in facts], asked, needs)
        if quoted and quoted[0].id in {turn.id for turn in turns if turn.relevance >= _ASKED_AGAIN}:
            quoted[1:1] = _answer_to(self._visibility, quoted[0])
        groups = [edges[at : at + _FACTS_PER_EPISODE] for at in range(0, len(edges), _FACTS_PER_EPISODE)]
        found = [(group or [], turn) for group, turn in zip_longest(groups, quoted)]
        needed = [(need.edges, self._visibility.library.episodes.get(need.turn_id or "")) for need in needs]
        for group, turn in (
            *needed[:_FIRST_NEEDS],
            *found[:_FIRST_FOUND],
            *needed[_FIRST_NEEDS:],
            *found[_FIRST_FOUND:],
        ):
            for edge in group:
                self._add_fact(edge, views.get(edge.id))
            if turn:
                self._add_turn(turn)
        return self._block.render()

    def of_facts(self, edges: Sequence[Edge], notes: Sequence[Note]) -> str:
        self._add_notes(notes)
        for edge in edges:
            self._add_fact(edge)
        return self._block.render()

    def _add_notes(self, notes: Sequence[Note]) -> None:
        """A probe is counted as asked once it is handed over, so these go first."""
        for note in notes if self._query.audience == "private" else ():
            self._block.add_note(note)

    def _add_fact(self, edge: Edge, view: wire.Edge | None = None) -> None:
        """A rule is given in the user's words, which hold its reason."""
        library = self._visibility.library
        if edge.id in self._shown:
            return
        self._shown.add(edge.id)
        if edge.relation not in RULES or edge.status != "active" or edge.negated or edge.subject_id != USER_ID:
            self._block.add_fact(view or self._visibility.view(edge), library.entities.get(edge.subject_id))
            return
        turn_id = edge.episode_ids[-1] if edge.episode_ids and edge.quote else ""
        turn = library.episodes.get(turn_id)
        is_whole = turn is not None and len(turn.text) <= _SHORT_TURN and self._may_repeat(turn)
        is_sound = edge.quote and not any(each.quote == edge.quote for each in library.retired_in(turn_id))
        words = turn.text if turn and is_whole else edge.quote if is_sound else edge.object
        if words not in self._shown:
            self._shown.add(words)
            self._block.add_rule(" ".join(words.split()), edge.scope)

    def _may_repeat(self, turn: Episode) -> bool:
        visibility = self._visibility
        return (
            visibility.audience == "private"
            and visibility.sieve.passes_turn(turn)
            and not visibility.is_stale(turn.id)
            and visibility.may_quote(turn.id)
        )

    def _add_turn(self, turn: Episode) -> None:
        visibility, question = self._visibility, self._question
        if (
            question is None
            or turn.text in self._shown
            or _is_the_query(turn, self._query)
            or _is_filtered(visibility, turn)
        ):
            return
        stale = turn.document is None and (visibility.is_stale(turn.id) or _echoes_stale_turn(visibility, turn))
        if stale and not (question.looks_back or any(period.end < visibility.now for period in question.periods)):
            return
        self._shown.add(turn.text)
        longest = LONGEST_EXCERPT if turn.document is None else LONGEST_PASSAGE + 2
        self._block.add_episode(turn, excerpt(turn.text, question.keywords, longest), outdated=stale)

    def _within_five(
        self, edges: Sequence[Edge], turns: Sequence[Episode], needs: Sequence[Need]
    ) -> tuple[list[Edge], list[Episode]]:
        """Much of what the user has said of themselves bears a little on a request, and would drown what decides it."""
        personal = [need for need in needs if not need.is_of_work]
        if not personal or self._question is None or self._question.about_self:
            return list(edges), list(turns)
        needed = sources_of(needs)
        own = [edge.episode_ids[-1] if edge.episode_ids else edge.id for edge in edges if edge.subject_id == USER_ID]
        own += [turn.id for turn in turns if turn.role == "user" and not turn.speaker]
        others = [key for key in dict.fromkeys(own) if key not in needed]
        surplus = set(others[max(MOST_PERSONAL - len(personal), 0) :])
        kept = [
            edge
            for edge in edges
            if edge.subject_id != USER_ID or surplus.isdisjoint((edge.id, *edge.episode_ids[-1:]))
        ]
        return kept, [turn for turn in turns if turn.id not in surplus]


def _answer_to(visibility: Visibility, turn: Episode) -> list[Episode]:
    """Of a question that the user once put, the answer is what is worth having."""
    library = visibility.library
    if turn.role != "user" or not library.turns.has_trait(turn.id, Trait.REQUEST):
        return []
    reply = library.episodes.get(library.turns.ids[library.timeline.following[library.turns.rows[turn.id]]])
    if reply is None or reply.role != "assistant" or (visibility.as_of and reply.timestamp > visibility.as_of):
        return []
    return [reply] if visibility.sieve.passes_turn(reply) and visibility.may_quote(reply.id) else []


def _is_the_query(episode: Episode, query: Query) -> bool:
    """A host may report a turn before it asks for that turn's context."""
    place = (episode.session_id, episode.turn_number)
    return query.turn_number is not None and place == (query.session_id, query.turn_number) and episode.role == "user"


def _is_filtered(visibility: Visibility, episode: Episode) -> bool:
    """A quotation must not bring in a fact that the caller's relation or least confidence left out."""
    if visibility.relations is None and not visibility.min_confidence:
        return False
    shown = [visibility.confidence(edge) is not None for edge in visibility.library.taught_by(episode.id)]
    return not all(shown) or (visibility.relations is not None and not shown)


def _echoes_stale_turn(visibility: Visibility, episode: Episode) -> bool:
    """The assistant teaches no facts, but repeats them: 'Leeds is a fine city to live in!'"""
    if episode.role != "assistant":
        return False
    library = visibility.library
    row = library.turns.rows[episode.id]
    for _ in range(_ECHO_REACH):
        if row in library.timeline.out_of_context:
            return True
        row = library.timeline.previous[row]
        if visibility.is_stale(library.turns.ids[row]):
            return True
    return False
