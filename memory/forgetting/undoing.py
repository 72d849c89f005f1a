"""Which evidence goes when a fact, an entity or some turns are forgotten, and what must change in the rest."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec.structs import replace

from config.schema import Settings
from memory.episodes import Episode
from memory.facts.claims import Mention
from memory.facts.corrections import SIDES, Occasion, restated
from memory.facts.graph import Edge, Evidence
from memory.facts.kindred import are_kindred
from memory.facts.ledger import Ledger
from memory.facts.names import thing_key
from memory.facts.people import Person, mention_key
from memory.facts.relations import SAME_AS, relation_named
from memory.facts.roles import ROLES, role_words
from memory.facts.sameness import same_value
from memory.forgetting.words import Phrase
from memory.values import digest


def with_earlier_versions(ledger: Ledger, edges: Iterable[Edge]) -> list[Edge]:
    """What a fact corrected is a version of it. What it merely followed, as one home does another, is not."""
    closed = defaultdict(list)
    for edge in ledger.edges.values():
        if edge.closed_by:
            closed[ledger.evidence[edge.closed_by].occasion].append(edge)
    found = {edge.id: edge for edge in edges}
    waiting = list(found.values())
    while waiting:
        edge = waiting.pop()
        for item in map(ledger.evidence.__getitem__, edge.evidence_ids):
            for old in closed[item.occasion]:
                is_like = old.subject_id == edge.subject_id and are_kindred(old.relation, edge.relation)
                is_amended = old.status == "retracted" or (item.claim.replaces and item.claim.stance != "started")
                if old.id not in found and (item.source == "correction" or (is_like and is_amended)):
                    found[old.id] = old
                    waiting.append(old)
    return list(found.values())


def evidence_of_fact(ledger: Ledger, edge: Edge) -> set[str]:
    """With what ended it, or said the opposite."""
    fact = ledger.testimony[edge.evidence_ids[0]]
    same = (key for key in ledger.slots[fact.slot] if same_value(fact, ledger.testimony[key]))
    return {*edge.evidence_ids, *(key for key in same if not _supports_another(ledger, key, edge))}


def with_stand_ins(ledger: Ledger, ids: set[str]) -> set[str]:
    """What was said of 'Anna' where there are two, and nothing showed which, may be of the one who is forgotten."""
    names = {key for person in ledger.cast.people if person.id in ids for key in person.keys}
    return ids | {person.id for person in ledger.cast.people if person.vague and not names.isdisjoint(person.keys)}


def evidence_of_entities(ledger: Ledger, ids: Collection[str]) -> set[str]:
    doomed = {item.id for item in ledger.evidence.values() if any(ledger.party(item, side).id in ids for side in SIDES)}
    return doomed | {_source(key) for key, person in ledger.cast.of.items() if person.id in ids}


def evidence_of_turns(ledger: Ledger, gone: Collection[str], episodes: Mapping[str, Episode]) -> set[str]:
    """With the objects that later turns only pointed at, and the edits of facts that nothing else has told."""
    doomed = {key for episode_id in gone for key in ledger.by_occasion.get(episode_id, ())}
    said = defaultdict(list)
    for episode in filter(None, map(episodes.get, gone)):
        said[episode.session_id].append(episode.text)
    for item in ledger.evidence.values():
        own, thing = episodes.get(item.episode_id or ""), item.claim.object
        if own and item.id not in doomed and own.session_id in said and not (thing.is_someone or item.targets):
            phrase = Phrase(thing.name)
            if not item.kept and not phrase.is_in(own.text) and phrase.is_in("\n".join(said[own.session_id])):
                doomed.add(item.id)
    for edit in sorted((ledger.evidence[key] for key in ledger.corrections), key=lambda item: item.position):
        edge = ledger.edges.get(ledger.edge_of.get(edit.id, ""))
        basis = edit.targets or [key for key in (edge.evidence_ids if edge else ()) if key not in ledger.corrections]
        if basis and doomed.issuperset(basis):
            doomed |= {key for key in ledger.by_occasion[edit.occasion] if not _is_link(ledger.evidence[key])}
    return doomed | {item.id for item in ledger.evidence.values() if item.targets and doomed.issuperset(item.targets)}


def keeping_closed(ledger: Ledger, doomed: set[str], occasion: Occasion) -> list[Evidence]:
    """Forgetting where someone lives now does not move them back to where they lived before."""
    closed = [edge for edge in ledger.edges.values() if edge.closed_by in doomed and edge.valid_to is not None]
    return [
        replace(
            occasion.evidence(
                0, replace(restated(ledger, edge), stance="retracted" if edge.status == "retracted" else "ended")
            ),
            id=f"{digest(edge.id, occasion.now)}-0",
            said_at=max(edge.valid_to or edge.last_said_at, edge.last_said_at),
            targets=edge.evidence_ids,
        )
        for edge in closed
        if doomed.isdisjoint(edge.evidence_ids)
    ]


def undo(
    ledger: Ledger,
    doomed: set[str],
    texts: Mapping[str, str],
    settings: Settings,
    added: Iterable[Evidence] = (),
    roleless: Collection[str] = (),
) -> None:
    """`texts` are the turns that stay. The people in `roleless` stay, without what they were to the user."""
    doomed, changed = set(doomed), dict[str, Evidence]()
    for person in [each for each in ledger.cast.people if not doomed.isdisjoint(map(_source, each.mentions))]:
        left = [key for key in person.mentions if _source(key) not in doomed]
        known = _still_known(person, left, ledger, texts, keeps_role=person.id not in roleless)
        if known is None:
            doomed.update(map(_source, left))
            continue
        for key, mention in _mentions_anew(person, left, known, ledger, doomed):
            item = changed.get(_source(key)) or ledger.evidence[_source(key)]
            changed[item.id] = replace(item, claim=replace(item.claim, **{key.partition(":")[2]: mention}))
    doomed |= _idle_links(ledger, doomed)
    ledger.change(settings, [*added, *(item for key, item in changed.items() if key not in doomed)], doomed)


def _still_known(
    person: Person, left: Collection[str], ledger: Ledger, texts: Mapping[str, str], *, keeps_role: bool
) -> Mention | None:
    """A turn that says "she" has its name and role from another, and must lose them with that other."""
    told = [ledger.evidence[_source(key)] for key in left]
    told = [item for item in told if item.source != "correction" or not (_is_link(item) or item.claim.quote == "")]
    said = "\n".join(f"{texts.get(item.episode_id or '', '')} {item.claim.quote}" for item in told)
    names = (getattr(item.claim, side).name for item in told for side in SIDES)
    name = next((each for each in names if each in person.aliases and Phrase(each).is_in(said)), "")
    role = person.role if keeps_role else ""
    is_stated = any(relation_named(item.claim.relation).is_tie for item in told)
    if role and not (is_stated or any(Phrase(word).is_in(said) for word in (role_words(role), *ROLES[role].synonyms))):
        role = ""
    return Mention(name=name, type="pet" if person.pet else "person", role=role) if name or role else None


def _mentions_anew(
    person: Person, left: Collection[str], known: Mention, ledger: Ledger, doomed: set[str]
) -> Iterator[tuple[str, Mention]]:
    """All point at the first of them, so that they stay one person with less to tell them by."""
    sides = [key for key in left if key.partition(":")[2] in SIDES]
    has_lost = (person.name and not known.name) or (person.role and not known.role)
    for key in sides:
        item = ledger.evidence[_source(key)]
        mention: Mention = getattr(item.claim, key.partition(":")[2])
        is_new_name = _is_link(item) and key == mention_key(item.id, "object")
        if not is_new_name and (has_lost or _source(mention.anchor) in doomed):
            yield (
                key,
                replace(
                    mention,
                    name=(known.name and item.source != "correction" and mention.name) or known.name,
                    role=mention.role and known.role,
                    owner=mention.owner if known.role else None,
                    anchor="" if key == sides[0] else sides[0],
                    pin=person.id if key == sides[0] and has_lost and not known.name else mention.pin,
                ),
            )


def _idle_links(ledger: Ledger, doomed: set[str]) -> set[str]:
    """Merges of things, one of whose names nothing uses any more."""
    links = [item for item in ledger.evidence.values() if _is_link(item) and not item.claim.object.is_someone]
    others = (item for item in ledger.evidence.values() if links and item.id not in doomed and not _is_link(item))
    used = {thing_key(getattr(item.claim, side).name) for item in others for side in SIDES}
    return {link.id for link in links if not all(thing_key(getattr(link.claim, side).name) in used for side in SIDES)}


def _supports_another(ledger: Ledger, key: str, edge: Edge) -> bool:
    other = ledger.edge_of.get(key, edge.id)
    return other != edge.id and ledger.edges[other].status == "active"


def _is_link(item: Evidence) -> bool:
    return item.claim.relation == SAME_AS


def _source(mention: str) -> str:
    return mention.partition(":")[0]
