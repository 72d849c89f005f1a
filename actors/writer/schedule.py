"""Whose turns are read next: by lane, then tenants in turn, a tenant's users in turn, and one job a user."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, get_args

from memory.values import UserKey

Lane = Literal["live", "imported", "again", "long"]
"""The last is for live turns that take seconds to read."""
ORDINARY: tuple[Lane, ...] = ("live", "imported", "again")
ONLY_LIVE: tuple[Lane, ...] = ("live",)
ONLY_LONG: tuple[Lane, ...] = ("long",)


class ReadingSchedule:
    def __init__(self) -> None:
        self._lanes: dict[Lane, dict[str, dict[UserKey, None]]] = {lane: {} for lane in get_args(Lane)}
        """In each lane the tenants in order, each with its users in order."""
        self._working: set[UserKey] = set()
        self._meanwhile: defaultdict[UserKey, set[Lane]] = defaultdict(set)
        self._changed = asyncio.Event()

    def add(self, user: UserKey, lane: Lane) -> None:
        if user in self._working:
            self._meanwhile[user].add(lane)
        else:
            self._lanes[lane].setdefault(user.tenant, {})[user] = None
            self._changed.set()

    async def next(self, lanes: Sequence[Lane] = ORDINARY) -> tuple[UserKey, Lane]:
        """The user is the caller's until `finished`."""
        while True:
            for lane in lanes:
                while tenants := self._lanes[lane]:
                    tenant = next(iter(tenants))
                    users = tenants.pop(tenant)
                    user = next(iter(users))
                    del users[user]
                    if users:
                        tenants[tenant] = users
                    if user not in self._working:
                        self._working.add(user)
                        return user, lane
                    self._meanwhile[user].add(lane)
            self._changed.clear()
            await self._changed.wait()

    def finished(self, user: UserKey) -> None:
        self._working.remove(user)
        for lane in self._meanwhile.pop(user, ()):
            self.add(user, lane)
