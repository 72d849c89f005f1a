"""The starters that birthdays, dated plans and wishes bring, each with the days on which it may be sent."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from experience_memory.wire.proactive import Reminder
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.relations import PASTIMES, PLANS, WISHES
from memory.proactive.circle import INNER_CIRCLE, closeness, spoken
from memory.proactive.doubts import as_said
from memory.proactive.gaps import plan_words
from memory.proactive.hours import day_words, start_of
from memory.proactive.overrides import own_rules
from memory.proactive.reminders import birthday_told, notice_day
from memory.proactive.standing import Facts
from memory.proactive.suggestions import Proposal, Suggestion
from memory.proactive.tact import is_sensitive_fact
from memory.time.telling import on_their_clock
from memory.values import digest

_DAY = timedelta(days=1)
_WISH_IS_FRESH = timedelta(days=7)
_MOST_IDEAS = 2
_MONITORING = "spawn_monitoring_task"
_SHOPPING = re.compile(r"\b(?:buy|buying|purchase|shopping for|saving (?:up )?for|market for|a new|deals?)\b", re.I)
_NO_PRODUCT = re.compile(r"^to |\b(?:presents?|gifts?|jobs?|kids|children|baby|divorce|something)\b", re.IGNORECASE)


class Window(NamedTuple):
    opens: datetime
    closes: datetime
    suggestion: Suggestion
    reminder: str = ""
    """The reminder that it offers to set."""


def windows(facts: Facts, reminders: Iterable[Reminder]) -> Iterator[Window]:
    for reminder in reminders:
        if reminder.status != "dismissed" and reminder.edge_id in facts.edges:
            yield from _of_birthday(reminder, facts)
    for edge in facts.among(PLANS, USER_ID, facts.now - _DAY):
        yield from _of_plan(edge, facts)
    for edge in facts.among(WISHES, since=facts.now - _WISH_IS_FRESH):
        yield from _of_wish(edge, facts)


def _of_birthday(reminder: Reminder, facts: Facts) -> Iterator[Window]:
    edge = facts.edges[reminder.edge_id]
    person, day = facts.entities[edge.subject_id], reminder.date
    near = closeness(person, facts.edges_of(person.id))
    who = spoken(person)
    told = birthday_told(reminder)
    told = f"{day:%A}, {told}" if told == day_words(day) else told
    coming = f"{who[0].upper()}{who[1:]}'s birthday is on {told}."

    def window(stage: str, first: date, last: date, text: str, ideas: Sequence[Edge] = ()) -> Window:
        proposal = None
        if ideas:
            details = {"for": person.name, "ideas": ", ".join(idea.object for idea in ideas), "by": day.isoformat()}
            proposal = Proposal("suggest_product", f"Shall I look for a present for {who}?", details)
        elif first == day:
            details = {"to": person.name, "about": "birthday"}
            proposal = Proposal("send_message_on_behalf", f"Shall I send {who} your good wishes?", details)
        suggestion = Suggestion(
            type="anticipation",
            text=text,
            relevance=round(0.55 + 0.4 * near, 2),
            key=digest("birthday", person.id, day, stage),
            why=f"You told me on {_day_said(edge, facts)} when {who}'s birthday is.",
            about=(edge.id, *(idea.id for idea in ideas)),
            proposal=proposal,
        )
        profile = facts.settings.profile
        return Window(start_of(first, profile), start_of(last + _DAY, profile), suggestion)

    first, fires_on = day - _lookahead(facts, [person]), notice_day(day, person, facts.settings)
    if reminder.status == "suggested":
        # Under the keys of the stages below, so that a yes is not followed at once by the same news.
        for stage, start, end in (("notice", first, fires_on - _DAY), ("reminder", fires_on, day)):
            offer = window(stage, start, end, f"{coming} Shall I keep a reminder for it?")
            yield offer._replace(reminder=reminder.id)
        return
    lacks_gift = near >= INNER_CIRCLE and not facts.gift_plans(person)
    ideas = _ideas(person, facts) if lacks_gift else []
    if lacks_gift:
        text = f"{coming} {_prompt(who, ideas) or 'Want to think about a present while there is still time?'}"
        yield window("notice", first, fires_on - _DAY, text, ideas)
    yield window("reminder", fires_on, day - _DAY, f"A reminder: {coming} {_prompt(who, ideas)}".strip(), ideas)
    yield window("day", day, day, f"It's {who}'s birthday today.")


def _ideas(person: Entity, facts: Facts) -> list[Edge]:
    """What they want, or else what they like."""
    for relations in (WISHES, PASTIMES):
        edges = facts.among(relations, person.id)
        fitting = [edge for edge in edges if facts.confidence(edge) >= 0.5 and not is_sensitive_fact(edge)]
        if fitting:
            return sorted(fitting, key=lambda edge: (-edge.confidence, edge.id))[:_MOST_IDEAS]
    return []


def _prompt(who: str, ideas: list[Edge]) -> str:
    if not ideas:
        return ""
    if ideas[0].relation in WISHES:
        return f"If you're after a present, you mentioned that {who} might like {' or '.join(map(as_said, ideas))}."
    return f"If you're after a present, {who} likes {' and '.join(edge.object for edge in ideas)}."


def _of_plan(edge: Edge, facts: Facts) -> Iterator[Window]:
    day = facts.day_of(edge)
    if day is None or edge.occurred is None or edge.hedge not in ("none", "mild") or is_sensitive_fact(edge):
        return
    length, profile = edge.occurred.end - edge.occurred.start, facts.settings.profile
    # What the user has only just spoken of needs no bringing up.
    opens = max(start_of(day - _lookahead(facts, facts.concerned([edge.id])), profile), edge.last_said_at + 2 * _DAY)
    if length > timedelta(days=32):
        return
    is_exact = length <= 1.1 * _DAY and edge.occurred.told in ("", day.isoformat())
    when = f"on {day:%A}, {day_words(day)}" if is_exact else f"around {day_words(day)}"
    when = f"in {day:%B}" if length.days > 20 else when
    name, details = plan_words(edge), {"title": edge.object, "date": day.isoformat()}
    suggestion = Suggestion(
        type="anticipation",
        text=f"{name[0].upper()}{name[1:]} is coming up {when}. Anything I can help get ready?",
        relevance=0.7,
        key=digest("plan", edge.id, day),
        why=f"You told me about it on {_day_said(edge, facts)}.",
        about=(edge.id,),
        proposal=Proposal("modify_calendar", "Shall I put it in your calendar?", details) if is_exact else None,
    )
    yield Window(opens, start_of(day, profile), suggestion)


def _of_wish(edge: Edge, facts: Facts) -> Iterator[Window]:
    """Something to buy: what someone close would like, or what the user has said that they will shop for."""
    person, thing = facts.entities[edge.subject_id], edge.object.removeprefix("to buy ")
    is_close = closeness(person, facts.edges_of(person.id)) >= INNER_CIRCLE
    is_to_buy = _SHOPPING.search(edge.quote) if person.id == USER_ID else is_close
    if not is_to_buy or edge.scope or _NO_PRODUCT.search(thing) or is_sensitive_fact(edge):
        return
    whose = "" if person.id == USER_ID else f" for {spoken(person)}"
    question = f"Shall I watch for offers on {thing}{whose}?"
    suggestion = Suggestion(
        type="opportunity",
        text=question,
        relevance=0.65,
        key=digest("monitoring", edge.id),
        why=f"You told me of this wish on {_day_said(edge, facts)}.",
        about=(edge.id,),
        action=_MONITORING,
        proposal=Proposal(_MONITORING, question, {"query": thing, "for": person.name}),
    )
    yield Window(edge.last_said_at, edge.last_said_at + _WISH_IS_FRESH, suggestion)


def _day_said(edge: Edge, facts: Facts) -> str:
    return day_words(on_their_clock(edge.last_said_at, facts.settings.profile.timezone).date())


def _lookahead(facts: Facts, entities: Iterable[Entity]) -> timedelta:
    rules = own_rules(facts.settings, entities)
    return timedelta(days=min(rule.settings.starters.types.anticipation.lookahead_days for rule in rules))
