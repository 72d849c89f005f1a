"""Secrets that are known by their shape together with a word nearby: numbers, wallet seeds and bare answers."""

import re
from collections.abc import Iterator
from itertools import chain

from memory.recall.words import STOP_WORDS
from memory.scanning import holds_match, matches

Spans = Iterator[tuple[int, int]]

_OF_NUMBERS = re.compile(
    r"(?<![a-z])(?:pin|puk|otp|cv[vc]2?|cv2|ccv|combo|keypad|passcode|iban|ssn|tfn|bsb|nif|nie|dni|cpf|bsn|pesel|dl ?#"
    r"|(?:sort|door|gate|alarm|garage|safe|lock\w*|entry|access|backup|recovery|scratch|security|2fa|auth\w*) codes?"
    r"|code on (?:the )?back|punch in|my social|social security|national (?:id|insurance)|passports?(?! photo)"
    r"|driv\w+'?s? licen[cs]e|licen[cs]e (?:number|no)|routing|acct?|account (?:number|no)|tax (?:id|number)"
    r"|card(?:[ _]?(?:number|no))?|amex|visa|mastercard|se?nha|personnummer|konto(?:nummer)?|steuer-?id|ausweis\w*"
    r"|geheimzahl|pincode|pasaporte|passeport|passaporto|reisepass|paspoort|паспорт\w*|снилс|инн|пин(?:-код)?)(?![a-z])"
    r"|安全码|验证码|密码|卡号|身份证|护照|セキュリティコード|暗証番号|マイナンバー|パスポート|口座番号|免許",
    re.IGNORECASE,
)
_SHORT = re.compile(r"pin|puk|otp|c[vc]|comb|key|code|punch|nha|zahl|пин|码|コード|暗証", re.IGNORECASE)
"""These may have as few as three digits. The others have six or more."""
_VALUE = re.compile(
    r"(?<![\w$€£#.,:/-])(?!cv2)(?:[A-Za-z]{0,2}\d(?:(?: (?!\d\d?/)|[–/.-])?\d){2,33}[A-Z]?"
    r"|(?=\w*\d|\w+-\w*\d)[a-zA-Z\d]{4,6}(?:-[a-zA-Z\d]{4,6})+)"
    r"(?![A-Za-z\d%]|[:.,]\d| ?(?:times|years|days|digits|dollars|euros?|pounds|bucks|points|miles|[ap]m)\b)",
    re.ASCII,
)
_A_DATE = re.compile(r"\d\d?([/.-])\d\d?\1\d{2,4}|\d{4}-\d\d-\d\d|\d\d?/\d{2,4}|\d+\.\d+(?:\.\d\d?)?")
_OF_A_YEAR = re.compile(
    r"\b(?:in|since|from|until|of|expires?|error|line|port|room|order|gpio|to) $|订单号是?$", re.IGNORECASE
)
_REACH, _BETWEEN = 32, 14
_ENDS = re.compile(r"[.!?。](?:\s|$)|\n.*\n")
_CARD = re.compile(
    r"(?<![\w.-])(?P<number>[3-6]\d{3}([ \n–/.-])\d{4}(?:(?:\2|\n)\d{4}){2}"
    r"|3\d{3}[ -]\d{6}[ -]\d{4,5}|(?:4\d|5[1-5])\d{14})(?!\w)"
    r"(?:[ ,(]+(?:\d\d?/\d{2,4}[ ,]+)?(?P<code>\d{3})(?![\w/]))?",
    re.ASCII,
)
_NO_CARD = re.compile(r"(?:\d|order|tracking|id|ref\w*|serial)\W*(?:number|no)?\W*$", re.IGNORECASE)
_OF_A_WALLET = re.compile(r"wallet|seed|phrase|mnemonic|ledger|trezor|metamask|(?:12|24) words|diceware", re.IGNORECASE)
_LISTED_WORD = re.compile(r"(?:\d\d?[.)] ?)?\b([a-z]{3,8}|[A-Z]{3,8})\b")
_SEED_WORDS = 11
_ASKS = re.compile(
    r"\b(?:pass(?:word|phrase|code)|pin|combo|combination|keypad|wi-?fi|api key|token|(?:door|gate|alarm|the|your) code"
    r"|maiden|first pet|nickname|security (?:question|answer)|memorable|new one to be|contraseña|passwort|mot de passe"
    r"|senha|wachtwoord|пароль)\b|密码|パスワード|暗証番号",
    re.IGNORECASE,
)
_FOR_A_VALUE = re.compile(
    r"\b(?:what|which|enter|type|send|give|paste|tell|provide|remember|how does|cuál|wie lautet|quel|qual|wat|как\w+)\b"
    r"|什么|多少|何|教えて",
    re.IGNORECASE,
)
_FOR_ANOTHER_THING = re.compile(r"\b(?:when|year|manager|app|brand|router|network|error|message|length)\b", re.I)
_LEAD_IN = re.compile(r"\W*(?:(?:it'?s|it is|should be|probably|maybe|i think|um+|oh|ok|sure|yes|try)[ ,:]+)*", re.I)
_NO_VALUE = re.compile(r"no(?:t|ne|pe)?|nah|idk|dunno|dont|unsure|sorry|thanks|forgot\w*|wait|hold|skip|never|yes|ok")
_LONGEST_ANSWER = 60


def labelled_numbers(text: str) -> Spans:
    """The first within reach of its label, and those that are listed after it."""
    for label in matches(_OF_NUMBERS, text):
        at, reach = label.end(), _REACH
        while (value := _VALUE.search(text, at, at + reach + 80)) and value.start() - at <= reach:
            between, digits = text[at : value.start()], sum(map(str.isalnum, value[0]))
            if _ENDS.search(between) or _OF_A_YEAR.search(between) or digits < (3 if _SHORT.search(label[0]) else 6):
                break
            if not _A_DATE.fullmatch(value[0]) or label[0].lower() == "sort code":
                yield value.span()
            at, reach = value.end(), _BETWEEN
            if digits < 6:
                break


def card_shapes(text: str) -> Spans:
    """With a digit mistyped, a card's number fails its check and is a secret still. Its code may follow."""
    for card in matches(_CARD, text):
        if not _NO_CARD.search(text, max(card.start() - 16, 0), card.start()):
            yield from (card.span(part) for part in ("number", "code") if card[part])


def seeds(text: str) -> Spans:
    """A long run of short words with no grammar among them."""
    run: list[re.Match[str]] = []
    for word in chain(matches(_LISTED_WORD, text), [None]) if holds_match(_OF_A_WALLET, text) else ():
        is_plain = word is not None and word[1].lower() not in STOP_WORDS
        if not (word and is_plain and run and not text[run[-1].end() : word.start()].strip(" ,\n")):
            if len(run) >= _SEED_WORDS:
                yield run[0].start(1), run[-1].end()
            run = []
        run += [word] if word and is_plain else []


def bare_answer(question: str, answer: str) -> Spans:
    """`question` is the end of the assistant's turn. A short reply that begins with no common word is the value."""
    asked = re.split(r"[.!。]\s", question)[-1]
    start = next(_LEAD_IN.finditer(answer)).end()
    is_asked = _ASKS.search(asked) and _FOR_A_VALUE.search(asked) and not _FOR_ANOTHER_THING.search(asked)
    if len(answer) > _LONGEST_ANSWER + start or "?" in answer or not is_asked:
        return
    words = list(re.finditer(r"\S+", answer[start:].rstrip(". ")))
    first = words[0][0].lower().strip(",").partition("'")[0] if words else "no"
    if first in STOP_WORDS or _NO_VALUE.fullmatch(first):
        return
    is_odd = re.search(r"\d|\w{11}", words[0][0])
    figures = re.match(r"[\d -]+\d", answer[start:])
    if figures and words[0][0].isdecimal():
        yield start, start + figures.end()
    elif is_odd or (len(words) <= 2 and re.search("what|enter|type", asked, re.IGNORECASE)):
        yield start, start + words[0 if is_odd else -1].end()
