"""Birthday reminders. They are computed from the graph, so they follow every correction and forgetting."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta

from config.schema import Settings
from experience_memory.wire.proactive import Reminder, ReminderStatus
from experience_memory.wire.recall import Query
from memory.facts.graph import USER_ID, Edge, Entity
from memory.facts.relations import BIRTHDAYS
from memory.proactive.circle import closeness, holds, lost_among, spoken
from memory.proactive.hours import day_words, local_day, start_of
from memory.proactive.overrides import own_rules
from memory.proactive.risk import response_to
from memory.recall.block import Note
from memory.recall.library import Library
from memory.recall.passages import clipped
from memory.recall.words import keywords_of, words_of
from memory.time.birthdays import next_birthday, parse_birthday

KIND = "reminders"
ACTION = "create_reminder"
Choices = Mapping[str, ReminderStatus]
"""What the user made of each reminder, by its id, which is that of the person."""

_NOTICE_DAYS = 7
_SOON = timedelta(days=31)
_MOST_NOTED = 3
_LEAP_DAY = "February 29, marked on February 28"
_LOOKING_AHEAD = frozenset(keywords_of(["birthday", "gift", "reminder", "upcoming"]))


def birthdays_in(library: Library) -> list[Edge]:
    """The whole dates of birth of those who are in the user's life."""
    birthdays = [
        edge
        for edge in library.edges.values()
        if edge.relation in BIRTHDAYS and holds(edge) and edge.subject_id != USER_ID
        if (born := parse_birthday(edge.object)) and born.month and born.day
        if closeness(library.entities[edge.subject_id], library.edges_of(edge.subject_id))
    ]
    lost = lost_among([library.entities[edge.subject_id] for edge in birthdays], library)
    return [edge for edge in birthdays if edge.subject_id not in lost]


def notice_day(birthday: date, person: Entity, settings: Settings) -> date:
    """From when the user is reminded of it."""
    lookaheads = (rule.settings.starters.types.anticipation.lookahead_days for rule in own_rules(settings, [person]))
    return birthday - timedelta(days=min(_NOTICE_DAYS, *lookaheads))


def reminders_of(
    birthdays: Sequence[Edge], library: Library, choices: Choices, now: datetime, settings: Settings
) -> list[Reminder]:
    """The soonest first."""
    reminders, today = [], local_day(now, settings.profile)
    for edge in birthdays:
        person, born = library.entities[edge.subject_id], parse_birthday(edge.object)
        rules = own_rules(settings, [person])
        response = response_to(ACTION, edge.confidence, rules)
        if born is None or (day := next_birthday(born, today)) is None:
            continue
        if response == "defer" and person.id not in choices:
            continue
        who, when = spoken(person), day_words(day) if day.day == born.day else _LEAP_DAY
        reminders.append(
            Reminder(
                id=person.id,
                text=f"{who[0].upper()}{who[1:]}'s birthday is on {when}.",
                subject=person.name,
                date=day,
                due_at=start_of(day, settings.profile),
                fires_on=notice_day(day, person, settings),
                status=choices.get(person.id, "active" if response == "auto_execute" else "suggested"),
                edge_id=edge.id,
            )
        )
    return sorted(reminders, key=lambda reminder: (reminder.date, reminder.id))


def birthday_told(reminder: Reminder) -> str:
    """Its day in words, which for February 29 say more than its date does."""
    return _LEAP_DAY if _LEAP_DAY in reminder.text else day_words(reminder.date)


def bearing_on(query: Query, birthdays: Sequence[Edge], library: Library) -> tuple[list[Edge], bool]:
    """The birthdays of those whom the query names, and whether it asks about any that are coming."""
    words = words_of(clipped(query.text or ""))
    named = {*library.directory.mentioned(words), *(library.directory.named(query.entity) if query.entity else ())}
    theirs = [edge for edge in birthdays if edge.subject_id in named]
    return theirs, not theirs and not _LOOKING_AHEAD.isdisjoint(keywords_of(words))


def noted(reminders: Iterable[Reminder], now: datetime, settings: Settings, *, only_soon: bool) -> list[Note]:
    today = local_day(now, settings.profile)
    shown = [each for each in reminders if each.status == "active" and not (only_soon and each.date > today + _SOON)]
    lines = [
        f"Birthday reminder for {each.subject} ({'today' if each.date == today else birthday_told(each)}): "
        + (f"fires {day_words(each.fires_on)}" if each.fires_on > today else "due now")
        for each in shown[:_MOST_NOTED]
    ]
    return [Note("active_reminders", "; ".join(lines))] if lines else []
