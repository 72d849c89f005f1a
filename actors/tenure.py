"""How an actor whose node was cut off learns that it must end. Ray cannot tell it, and its successor may be at work.

Only the writers' commits are fenced by the store. Without this, two engines could each fire the same reminder.
"""

import asyncio
import secrets
import time
from contextlib import suppress

from actors.backoff import persistently
from actors.cluster import Directory
from actors.roles import Address
from memory.errors import UnavailableError
from memory.ports.coordination import Coordination

_LOOK_SECONDS = 1
_ANSWER_SECONDS = 2
_CUT_OFF_SECONDS = 7
_FEWEST_TRIES = 2
"""A pause of the process itself must not count as being cut off."""
_KEPT_SECONDS = 10 * 365 * 86400


class Tenure:
    def __init__(self, store: Coordination, address: Address) -> None:
        self._store = store
        self._key = f"actor {address.name}"
        self._life = secrets.token_hex(8)

    async def begin(self) -> None:
        await persistently("starting", self._store.open)
        await persistently("starting", lambda: self._store.put(self._key, self._life, _KEPT_SECONDS))

    async def ended(self) -> str:
        """Returns the reason. An outage of the store alone, or of Ray's head alone, is none."""
        directory, heard_at, tries = Directory(), time.monotonic(), 0
        while tries < _FEWEST_TRIES or time.monotonic() - heard_at < _CUT_OFF_SECONDS:
            await asyncio.sleep(_LOOK_SECONDS)
            is_heard = False
            with suppress(UnavailableError, TimeoutError):
                if await asyncio.wait_for(self._store.get(self._key), _ANSWER_SECONDS) not in (None, self._life):
                    return "another has been started in its place"
                is_heard = True
            if is_heard or await directory.names(_LOOK_SECONDS) is not None:
                heard_at, tries = time.monotonic(), 0
            else:
                tries += 1
        return "it reaches neither the graph store nor Ray's head"
