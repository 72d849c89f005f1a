"""The part of proactivity that runs in a shard, beside the user's memory and the embedder: fit, and reminders."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import filterfalse
from weakref import WeakKeyDictionary, WeakValueDictionary

import msgspec
import numpy as np
from cachetools import LRUCache

from config.schema import Settings
from experience_memory.wire.proactive import Reminder, ReminderStatus
from experience_memory.wire.recall import ProfileRequest, Query
from memory.changes import Commit
from memory.errors import NotFoundError, UnavailableError
from memory.facts.graph import Edge
from memory.facts.relations import BIRTHDAYS
from memory.forgetting.quiet import Quiet, notes_of
from memory.ports.records import RecordStore
from memory.ports.vectors import Embedder, Vectors
from memory.proactive.bygones import Bygones, bygones_in
from memory.proactive.fit import Opening, Talk, openings
from memory.proactive.gaps import Gap
from memory.proactive.reminders import KIND, Choices, bearing_on, birthdays_in, noted, reminders_of
from memory.proactive.stirring import in_doubt, is_any_lost, stirs
from memory.recall.block import Note
from memory.recall.library import Library
from memory.records import Record
from memory.values import UserKey, digest

_CACHED_VECTORS = 4096
_LEAST_TOKENS = 150
"""A smaller block is left to what was asked for."""
_CHOICES_SECONDS = 0.25


@dataclass
class _Outlook:
    versions: range
    """Those of the library for which it holds."""
    birthdays: list[Edge] | None = None
    bygones: Bygones | None = None
    in_doubt: Sequence[str] = ()
    """For the last of those versions, it holds only if none of these people is lost."""


class Attention:
    def __init__(self, records: RecordStore, embedder: Embedder) -> None:
        self._records = records
        self._embedder = embedder
        self._vectors: LRUCache[str, Vectors] = LRUCache(_CACHED_VECTORS)
        self._outlooks: WeakKeyDictionary[Library, _Outlook] = WeakKeyDictionary()
        self._libraries: WeakValueDictionary[UserKey, Library] = WeakValueDictionary()
        self._choices: WeakKeyDictionary[Library, dict[str, ReminderStatus]] = WeakKeyDictionary()

    async def openings(self, library: Library, talk: Talk, now: datetime, settings: Settings) -> list[Opening]:
        return await openings(library, talk, self._embed, now, settings)

    def expect(self, user: UserKey, commit: Commit) -> None:
        """Call it before the library applies the commit. Most leave what was worked out from the library standing."""
        library = self._libraries.get(user)
        if library is not None and library.head.version + 1 == commit.head.version:
            outlook = self._outlook(library)
            if not stirs(commit, library, outlook.bygones or Bygones()):
                outlook.versions = range(library.head.version, commit.head.version + 1)
                outlook.in_doubt = list(in_doubt(commit, library))

    def bygones(self, library: Library) -> Bygones:
        outlook = self._outlook(library)
        if outlook.bygones is None:
            # An expected commit was not judged against these.
            outlook.bygones, outlook.versions = (
                bygones_in(library),
                range(library.head.version, library.head.version + 1),
            )
        return outlook.bygones

    def may_ask(self, gap: Gap, library: Library) -> bool:
        ids = (*gap.about, *(entity.id for entity in gap.entities))
        is_muted = Quiet(library.head.mutes).holds_back_any(ids, library.edges)
        return not is_muted and self.bygones(library).ids.isdisjoint(ids)

    async def reminders(self, user: UserKey, library: Library, now: datetime, settings: Settings) -> list[Reminder]:
        self._libraries[user] = library
        choices = await self._chosen(user, library) if self._birthdays_in(library) else {}
        return reminders_of(self._birthdays_in(library), library, choices, now, settings)

    async def notes(
        self, user: UserKey, library: Library, request: ProfileRequest, now: datetime, settings: Settings
    ) -> list[Note]:
        self._libraries[user] = library
        told = notes_of(library.head, reversed(library.episodes.values()), now)
        return [*told, *await self._reminding(user, library, request, now, settings)]

    async def _reminding(
        self, user: UserKey, library: Library, request: ProfileRequest, now: datetime, settings: Settings
    ) -> list[Note]:
        """A query gets the reminders of those it names; a profile, or a query that looks ahead, those that are near."""
        if request.audience == "group" or request.max_tokens < _LEAST_TOKENS or not self._birthdays_in(library):
            return []
        if isinstance(request, Query) and (request.as_of or request.relation not in (None, *BIRTHDAYS)):
            return []
        with suppress(UnavailableError, TimeoutError):
            async with asyncio.timeout(_CHOICES_SECONDS):
                choices = await self._chosen(user, library)
            birthdays, only_soon = self._birthdays_in(library), True
            if isinstance(request, Query):
                theirs, only_soon = bearing_on(request, birthdays, library)
                birthdays = birthdays if only_soon else theirs
            return noted(reminders_of(birthdays, library, choices, now, settings), now, settings, only_soon=only_soon)
        return []

    async def choose(self, user: UserKey, library: Library, reminder_id: str, status: ReminderStatus) -> None:
        if all(edge.subject_id != reminder_id for edge in self._birthdays_in(library)):
            raise NotFoundError("this user has no reminder with that id")
        await self._chosen(user, library)
        record = Record(kind=KIND, key=reminder_id, body=msgspec.json.encode(status), about=(reminder_id,))
        await self._records.write_records(user, [record], generation=library.head.generation)
        self._choices[library][reminder_id] = status

    def _outlook(self, library: Library) -> _Outlook:
        version = library.head.version
        outlook = self._outlooks.get(library)
        if outlook and outlook.in_doubt and version == outlook.versions[-1]:
            doubted, outlook.in_doubt = outlook.in_doubt, ()
            outlook = None if is_any_lost(doubted, library) else outlook
        if outlook is None or version not in outlook.versions:
            outlook = self._outlooks[library] = _Outlook(range(version, version + 1))
        return outlook

    def _birthdays_in(self, library: Library) -> list[Edge]:
        outlook = self._outlook(library)
        if outlook.birthdays is None:
            birthdays = filterfalse(Quiet(library.head.mutes).holds_back, birthdays_in(library))
            outlook.birthdays = [edge for edge in birthdays if edge.id not in self.bygones(library).ids]
        return outlook.birthdays

    async def _chosen(self, user: UserKey, library: Library) -> Choices:
        if library not in self._choices:
            stored = await self._records.records(user, KIND)
            self._choices.setdefault(library, {record.key: msgspec.json.decode(record.body) for record in stored})
        return self._choices[library]

    async def _embed(self, texts: Sequence[str]) -> Vectors:
        """Most of them are the same cues for everyone."""
        keys = [digest(text) for text in texts]
        found = {key: self._vectors[key] for key in keys if key in self._vectors}
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            found.update(zip(missing, await self._embedder.embed(list(missing.values())), strict=True))
            self._vectors.update({key: found[key] for key in missing})
        return np.array([found[key] for key in keys])
