"""Open-Meteo: where a town is, and the severe days in its forecast. It issues no alerts, so thresholds stand in."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from adapters.feeds.asking import ask_json
from memory.facts.names import name_key
from memory.outside.events import SEVERITIES, OutsideEvent
from memory.values import digest

FORECAST_DAYS = 7

_PAST_DAYS = 14
_BEST_KNOWN = 3
"""How many times larger than its namesakes a town must be to be the one that is meant."""


class Point(msgspec.Struct, frozen=True):
    latitude: float
    longitude: float
    name: str = ""
    country_code: str = ""
    country: str = ""
    timezone: str = ""
    feature_code: str = "PPL"
    population: int = 0


class _Found(msgspec.Struct):
    results: list[Point] = []


class _Forecast(msgspec.Struct):
    daily: dict[str, list[Any]]
    utc_offset_seconds: int = 0


class _Hazard(NamedTuple):
    wording: str
    thresholds: tuple[float, float, float]
    """Of a watch, a warning and an emergency."""
    sign: int = 1


_HAZARDS = {
    "wind_gusts_10m_max": _Hazard("Gusts of up to {:.0f} km/h are forecast", (75, 90, 120)),
    "rain_sum": _Hazard("Up to {:.0f} mm of rain in a day is forecast", (50, 80, 150)),
    "snowfall_sum": _Hazard("Up to {:.0f} cm of snow in a day is forecast", (15, 25, 50)),
    "temperature_2m_max": _Hazard("Heat of up to {:.0f} °C is forecast", (37, 40, 46)),
    "temperature_2m_min": _Hazard("Cold down to {:.0f} °C is forecast", (20, 28, 40), -1),
}


async def locate(url: str, name: str, zone: str | None, contact: str | None) -> Point | None:
    """None for a whole country or state, and where namesakes cannot be told apart. `zone` is that of a resident."""
    found = await ask_json(url, {"name": name, "count": "20"}, _Found, contact)
    if not found.results or not found.results[0].feature_code.startswith("PPL"):
        return None
    towns = [point for point in found.results if point.feature_code.startswith("PPL")]
    towns = [town for town in towns if name_key(town.name) == name_key(name.partition(",")[0])] or towns[:1]
    towns = sorted([town for town in towns if town.timezone == zone] or towns, key=lambda town: -town.population)
    return towns[0] if len(towns) == 1 or towns[0].population > _BEST_KNOWN * towns[1].population else None


async def severe_days(url: str, latitude: float, longitude: float, contact: str | None) -> list[OutsideEvent]:
    query = {"latitude": f"{latitude:g}", "longitude": f"{longitude:g}", "daily": ",".join(_HAZARDS)}
    query |= {"timezone": "auto", "past_days": str(_PAST_DAYS), "forecast_days": str(FORECAST_DAYS)}
    forecast = await ask_json(url, query, _Forecast, contact)
    days = [date.fromisoformat(day) for day in forecast.daily.get("time", [])]
    offset, events = timedelta(seconds=forecast.utc_offset_seconds), []
    for variable, hazard in _HAZARDS.items():
        values = [
            (day, hazard.sign * (value or 0))
            for day, value in zip(days, forecast.daily.get(variable, []), strict=False)
        ]
        for is_severe, group in groupby(values, lambda pair: pair[1] >= hazard.thresholds[0]):  # noqa: B023
            # Days in a row are one event, named by the first. What has lasted for weeks is the climate.
            spell = list(group)
            if not is_severe or spell[0][0] == days[0]:
                continue
            worst = max(value for _, value in spell)
            severity = SEVERITIES[sum(worst >= threshold for threshold in hazard.thresholds)]
            event = OutsideEvent(
                source="weather",
                key=digest("forecast", latitude, longitude, variable, spell[0][0], severity),
                title=hazard.wording.format(hazard.sign * worst),
                severity=severity,
                starts_at=datetime.combine(spell[0][0], time(), UTC) - offset,
                ends_at=datetime.combine(spell[-1][0], time(23, 59), UTC) - offset,
            )
            events.append(event)
    return events
