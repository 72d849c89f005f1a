"""Takes secrets out of turns as a conversation gives them: bare, in answer to a question, or repeated by the assistant.

What it knows of each conversation is in memory only, and for an hour.
"""

import re
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from cachetools import TTLCache

from adapters.nearby_secrets import bare_answer
from adapters.redaction import Redaction
from adapters.stated_secrets import MARKER
from experience_memory.wire.interactions import Interaction
from memory.scanning import holds_match
from memory.values import UserKey

if TYPE_CHECKING:
    from adapters.reader.tagger import Tagger

_REMEMBERED_SECONDS = 3600
_MOST_SESSIONS, _MOST_SECRETS = 20_000, 50
_TAIL, _NEAR = 300, 60
_CUE = re.compile(
    r"\b(?:p[as]{2,4}w|pass(?:es|code|phrase|port|key|e)?\b|pas?s?ord|pw|pin\b|puk|otp|2fa|cv[vc]|codes?\b|combo|"
    r"combinat|keys?\b|token|secre|segre|geheim|cred|log(?:s|ged)? ?(?:in|on)|sign ?in|unlock|lock|wi-?fi|wlan|"
    r"phrase|seed|recovery|"
    r"securit|seguri|seguran|sicher|sicurez|sécurit|maiden|first pet|nickname|memorable|safe word|"
    r"diceware|keypad|new one to be|iban|ssn|social\b|account|licen[cs]e|card\b|"
    r"contrase|clave|c[oó]di[gc]|senha|mdp|парол|пин|код|ключ|секрет|паспорт|снилс|инн\b)"
    r"|passw|kennw|wachtw|code\b|密[码碼钥保]|口令|验证码|身份证|パス|暗証|番号|合言葉|秘密|コード|\[redacted\]",
    re.IGNORECASE,
)
_ODD = re.compile(
    r"(?<![A-Za-z\d])(?!\d+(?:[a-z]{1,3})\b)(?=[!-~]{0,40}?[A-Za-z])(?=[!-~]{0,40}?\d)[A-Za-z\d][!-~]{5}"
    r"|\d{6}|\d{2,}[ .-]\d{2,}[ .-]\d{2}|\b[a-z]+(?:-[a-z]+){3}"
)


class _Conversation(NamedTuple):
    role: str = ""
    tail: str = ""
    """The end of the last turn, if it spoke of secrets."""
    before: str = ""
    """The same of the other speaker's turn before that."""
    secrets: tuple[str, ...] = ()

    def heard_by(self, role: str) -> str:
        return self.before if role == self.role else self.tail


class SecretFilter:
    def __init__(self, published: Path | None) -> None:
        """Without the reader's model, it goes by patterns alone."""
        self._published = published
        self._conversations: TTLCache[tuple[UserKey, str | None], _Conversation] = TTLCache(
            _MOST_SESSIONS, _REMEMBERED_SECONDS
        )
        self._lock = threading.Lock()

    def follows(self, user: UserKey, session_id: str | None) -> bool:
        with self._lock:
            return (user, session_id) in self._conversations

    def known(self, user: UserKey, session_id: str | None) -> str:
        """For another gateway to `learn`. It stays the same while the conversation has nothing to do with secrets."""
        known = self._conversation(user, session_id)
        return msgspec.json.encode(
            (session_id, known if known.tail or known.before else _Conversation(secrets=known.secrets))
        ).decode()

    def learn(self, user: UserKey, known: str) -> None:
        session_id, theirs = msgspec.json.decode(known, type=tuple[str | None, _Conversation])
        kept = _latest((*self._conversation(user, session_id).secrets, *theirs.secrets))
        with self._lock:
            self._conversations[user, session_id] = theirs._replace(secrets=kept)

    def is_quick(self, user: UserKey, turn: Interaction) -> bool:
        """Whether it needs no model."""
        return not _needs_reading(turn, self._conversation(user, turn.session_id))

    def redacted(self, user: UserKey, turns: Sequence[Interaction]) -> list[Redaction]:
        redactions = []
        for turn in turns:
            known, redaction = self._conversation(user, turn.session_id), Redaction(turn.text)
            before = known.heard_by(turn.role)
            found = list(bare_answer(before, turn.text)) if turn.role == "user" else []
            if self._published and _needs_reading(turn, known):
                tagged = self._tagger.secrets(turn.text, int(turn.role == "assistant"), before, _may_hold)
                found += [span for span in tagged if before or _is_near_a_cue(turn.text, *span)]
            redaction.remove_patterns(found)
            redactions.append(redaction)
            self.note(user, turn.session_id, turn.role, redaction.text, redaction.secrets)
        # Afterwards, so that sending a batch again gives the same turns.
        for turn, redaction in zip(turns, redactions, strict=True):
            redaction.remove_known(self._conversation(user, turn.session_id).secrets)
        return redactions

    def note(self, user: UserKey, session_id: str | None, role: str, text: str, secrets: Sequence[str] = ()) -> None:
        known, tail = self._conversation(user, session_id), text[-_TAIL:]
        kept = _latest((*known.secrets, *secrets))
        now = _Conversation(role, tail if _CUE.search(tail) else "", known.heard_by(role), kept)
        with self._lock:
            self._conversations[user, session_id] = now

    def _conversation(self, user: UserKey, session_id: str | None) -> _Conversation:
        with self._lock:
            return self._conversations.get((user, session_id), _Conversation())

    @cached_property
    def _tagger(self) -> "Tagger":
        """Only once it is needed, since it takes 80 MB."""
        from adapters.reader.tagger import Tagger

        assert self._published is not None
        return Tagger(self._published)


def _latest(secrets: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(secrets))[-_MOST_SECRETS:]


def _needs_reading(turn: Interaction, known: _Conversation) -> bool:
    """The assistant has no secrets of the user's but those that it was told."""
    before = known.heard_by(turn.role)
    return MARKER in before if turn.role == "assistant" else bool(before) or _may_hold(turn.text)


def _is_near_a_cue(text: str, start: int, end: int) -> bool:
    """In a long paste, the model takes many an odd name for a secret."""
    return len(text) <= _TAIL or _CUE.search(text, max(start - _NEAR, 0), end + _NEAR) is not None


def _may_hold(text: str) -> bool:
    return holds_match(_CUE, text) or holds_match(_ODD, text)
