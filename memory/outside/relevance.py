"""Scores an outside event against what is known of a user, and words the starter for one that concerns them."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from config.schema import Settings
from experience_memory.wire.proactive import StarterType
from memory.background.grounds import is_delicate
from memory.facts.names import name_key
from memory.facts.relations import relations_where
from memory.outside.concerns import Concern, Text, destination, told
from memory.outside.events import SEVERITIES, OutsideEvent, link, one_line, quoted
from memory.proactive.suggestions import Proposal, Suggestion

NEWS_WEIGHTS = relations_where(lambda relation: relation.alerts.news)
_URGENCY = {"advisory": 0.5, "watch": 0.75, "warning": 0.95, "emergency": 1.0}
_ONLY_IN_SUMMARY = 0.72
_UNDATED_TRIP = 0.4
_ASKED_FOR = 0.8
_PLAIN_APPOINTMENT = 0.55
_LONGEST_SUMMARY = 2000
_FRESH = timedelta(days=3)
_DAY = timedelta(days=1)


class Scene(NamedTuple):
    concerns: Sequence[Concern]
    now: datetime
    settings: Settings
    generation: int = 0
    asked_for: bool = False
    """The user named this very point or ticker when they opted in, so it needs no fact."""


def suggestion_for(event: OutsideEvent, scene: Scene) -> Suggestion | str:
    """Or else why there is none."""
    if event.ends_at is not None and event.ends_at <= scene.now:
        return "it is over"
    return _RULES.get(event.source, _story)(event, scene) or "nothing that is known of the user bears on it"


def _best(event: OutsideEvent, scene: Scene) -> tuple[Concern, float] | None:
    texts = [(Text(text), 1.0) for text in (event.title, event.location, *event.tags) if text]
    texts.append((Text(event.summary[:_LONGEST_SUMMARY]), _ONLY_IN_SUMMARY))
    scored = (
        (concern, weight * prominence * _sureness(concern))
        for concern in scene.concerns
        if (weight := getattr(concern.alerts, event.source))
        for text, prominence in texts
        if concern.is_named_in(text)
    )
    return max(scored, key=lambda pair: pair[1], default=None)


def _sureness(concern: Concern) -> float:
    return (1 + concern.confidence) / 2


def _suggestion(
    event: OutsideEvent, kind: StarterType, text: str, relevance: float, why: Sequence[Concern] | str, until: datetime
) -> Suggestion:
    return Suggestion(
        type=kind,
        text=text,
        relevance=round(relevance, 4),
        key=event.key,
        why=why if isinstance(why, str) else " ".join(f"{told(concern.edge)}." for concern in why),
        about=() if isinstance(why, str) else tuple(concern.edge.id for concern in why),
        action="suggest_product" if event.source == "deal" else None,
        expires_at=until,
    )


def _story(event: OutsideEvent, scene: Scene) -> Suggestion | str | None:
    if event.source == "news" and event.starts_at and scene.now - event.starts_at > _FRESH:
        return "it is old news"
    if event.source == "email" and is_delicate(event.title):
        return "its subject is private"
    if (best := _best(event, scene)) is None:
        return None
    concern, relevance = best
    name, until = concern.names[0], event.ends_at or scene.now + _FRESH
    if event.source == "deal":
        text = f"{told(concern.edge)}, and there is an offer: {quoted(event.title)}.{link(event)}"
        details = {"offer": one_line(event.title), "item": concern.edge.object}
        buying = Proposal("make_purchase", "Shall I buy it?", details) if concern.relation.is_wish else None
        return replace(_suggestion(event, "opportunity", text, relevance, [concern], until), proposal=buying)
    if event.source == "email":
        kind: StarterType = "anticipation" if concern.relation.plan else "news"
        return _suggestion(
            event, kind, f"An email concerns {name}: {quoted(event.title)}.", relevance, [concern], until
        )
    return _suggestion(
        event, "news", f"News about {name}: {quoted(event.title)}.{link(event)}", relevance, [concern], until
    )


def _market(event: OutsideEvent, scene: Scene) -> Suggestion | str | None:
    if abs(event.change) < scene.settings.event_monitor.sources.market.change_threshold_percent:
        return "the move is below change_threshold_percent"
    text, until = f"{one_line(event.title)}.", scene.now + _DAY
    if best := _best(event, scene):
        return _suggestion(event, "news", text, best[1], [best[0]], until)
    return _suggestion(event, "news", text, _ASKED_FOR, "You asked me to watch it.", until) if scene.asked_for else None


def _weather(event: OutsideEvent, scene: Scene) -> Suggestion | str | None:
    threshold = scene.settings.event_monitor.sources.weather.severity_threshold
    if SEVERITIES.index(event.severity) < SEVERITIES.index(threshold):
        return "it is below severity_threshold"
    start = max(event.starts_at or scene.now, scene.now)
    end = event.ends_at or start + _DAY
    urgency, span = _URGENCY[event.severity], _span(event, scene)
    if scene.asked_for:
        text = f"Weather where you asked me to watch: {quoted(event.title)}{span}."
        return _suggestion(event, "alert", text, urgency, "You asked me to watch this place.", end)
    plans = [concern for concern in scene.concerns if concern.relation.plan]
    then = [plan for plan in plans if (at := plan.edge.occurred) and at.start <= end and start <= at.end]
    homes = [concern for concern in scene.concerns if concern.relation.home]
    trips = [plan for plan in plans if destination(plan.edge) and (plan in then or plan.edge.occurred is None)]
    place = next((concern for concern in (*homes, *trips) if _lies_in(concern, event.location)), None)
    if place is None:
        return None
    text = f"Weather for {place.names[0]}: {quoted(event.title)}{span}."
    at_home = [
        plan for plan in then if not destination(plan.edge) and _is_brief(plan) and not is_delicate(plan.edge.object)
    ]
    affected = at_home[:1] if place in homes else [place]
    text += "".join(f" It may affect your plan: {plan.edge.object}." for plan in affected)
    relevance = urgency * _sureness(place) * (1 if place in homes or place in then else _UNDATED_TRIP)
    alert = _suggestion(event, "alert", text, relevance, list(dict.fromkeys([place, *affected])), end)
    if not affected:
        return alert
    details = {"plan": affected[0].edge.object, "news": one_line(event.title)}
    return replace(alert, proposal=Proposal("share_information", "Shall I tell anyone who is joining you?", details))


def _is_brief(plan: Concern) -> bool:
    return plan.edge.occurred is not None and plan.edge.occurred.end - plan.edge.occurred.start < 7 * _DAY


def _lies_in(place: Concern, location: str) -> bool:
    """Portland, Oregon is in the 'Greater Portland Metro Area' and in 'Portland, OR', but not in 'Portland, Maine'."""
    held = name_key(place.edge.object.partition(",")[2])
    for area in location.split(";"):
        given = name_key(area.partition(",")[2].partition(",")[0])
        if place.is_named_in(Text(area)) and (not held or not given or _abbreviates(*sorted((held, given), key=len))):
            return True
    return False


def _abbreviates(short: str, full: str) -> bool:
    letters = iter(full)
    return short[0] == full[0] and all(letter in letters for letter in short)


def _calendar(event: OutsideEvent, scene: Scene) -> Suggestion | str | None:
    start = event.starts_at or scene.now
    ahead = start - scene.now
    if event.routine or is_delicate(event.title):
        return "it is routine, or private"
    if not timedelta(0) < ahead <= scene.settings.event_monitor.sources.calendar.lookahead_days * _DAY:
        return "it does not start within lookahead_days"
    best = _best(event, scene)
    if ahead > _DAY and not event.all_day and not (best and best[0].relation.plan):
        return "an appointment is mentioned only on the day before"
    text = f"Coming up {_moment(start, scene, all_day=event.all_day)}: {quoted(event.title)}. Anything to prepare?"
    if best and best[1] > _PLAIN_APPOINTMENT:
        return _suggestion(event, "anticipation", text, best[1], [best[0]], start)
    return _suggestion(event, "anticipation", text, _PLAIN_APPOINTMENT, "It is in your calendar.", start)


def _span(event: OutsideEvent, scene: Scene) -> str:
    start = event.starts_at if event.starts_at and event.starts_at > scene.now else None
    since = f", from {_moment(start, scene)}" if start else ""
    return "" if event.all_day else since + (f", until {_moment(event.ends_at, scene)}" if event.ends_at else "")


def _moment(moment: datetime, scene: Scene, *, all_day: bool = False) -> str:
    """Never 'tomorrow', since a starter may wait for a day."""
    zone = scene.settings.profile.timezone
    local = moment.astimezone(ZoneInfo(zone or "UTC"))
    return f"{local:%A} {local.day} {local:%B}" + ("" if all_day else f" at {local:%H:%M}{'' if zone else ' UTC'}")


_RULES: dict[str, Callable[[OutsideEvent, Scene], Suggestion | str | None]] = {
    "weather": _weather,
    "market": _market,
    "calendar": _calendar,
}
