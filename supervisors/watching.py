"""The health check of an actor: a call that is always pending, so that a death shows at once and a hang in time."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NoReturn

from actors.deployment import Deployment
from actors.shell import WATCH_SECONDS

_TICK_SECONDS = 2


async def keep_watching(watch: Callable[[float], Awaitable[None]], deployment: Deployment) -> NoReturn:
    """Raises Ray's error when the actor dies, and `TimeoutError` when it is a health check's interval late."""
    while True:
        answer, waited = asyncio.ensure_future(watch(WATCH_SECONDS)), 0
        try:
            # Ticks are counted, not time: a pause of the watcher itself must not be held against the actor.
            while not (await asyncio.wait([answer], timeout=_TICK_SECONDS))[0]:
                waited += _TICK_SECONDS
                if waited > WATCH_SECONDS + deployment.settings.observability.health_check.interval_seconds:
                    raise TimeoutError
        finally:
            answer.cancel()
        answer.result()
