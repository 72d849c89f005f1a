"""What one poll of each kind of source does. Imported when the first source is polled."""

import asyncio
import os
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from actors.actor import Actor
from actors.backoff import delay_after
from actors.logs import cause_of
from adapters.feeds.asking import own_host
from adapters.feeds.documents import Access, Documents
from adapters.feeds.market import Trades
from adapters.feeds.open_meteo import FORECAST_DAYS, Point
from adapters.feeds.parsing import Parser
from adapters.feeds.weather import WeatherServices
from experience_memory.wire.sources import SourceRequest
from memory.outside.concerns import destination
from memory.outside.events import OutsideEvent
from memory.outside.prices import Marks, moves, tickers_among
from memory.outside.relevance import Scene
from memory.outside.watches import Watch, wait_after
from memory.values import UserKey

_MOST_PLACES = 5
_LONGEST_RECONNECT = 120
_STEADY_SECONDS = 10

Batch = tuple[list[OutsideEvent], bool]
"""Events, with whether the user asked for them by naming their point or ticker."""


class Poll(NamedTuple):
    found: list[Batch]
    problem: str | None = None
    prices: Marks | None = None


class Pollers:
    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self._documents = Documents(Parser())
        self._services = WeatherServices()
        self._trades = Trades()
        self._tickers: dict[str, datetime] = {}
        """Until when each is wanted. A watch that is removed or switched off stops renewing its own."""
        self._stream_problem: str | None = None
        self._is_streaming = False

    async def poll(self, user: UserKey, request: SourceRequest, watch: Watch, scene: Scene) -> Poll:
        if request.kind == "weather":
            return await self._weather(request, scene)
        if request.kind == "market":
            return self._market(request, watch, scene)
        monitor = scene.settings.event_monitor
        url = request.url or str(monitor.sources.calendar.url)
        access = Access(
            url, monitor.private_hosts if request.url else own_host(url), request.username, request.password, user
        )
        if request.kind == "news":
            events = await self._documents.articles(access, monitor.sources.news.max_articles_per_poll)
        else:
            days, zone = monitor.sources.calendar.lookahead_days, scene.settings.profile.timezone or "UTC"
            events = await self._documents.occurrences(access, scene.now, days, zone, caldav=request.kind == "caldav")
        return Poll([(events, False)])

    async def _weather(self, request: SourceRequest, scene: Scene) -> Poll:
        """A place whose service is down does not hide the warnings for the others."""
        settings, now = scene.settings.event_monitor.sources.weather, scene.now

        async def at_point(latitude: float, longitude: float) -> Batch | None:
            return await self._services.events_at(Point(latitude, longitude), settings, now), True

        async def in_town(name: str, zone: str | None) -> Batch | None:
            point = await self._services.point_of(name, zone, settings, now)
            events = await self._services.events_at(point, settings, now) if point else []
            return ([replace(event, location=name) for event in events], False) if point else None

        if request.latitude is not None and request.longitude is not None:
            asking = [at_point(request.latitude, request.longitude)]
        else:
            homes = [concern.edge.object for concern in scene.concerns if concern.relation.home]
            asking = [in_town(home, scene.settings.profile.timezone) for home in homes[:_MOST_PLACES]]
        horizon = now + timedelta(days=FORECAST_DAYS)
        plans = (each.edge for each in scene.concerns if each.edge.occurred and each.edge.occurred.start < horizon)
        trips = sorted(set(filter(None, map(destination, plans)))) if settings.geocoding_url else []
        asking += [in_town(trip, None) for trip in trips[:_MOST_PLACES]]
        answers = await asyncio.gather(*asking, return_exceptions=True)
        found = [answer for answer in answers if isinstance(answer, tuple)]
        if error := next((answer for answer in answers if isinstance(answer, BaseException)), None):
            if not found:
                raise error
            return Poll(found, cause_of(error))
        return Poll(found, None if found else "no town of the user's is known for sure; give latitude and longitude")

    def _market(self, request: SourceRequest, watch: Watch, scene: Scene) -> Poll:
        names = tickers_among(scene.concerns) | request.symbols
        self._tickers |= dict.fromkeys(names, scene.now + 2 * wait_after("market", 0, scene.settings))
        self._renew_tickers()
        if self._tickers and not self._is_streaming:
            self._is_streaming = True
            self._actor.keep_running(self._stream())
        threshold = scene.settings.event_monitor.sources.market.change_threshold_percent
        events, marks = moves(names, self._trades.prices, watch.prices, threshold, scene.now)
        problem = None if self._trades.prices else self._stream_problem
        if self._trades.complaint and (unpriced := sorted(names.keys() - self._trades.prices.keys())):
            problem = f"no price for {', '.join(unpriced)}; {self._trades.complaint}"
        return Poll([(events, True)], problem if names else "no ticker of the user's is known; give symbols", marks)

    def _renew_tickers(self) -> None:
        now = self._actor.clock.now()
        self._tickers = {ticker: until for ticker, until in self._tickers.items() if until > now}
        if self._tickers.keys() != self._trades.wanted:
            self._trades.wanted = frozenset(self._tickers)

    async def _stream(self) -> None:
        failures = 0
        while self._trades.wanted and (market := self._actor.deployment.settings.event_monitor.sources.market).url:
            listening = asyncio.create_task(self._trades.listen(market.url, os.environ.get(market.api_key_env or "")))
            while not (await asyncio.wait([listening], timeout=_STEADY_SECONDS))[0]:
                failures, self._stream_problem = 0, None
                self._renew_tickers()
            if error := listening.exception():
                self._stream_problem = cause_of(error)
                failures += 1
                await asyncio.sleep(delay_after(failures + 3, _LONGEST_RECONNECT))
                self._renew_tickers()
        self._is_streaming = False
