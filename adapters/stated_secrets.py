"""Secrets that have no shape of their own and are known by their label: "my password is ...", `API_KEY=...`."""

import re
from collections.abc import Iterator

from memory.scanning import matches

MARKER = "[redacted]"
_IN_OTHER_LANGUAGES = "kennwort contraseña contrasena senha wachtwoord пароль 密码 密碼 パスワード 暗証番号"
CUES = (
    *(
        "pas",
        "pw",
        " word",
        "pin",
        "token",
        "secret",
        "key",
        "code",
        "cv",
        "otp",
        "phrase",
        "bearer",
        "basic",
        "cred",
        "combin",
    ),
    *("ssn", "social sec", "login", *_IN_OTHER_LANGUAGES.split()),
)

_PASSWORD = (
    r"pas{1,3} ?(?:w[or]{0,3}d|wort|phrase)|(?<![a-z])(?:pwd|pw)|(?<=_)pass|(?:seed|recovery|secret) phrase|"
    r"(?:safe|memorable|secret) word|" + "mot de passe|" + "|".join(_IN_OTHER_LANGUAGES.split())
)
_NUMBER = (
    r"pass ?code|(?<![a-z])(?:pin(?: ?code| number)?|cv[vc]2?|otp|combination)|"
    r"\bssn|social security number|\bcode(?= (?:for|to) (?:the|my|our) (?:\w+ )?(?:safe|door|gate|alarm|lock))|"
    r"(?:security|verification|access|door|gate|alarm|garage|unlock|backup|recovery|2fa|one[- ]time|login) code"
)
_TOKEN = r"(?P<token>token)|secret|key|credentials?|(?<![a-z])(?:pass|login)"
_LABEL = re.compile(
    rf"(?:(?P<password>{_PASSWORD})|(?P<number>{_NUMBER})|{_TOKEN}|(?P<scheme>\bbearer|authorization: basic))"
    r"(?:_(?:base|id|prod|dev|\d))?(?![a-z])",
    re.IGNORECASE,
)
_ASSIGNS = re.compile(r"""\\?["'\]*]{0,2}[ \t]{0,8}(?P<sign>:=|=>|=(?!=)|[:：]|>)[ \t*]{0,8}(?:\r?\n[ \t]{0,8})?""")
_SAYS = re.compile(
    r"(?: (?:for|to|of|on|at|from|i use for)(?: [^\s,;!?]{1,40}){1,5}?| (?:here|there|now|today))?,?"
    r"(?:['’]s| is| was| are| will be| should be| to| as| it['’]?s| (?=[-–] )[-–]|(?=:)|[?.] it['’]?s)"
    r"(?: (?:now|still|just|actually|currently|probably|literally|set to|changed to|reset to))*+(?::\s{0,3}|\s{1,3})",
    re.IGNORECASE,
)
_SPACE = re.compile(r"[ \t]{1,8}")
_QUOTED = re.compile(
    r"""\\?(?:"((?:[^"\\\n]|\\[^"]|\\"(?![,}\s]))+)\\?"|'([^'\n]+)'|`([^`\n]+)`|[“‘]([^“‘”’\n]+)[”’])"""
)
_JUDGED = 80
_WORD = re.compile(rf"""[^\s"“”`，。、]{{1,{_JUDGED}}}""")
_REST_OF_WORD = re.compile(r"""[^\s"“”`&;,<]*""")
_NEXT_FIELD = re.compile(r"[&;,]\w{1,40}=|</")
_DIGITS = re.compile(r"\d(?:[ -]?\d){2,11}(?!\w| (?:times|years|digits|dollars))#?")
_PLAIN_WORDS = re.compile(r"[a-z]{2,}(?:[ -][a-z]{2,}){2,23}")
_CAPITALISED_WORDS = re.compile(r"[A-Z]\w+(?: [A-Z]\w+){1,11}")
_USER_NAME = re.compile(r"\b(?:user ?name|user|login|e-?mail)(?::| is)? \S+(?: and)?(?: the)? $", re.IGNORECASE)
_PAIR = re.compile(r"\S{1,64} ?/ ?(?=\S)")
_ENDS_CLAUSE = re.compile(
    r"[.,;!)]*[ \t]*(?:$|\r?\n)|[.,;!]\s| (?:and|but|so|btw|if|please|pls|can you|could you|remember|ok|lol|i)\b"
)
_REFERENCE = re.compile(
    r"\$[{(]|\$[A-Z_]+$|\{\{|\{\w+\}|<[\w -]+>|\[[A-Z_ ]+\]|your_|%\w+%|[*x.•]+$|[a-z_.]+[(\[]|"
    r"(?:os|process|self|settings|config|env)\.|"
    r"https?:|[~.]?/[a-z]+/"
)
_DESCRIPTION = re.compile(
    r"""[a-z]{2,}ed|[a-z]{4,}(?:ing|ly|less|able|ible|ous|ive|ful)|awful|only|going|
    [a-z]+n['’]t|\d+[- ]?(?:char\w*|digits?|bits?|bytes?)|
    (?:in|un)?(?:correct|valid|secure|safe|known)|too|not|no|so|very|a|an|the|my|your|his|her|our|their|this|that|it|
    its|in|on|at|for|to|of|and|or|but|i|is|what|which|where|how|why|weak|strong|wrong|right|long|short|simple|easy|
    hard|good|bad|fine|ok|okay|old|new|same|different|empty|blank|lost|stolen|forgotten|gone|reset|set|secret|private|
    public|optional|important|complex|unique|random|here|there|below|above|none|null|nil|true|false|str|string|int|
    text|pretty|quite|way|just|also|always|never|case-sensitive|out|due|about|with|like|one|broken|hidden|written|
    sent|shown|mandatory|necessary|great|dumb|stupid|garbage|rubbish|trash|crap|better|worse|longer|shorter|stronger|
    weaker|enough|mine|again|up|down|off|work|works|expire|change|me|him|them|you|be|temporary|fake|bytes|all|kinda|
    super|from|some|somewhere|under|over|less|more|now|still|being|hell|1password|lastpass|keepass\w*|(?:sha|aes)-?\d+
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NOT_SECRET = re.compile(
    r"(?:public|primary|foreign|sort|cache|partition|idempotency|issue|next_?page|max|boarding|tur|mon|"
    r"hoc|hot|\bto)[ _-]?$",
    re.IGNORECASE,
)
_CREDENTIAL = re.compile(
    r"(?:api|access|auth|secret|client|private|refresh|bot|signing|encryption|licen[cs]e|wi-?fi)[ _-]?$|_$",
    re.IGNORECASE,
)
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_NAMED_AFTER = re.compile(
    r"""(?<!\S)["'“‘]?([^\s"'“”‘’]{4,64}?)["'”’]?,? (?:is|was|as|that['’]?s) (?:my|the|our) (?:[\w-]+ ){0,2}$""",
    re.IGNORECASE,
)
_POSSESSIVE = re.compile(r"s (?:my|the|our) ", re.IGNORECASE)
_NAMED_LATER = re.compile(r"(?:\b(?:it['’]?s|it is|it was|from|to|or|now|(?:new|old) one is)|:) (?=\S)", re.IGNORECASE)
_REST_OF_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S)){0,100}")


def stated_secrets(text: str) -> Iterator[tuple[int, int]]:
    """In no particular order, and some may overlap."""
    done = 0
    for label in matches(_LABEL, text):
        before = text[max(label.start() - 16, 0) : label.start()]
        if label.start() < done or (not (label["password"] or label["number"]) and _NOT_SECRET.search(before)):
            continue
        if label["password"] or label["number"]:
            yield from _mentioned_nearby(label, text)
        if span := _value_of(label, text, named=bool(_CREDENTIAL.search(before) or label["number"])):
            start, done = span
            # A value is judged by its beginning, which keeps the work linear, and is removed whole.
            if done - start >= _JUDGED - 4 and text[start - 1] not in "\"'`“‘":
                done = next(_REST_OF_WORD.finditer(text, start + _JUDGED - 4)).end()
            yield start, done


def is_label(heading: str) -> bool:
    """Whether it names a kind of secret, and is no more than that."""
    label = _LABEL.search(heading)
    is_named = label and (label["password"] or label["number"] or _CREDENTIAL.search(heading[: label.start()]))
    is_named = is_named or heading.lower() == "pass"
    return bool(label and is_named and label.end() == len(heading) and heading.count(" ") < 3)


def _mentioned_nearby(label: re.Match[str], text: str) -> Iterator[tuple[int, int]]:
    """As in "hunter2 is my password" and "my password is weak, it's hunter2"."""
    start = max(label.start() - 100, 0)
    earlier = _POSSESSIVE.search(text, start, label.start()) and _NAMED_AFTER.search(text, start, label.start())
    if earlier and (_looks_made_up(earlier[1]) or earlier[1].isdigit()):
        yield earlier.span(1)
    rest = next(_REST_OF_SENTENCE.finditer(text, label.end()))
    for link in _NAMED_LATER.finditer(text, *rest.span()) if label["password"] else ():
        start, end = _bare_value(text, link.end())
        if _looks_made_up(text[start:end]):
            yield start, end


def _looks_made_up(word: str) -> bool:
    is_plain = _DESCRIPTION.fullmatch(word) or _REFERENCE.match(word) or re.search(r"[@.][a-z]+\.|\d[ap]m$|=", word)
    return len(word) >= 6 and not is_plain and _is_mixed(word)


def _is_mixed(value: str) -> bool:
    return bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))


def _value_of(label: re.Match[str], text: str, *, named: bool) -> tuple[int, int] | None:
    """`named`: the label can only mean a credential. A bare "key" or "secret" needs a value that looks like one."""
    for joint in (_ASSIGNS, _SAYS, _SPACE):
        link = joint.match(text, label.end())
        if not link:
            continue
        if label[0].lower() in ("login", "credentials") and (pair := _PAIR.match(text, link.end())):
            start, end = _bare_value(text, pair.end())
            if _looks_made_up(text[start:end]):
                return start, end
        if label["number"] and (digits := _DIGITS.match(text, link.end())):
            return digits.span()
        quoted = _QUOTED.match(text, link.end(), link.end() + 4096)
        start, end = quoted.span(quoted.lastindex or 0) if quoted else _bare_value(text, link.end())
        value = text[start:end]
        if value.startswith(MARKER):
            return None
        if not value or _REFERENCE.match(value):
            continue
        assigned = joint is _ASSIGNS and (link["sign"] not in ":：" or bool(quoted))
        if not label["password"]:
            if _is_token(value, named=named or bool(label["scheme"] or label["token"]), assigned=assigned and named):
                return start, end
        elif quoted and joint is not _SPACE:
            return start, end
        elif stop := _password_end(label, link, value, end, assigned=assigned):
            return start, stop
    return None


def _password_end(label: re.Match[str], link: re.Match[str], value: str, end: int, *, assigned: bool) -> int | None:
    """Where the password that begins with `value` ends, if it is one and not a remark such as "too weak"."""
    text, start = label.string, end - len(value)
    stands_alone = assigned or bool(_ENDS_CLAUSE.match(text, end))
    if link.re is _SPACE:
        stands_alone &= bool(_USER_NAME.search(text, max(label.start() - 60, 0), label.start()))
    elif link.re is _SAYS and value.istitle() and (title := _CAPITALISED_WORDS.match(text, start)):
        return max(title.end(), end)
    elif "phrase" in label[0].lower() and (words := _PLAIN_WORDS.match(text, start)):
        return None if all(map(_DESCRIPTION.fullmatch, words[0].split()[:2])) else words.end()
    elif link.re is _ASSIGNS and (words := _PLAIN_WORDS.match(text, start)) and text.startswith("\n", words.end()):
        return words.end()
    if len(value) < 3 or _DESCRIPTION.fullmatch(value.rstrip("!")):
        return None
    is_odd = len(value) >= 4 and re.search(r"\d|[a-z][A-Z]|[@#$%^&*_+=]|!\w", value)
    return end if is_odd or stands_alone else None


def _bare_value(text: str, start: int) -> tuple[int, int]:
    word = _WORD.match(text, start)
    value = _NEXT_FIELD.split(word[0], maxsplit=1)[0] if word else ""
    return start, start + len(value.rstrip(".,;:?)}'’\\"))


def _is_token(value: str, *, named: bool, assigned: bool) -> bool:
    if _DESCRIPTION.fullmatch(value) or len(value) < 6 or re.fullmatch(r"\d{1,4}[a-z]+", value):
        return False
    if assigned or (named and _is_mixed(value)):
        return True
    if " " in value or _UUID.fullmatch(value):
        return False
    return (_is_mixed(value) and len(value) >= 8) or (len(value) >= 16 and len(re.findall(r"[a-z][A-Z]", value)) >= 4)
