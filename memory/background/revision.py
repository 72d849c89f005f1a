"""Looking over stored facts: plans whose time has passed, tastes that meet a trip, and organizations in the news.

Nothing here changes a fact. It only suggests asking, since the user alone knows.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlsplit

from config.schema import Settings
from memory.background.chains import TASTES
from memory.background.grounds import current, is_delicate, settings_about
from memory.background.origins import origin_of
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.names import name_key
from memory.facts.relations import PLANS, relations_where
from memory.outside.concerns import bare_name, destination, told
from memory.outside.events import quoted
from memory.proactive.suggestions import Suggestion
from memory.values import digest

CHECK_EVERY = timedelta(days=30)

_FOLLOW_UP = timedelta(days=10)
_SOON = timedelta(days=31)
_SITES = 2
_PUBLIC = relations_where(lambda relation: relation.public)
_CHANGED = (
    r"(?:(?:has been|was|is|gets) )?(?:acquired by|bought by|taken over by|renamed|dissolved|liquidated)"
    r"|(?:has )?(?:rebrand(?:s|ed)|merge[sd] with|change[sd] its name|file[sd] for (?:bankruptcy|chapter)"
    r"|cease[sd] (?:trading|operations)|(?:goes|went|gone) (?:bankrupt|out of business|into administration)"
    r"|(?:shuts?|close[sd]) down(?= after| amid| for good|[.,]|$))"
)
_UNSURE = re.compile(r"\?|\b(?:rumou?r\w*|den(?:y|ies|ied)|could|might|may|if|not|never|reportedly|false)\b", re.I)


class Finding(NamedTuple):
    """A search result."""

    title: str
    text: str
    url: str
    published: datetime | None


def batch_after(edges: Sequence[Edge], cursor: str, settings: Settings) -> tuple[list[Edge], bool]:
    """The next facts to revise, and whether others remain."""
    own = (edge for edge in edges if edge.status == "active" and edge.relation in (*_PUBLIC, *PLANS))
    rest = sorted((edge for edge in own if edge.id > cursor and not edge.negated), key=lambda edge: edge.id)
    size = settings.background.revision_batch_size
    return rest[:size], len(rest) > size


def ends_soon(edges: Sequence[Edge], now: datetime) -> bool:
    ends = (edge.occurred.end for edge in edges if edge.relation in PLANS and edge.occurred)
    return any(now < end < now + _SOON for end in ends)


def about_plans(
    batch: Sequence[Edge], edges: Sequence[Edge], now: datetime, settings: Settings
) -> Iterator[Suggestion]:
    holding = current(edges, now, settings)
    tastes = [edge for edge, _ in holding.values() if edge.relation in TASTES and edge.mechanism == "explicit"]
    for plan in batch:
        is_own = plan.relation in PLANS and (plan.subject_id, plan.mechanism) == (USER_ID, "explicit")
        if not is_own or plan.hedge in ("moderate", "strong") or is_delicate(plan.object):
            continue
        # One that reading again has found may have been brought up before, in other words.
        since = max(now - _FOLLOW_UP, plan.unearthed_at or now - _FOLLOW_UP)
        if plan.occurred and since < plan.occurred.end < now:
            yield Suggestion(
                type="revision",
                text=f"You had something planned: {plan.object}. Did it go ahead, and how was it?",
                relevance=plan.confidence * 0.8,
                key=digest("plan passed", plan.id),
                why="You told me of this plan, and its date has passed.",
                about=(plan.id,),
            )
        place = destination(plan) if plan.id in holding and not plan.unearthed_at else None
        for taste in [
            taste for taste in tastes if place and name_key(origin_of(taste.object) or "") == name_key(place)
        ][:1]:
            yield Suggestion(
                type="insight",
                text=f"{told(taste)}, and you are planning to go to {place}, its home. Shall we make room for it?",
                relevance=min(plan.confidence, taste.confidence),
                key=digest("taste on a trip", plan.id),
                why="You told me of both.",
                about=(plan.id, taste.id),
                expires_at=plan.expires_at,
            )


def public_name(edge: Edge, entities: Mapping[str, Entity], settings: Settings) -> str | None:
    """The name of an organization, which is all that a search may be told. One named after someone is not public."""
    entity = entities.get(edge.object_id or "")
    if entity is None or entity.type != "organization" or edge.relation not in _PUBLIC or edge.subject_id != USER_ID:
        return None
    people = (each for each in entities.values() if each.type in ("user", "person") and each.named)
    personal = {word for each in people for name in (each.name, *each.aliases) for word in name_key(name).split()}
    words = {word.removesuffix("'s") for word in name_key(entity.name).split()}
    may_leave = settings_about([entity], settings).privacy.sharing_min_level in ("L0", "L1")
    is_proper = not entity.name.islower() and re.fullmatch(r"\w[\w .&'’-]{1,80}", entity.name) is not None
    return entity.name if may_leave and is_proper and not words & personal and not is_delicate(entity.name) else None


def since_stated(edge: Edge, findings: Sequence[Finding]) -> list[Finding]:
    """What the user said after a report outranks it."""
    since = max(edge.last_said_at, edge.unearthed_at or edge.last_said_at)
    return [finding for finding in findings if finding.published and finding.published > since]


def reporting_a_change(name: str, findings: Sequence[Finding]) -> list[Finding]:
    it = rf"\b{re.escape(bare_name(name))}(?: (?:corp\w*|inc|ltd|llc|plc|gmbh)\.?)?"
    change = re.compile(rf"{it},? (?:{_CHANGED})|\b(?:acquires|acquired|buys) {it}(?= for\b| in\b|[.,]|$)", re.I)
    return [each for each in findings if change.search(each.title) and not _UNSURE.search(each.title)]


def about_a_change(edge: Edge, reports: Sequence[Finding]) -> Suggestion | None:
    """One site alone may be wrong."""
    if len({urlsplit(report.url).hostname for report in reports}) < _SITES:
        return None
    return Suggestion(
        type="revision",
        text=f"There are reports about {edge.object}: {quoted(reports[0].title)}. Has anything changed for you?",
        relevance=0.8,
        key=digest("public change", edge.id, edge.last_said_at),
        why=f"{told(edge)}, and I check now and then that public facts still hold.",
        about=(edge.id,),
    )
