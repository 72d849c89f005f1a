"""Replacing secrets before a turn is stored, logged or sent anywhere.

This runs on the report path. Each rule names literal cues, so that an ordinary turn costs a few substring searches
and no regular expression.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from string import digits

from detect_secrets.plugins.artifactory import ArtifactoryDetector
from detect_secrets.plugins.aws import AWSKeyDetector
from detect_secrets.plugins.azure_storage_key import AzureStorageKeyDetector
from detect_secrets.plugins.discord import DiscordBotTokenDetector
from detect_secrets.plugins.github_token import GitHubTokenDetector
from detect_secrets.plugins.gitlab_token import GitLabTokenDetector
from detect_secrets.plugins.mailchimp import MailchimpDetector
from detect_secrets.plugins.pypi_token import PypiTokenDetector
from detect_secrets.plugins.sendgrid import SendGridDetector
from detect_secrets.plugins.slack import SlackDetector
from detect_secrets.plugins.square_oauth import SquareOAuthDetector
from detect_secrets.plugins.stripe import StripeDetector
from detect_secrets.plugins.telegram_token import TelegramBotTokenDetector
from detect_secrets.plugins.twilio import TwilioKeyDetector

from adapters.nearby_secrets import card_shapes, labelled_numbers, seeds
from adapters.secret_tables import table_secrets
from adapters.stated_secrets import CUES, MARKER, stated_secrets
from memory.scanning import matches

Spans = Iterator[tuple[int, int]]

_DIGITS = tuple(digits)
_MOST_PASSES = 4
_SHORTEST_KNOWN, _LONGEST_KNOWN = 4, 200

_PROVIDER_PATTERNS = (
    AWSKeyDetector.denylist[0],
    ArtifactoryDetector.denylist[0],
    *AzureStorageKeyDetector.denylist,
    *DiscordBotTokenDetector.denylist,
    *GitHubTokenDetector.denylist,
    *GitLabTokenDetector.denylist,
    *MailchimpDetector.denylist,
    *PypiTokenDetector.denylist,
    *SendGridDetector.denylist,
    SlackDetector.denylist[0],
    *SquareOAuthDetector.denylist,
    *StripeDetector.denylist,
    *TelegramBotTokenDetector.denylist,
    *TwilioKeyDetector.denylist,
)
# Ours, and those that detect-secrets lacks or matches in quadratic time (OpenAI's keys and JSON web tokens).
_OTHER_PATTERNS = (
    r"em_(?![a-z_]{43})[\w-]{43}",
    r"sk-(?=[\w-]{0,200}[A-Z\d])(?:ant-|proj-|svcacct-|or-|[A-Za-z\d]{16})[\w-]{4}",
    r"eyJ[\w=-]{8,4000}+\.[\w=-]{2,}+\.[\w=+/-]*",
    r"AIza[\w-]{35}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20}|github_pat_\w{22}|xapp-\d-\w",
    r"(?:hf|npm|gsk|whsec|shpat|dop_v1|[rs]k_test|[rs]k_live)_[A-Za-z\d]{16}|xai-[A-Za-z\d]{40}",
)
_KEY = re.compile(
    rf"(?<![A-Za-z\d])(?:{'|'.join([*(each.pattern for each in _PROVIDER_PATTERNS), *_OTHER_PATTERNS])})[\w-]*",
    re.ASCII,
)
_SPACING = re.compile(r"[\s.-]")
_LONG_WORD = re.compile(r"[!-~]{15,}")
_PRIVATE_KEY = re.compile(
    r"(?:-{4,5} ?)?BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?(?: ?-{4,5})"
    r"(?:\s|\\[rn]|[A-Za-z\d+/=]{16,}+|[A-Z][\w-]{1,20}: [^\n]*|[A-Za-z\d+/=]++(?=(?:\s|\\n){0,4}(?:-{4}|=\w{4}|\Z)))*"
    r"(?:-{4,5} ?END [A-Z\d ]{0,40}-{4,5}|(?<=\S))"
    r"|(?<=Private-Lines: )\d+(?:\s+[A-Za-z\d+/=]{16,})+"
)
_IN_URL = re.compile(
    r"://[^\s:/@]{0,256}:(?!\d+(?:/|$))([^\s/]{1,256})@"
    r"|://hooks\.slack\.com/services/([\w/]{20,})|://discord(?:app)?\.com/api/webhooks/([\w/-]{20,})"
)
_IN_COMMAND = re.compile(
    r"""(?:\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[\w.@-]+:|\bmysql\w*\b[^\n]{0,200}? -p["']?"""
    r"""|\b(?:sshpass|(?:docker|podman) login)\b[^\n]{0,80}? -p ?["']?|\bredis-cli\b[^\n]{0,200}? -a ["']?"""
    r"""|\becho ["']?(?=[^\s"']+["']? ?\| ?sudo -S))(?!\$)((?<=")[^"\n]+|(?<=')[^'\n]+|[^\s"']+)"""
)
_IBAN = re.compile(r"(?<![A-Za-z\d])[A-Za-z]{2}\d\d(?:[ \xa0-]?[A-Za-z\d]){11,30}")
_IDENTITY = re.compile(
    r"(?<![\w.-])(?:(?!000|666|9)\d{3}-\d\d-\d{4}|\d{3}\.\d{3}\.\d{3}-\d\d|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"
    r"|[XYZ\d]\d{7}-?[A-Z]|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]|[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX])(?![\w-])",
    re.ASCII,
)
"""Those of the USA, Brazil, the UK, Spain, Italy and China, whose shapes nothing else has."""
_GAP = "[ \t\xa0\u2009\u202f./_·–—-]{1,3}"
_DIGIT_RUN = re.compile(rf"(?<![\w.+/-])\d{{3,19}}(?:{_GAP}\d{{1,19}})*(?![\w/]|[.-]\w)", re.ASCII)
_CARD = re.compile(r"(?<!\d)(?=(\d{13,19}|\d{4}(?:_\d{4}){3}|\d{4}_\d{6}_\d{4,5})(?!\d))".replace("_", _GAP))
_ISSUER = re.compile(r"4(?:\d{12}|\d{15}|\d{18})|(?:5[0-8]|2[2-7]|35|6\d)\d{14,17}|3[47]\d{13}|3[0689]\d{12}")


def redact(text: str) -> str:
    """The text with "[redacted]" in place of each secret that a pattern finds. Redacting again changes nothing."""
    redaction = Redaction(text)
    redaction.remove_patterns()
    return redaction.text


class Redaction:
    def __init__(self, text: str) -> None:
        self.text = text
        self.secrets: list[str] = []
        """What has been taken out."""

    def remove(self, spans: Iterable[tuple[int, int]]) -> None:
        pieces, done, text = [], 0, self.text
        for start, end in sorted(spans):
            if text[start:end] not in MARKER:
                pieces += [text[done:start], MARKER] if start >= done else []
                self.secrets.append(text[start:end])
                done = max(done, end)
        self.text = "".join(pieces) + text[done:]

    def remove_patterns(self, known: Iterable[tuple[int, int]] = ()) -> None:
        """With some stretches that were found otherwise. All rules see the same text, so none spoils another's."""
        # A marker can bare a secret that was run together with the one that it replaced.
        for _ in range(_MOST_PASSES):
            before, lowered = self.text, self.text.lower()
            rules = (find for cues, find in _RULES if any(cue in lowered for cue in cues))
            self.remove([*known, *(span for find in rules for span in find(before))])
            known = ()
            if self.text == before:
                return

    def remove_known(self, secrets: Collection[str]) -> None:
        """Out of its sentence a secret looks like any word. It may come back in another case, or spaced otherwise."""
        letters = _folded(self.text) if secrets else ""
        for secret in dict.fromkeys(each[:_LONGEST_KNOWN] for each in secrets):
            if _folded(secret) in letters and len(parts := _SPACING.sub("", secret)) >= _SHORTEST_KNOWN:
                spelled = r"[\s.-]?".join(map(re.escape, parts))
                self.remove(_matches(re.compile(rf"(?<![A-Za-z\d]){spelled}(?![A-Za-z\d])", re.IGNORECASE), self.text))


def _folded(text: str) -> str:
    """Alike for all that `re.IGNORECASE` takes as alike, however it is spaced."""
    return "".join(text.upper().casefold().split()).replace(".", "").replace("-", "").replace("\u0307", "")


def _matches(pattern: re.Pattern[str], text: str) -> Spans:
    return (match.span(match.lastindex or 0) for match in matches(pattern, text))


def _keys(text: str) -> Spans:
    for word in matches(_LONG_WORD, text):
        yield from (key.span() for key in _KEY.finditer(text, word.start(), word.end()))


def _cards(text: str) -> Spans:
    for run in matches(_DIGIT_RUN, text):
        for card in _CARD.finditer(text, run.start(), run.end()):
            digits = re.sub(_GAP, "", card[1])
            if _ISSUER.fullmatch(digits) and _passes_luhn(digits):
                yield card.span(1)


def _ibans(text: str) -> Spans:
    """Words may follow one, so it ends where its check digits are right."""
    for found in matches(_IBAN, text):
        for end in (word.end() for word in reversed([*re.finditer(r"\w+", found[0])])):
            packed = re.sub(r"\W", "", found[0][:end])
            is_numeric = sum(map(str.isdecimal, packed)) > len(packed) / 2
            if (
                len(packed) >= 15
                and is_numeric
                and int("".join(str(int(c, 36)) for c in packed[4:] + packed[:4])) % 97 == 1
            ):
                yield found.start(), found.start() + end
                break


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


_RULES: tuple[tuple[tuple[str, ...], Callable[[str], Spans]], ...] = (
    (("private key", "private-lines"), partial(_matches, _PRIVATE_KEY)),
    (("://",), partial(_matches, _IN_URL)),
    (("curl", "mysql", "sshpass", " login", "redis-cli", "sudo"), partial(_matches, _IN_COMMAND)),
    (("",), _keys),
    (_DIGITS, _ibans),
    (_DIGITS, _cards),
    (_DIGITS, partial(_matches, _IDENTITY)),
    (_DIGITS, card_shapes),
    (_DIGITS, labelled_numbers),
    (("",), seeds),
    (CUES, table_secrets),
    (CUES, stated_secrets),
)
