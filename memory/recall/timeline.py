"""Who spoke each turn, when, and next to which others."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import ne

import numpy as np

from memory.episodes import Episode
from memory.recall.columns import Rows, with_room
from memory.recall.words import words_of

USER_VOICE, ASSISTANT_VOICE = 0, 1

_SITTING_GAP_SECONDS = 6 * 3600


class Timeline:
    """Columns beside the rows of the episodes' index, where row 0 means none.

    A sitting is a session's turns up to a long pause: some hosts keep one session for ever, or name none.
    """

    def __init__(self) -> None:
        self.previous: Rows = np.zeros(1, np.intp)
        self.following: Rows = np.zeros(1, np.intp)
        self.sitting: Rows = np.zeros(1, np.intp)
        self.voice: Rows = np.zeros(1, np.intp)
        self.time = np.zeros(1, np.float64)
        self.scope: Rows = np.zeros(1, np.intp)
        self.scopes: dict[str | None, int] = {None: 0}
        self.sittings = 0
        self.out_of_context: set[int] = set()
        self.turns_by_voice: Counter[int] = Counter()
        self.voices_by_name: dict[str, list[int]] = {}
        """Named speakers, under the first word of their name."""
        self._voices: dict[str | bool, int] = {False: USER_VOICE, True: ASSISTANT_VOICE}
        """By the speaker's name or, with none, by whether it is the assistant."""
        self._last: dict[str | None, tuple[int, int, float]] = {}
        self._size = 1

    def extend(self, episodes: Sequence[Episode]) -> None:
        """Add the episodes that took the index's next rows."""
        start = self._size
        self._size = end = start + len(episodes)
        times = np.array([episode.timestamp.timestamp() for episode in episodes])
        sessions = [episode.session_id for episode in episodes]
        previous, sittings = np.arange(start - 1, end - 1), np.zeros(len(episodes), np.intp)
        # Only the first of a run of turns in one sitting has to be looked up.
        breaks = np.fromiter(map(ne, sessions, sessions[1:]), np.bool_) | (abs(np.diff(times)) > _SITTING_GAP_SECONDS)
        for first, after in pairwise([0, *(np.flatnonzero(breaks) + 1).tolist(), len(episodes)] if episodes else ()):
            before, sitting, then = self._last.get(sessions[first], (0, 0, 0.0))
            if not before or abs(times[first] - then) > _SITTING_GAP_SECONDS:
                self.sittings += 1
                before, sitting = 0, self.sittings
            previous[first], sittings[first:after] = before, sitting
            self._last[sessions[first]] = (start + after - 1, sitting, times[after - 1])
        speakers = [episode.speaker or episode.role == "assistant" for episode in episodes]
        for speaker in dict.fromkeys(speakers):
            self._meet(speaker)
        voices = list(map(self._voices.__getitem__, speakers))
        self.turns_by_voice.update(voices)

        self.previous = with_room(self.previous, end)
        self.following = with_room(self.following, end)
        self.sitting = with_room(self.sitting, end)
        self.voice = with_room(self.voice, end)
        self.time = with_room(self.time, end)
        self.previous[start:end], self.sitting[start:end] = previous, sittings
        self.voice[start:end], self.time[start:end] = voices, times
        self.following[self.previous[start:end]] = np.arange(start, end)
        self.following[0] = 0
        self.scope = with_room(self.scope, end)
        if any(scopes := [episode.scope for episode in episodes]):
            self.scope[start:end] = [self.scopes.setdefault(scope, len(self.scopes)) for scope in scopes]

    def cut_before(self, rows: Sequence[int]) -> None:
        """What was said just before these is not at hand."""
        self.following[self.previous[rows]] = 0
        self.previous[rows] = 0
        self.out_of_context.update(rows)

    def around(self, rows: Rows, before: int, after: int) -> Rows:
        """A line for each distance from `-before` to `after`, holding the turn that far from each of the rows."""
        lines = [rows]
        for _ in range(before):
            lines.insert(0, self.previous[lines[0]])
        for _ in range(after):
            lines.append(self.following[lines[-1]])
        return np.array(lines)

    def _meet(self, speaker: str | bool) -> None:
        if isinstance(speaker, str) and speaker not in self._voices:
            voice = self._voices[speaker] = len(self._voices)
            for name in words_of(speaker)[:1]:
                self.voices_by_name.setdefault(name, []).append(voice)
