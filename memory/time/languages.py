"""Puts the time words of the reader's other languages into English, where one set of expressions reads them all.

Calendars are a closed vocabulary, so this is a table: Spanish, Portuguese, French, Italian, German, Dutch and Russian
word by word, and Chinese and Japanese by their characters.
"""

import re
import unicodedata

from memory.time.words import MONTHS, WEEKDAYS

_WORDS = {
    "this morning": "esta ma[nñ]ana|esta manhã|ce matin|stamattina|heute (?:morgen|früh)|vanochtend"
    "|vanmorgen|сегодня утром",
    "last night": "anoche|ontem à noite|hier soir|ieri sera|gestern abend|gisteravond|вчера вечером",
    "tonight": "esta noche|hoje à noite|ce soir|stasera|heute abend|vanavond|сегодня вечером",
    "2 days ago": "anteayer|antier|anteontem|avant-hier|l'altro ieri|altroieri|vorgestern|eergisteren|позавчера",
    "in 2 days": "pasado ma[nñ]ana|depois de amanh[ãa]|apr[èe]s-demain|dopodomani|übermorgen|overmorgen|послезавтра",
    "yesterday": "ayer|ontem|hier|ieri|gestern|gister(?:en)?|вчера",
    "today": "hoy|hoje|hj|aujourd'hui|oggi|heute|vandaag|сегодня",
    "tomorrow": "ma[nñ]ana|amanh[ãa]|demain|domani|morgen|завтра",
    "weekend": r"fin de semana|finde|fi(?:m|nal) de semana|week-end|fine settimana|wochenende|выходны\w+",
    "january": r"enero|janeiro|janvier|gennaio|januari?|jänner|январ\w+",
    "february": r"febrero|fevereiro|f[ée]vrier|febbraio|februari?|феврал\w+",
    "march": r"marzo|mar[çc]o|mars|märz|maart|март\w*",
    "april": r"abril|avril|aprile|апрел\w+",
    "May": "mayo|maio|mai|maggio|mei|ма[йяе]",
    "june": r"junio|junho|juin|giugno|juni|июн\w+",
    "july": r"julio|julho|juillet|luglio|juli|июл\w+",
    "august": r"agosto|ao[ûu]t|augustus|август\w*",
    "september": r"sep?tiembre|setembro|septembre|settembre|сентябр\w+",
    "october": r"octubre|outubro|octobre|ottobre|oktober|октябр\w+",
    "november": r"noviembre|novembr[oe]|ноябр\w+",
    "december": r"diciembre|dezembro|d[ée]cembre|dicembre|dezember|декабр\w+",
    "monday": r"lunes|segundas?(?:-feiras?)?|lundi|luned[ìi]|montag|maandag|понедельник\w*",
    "tuesday": r"martes|ter[çc]as?(?:-feiras?)?|mardi|marted[ìi]|dienstag|dinsdag|вторник\w*",
    "wednesday": "mi[ée]rcoles|quartas?(?:-feiras?)?|mercredi|mercoled[ìi]|mittwoch|woensdag|сред[ауы]",
    "thursday": r"jueves|quintas?(?:-feiras?)?|jeudi|gioved[ìi]|donnerstag|donderdag|четверг\w*",
    "friday": r"viernes|sextas?(?:-feiras?)?|vendredi|venerd[ìi]|freitag|vrijdag|пятниц\w+",
    "saturday": r"s[áa]bados?|samedi|sabato|samstag|zaterdag|суббот\w+",
    "sunday": r"domingos?|dimanche|domenica|sonntag|zondag|воскресень\w+",
    "spring": r"primavera|printemps|frühling|frühjahr|lente|voorjaar|весн\w+",
    "summer": "verano|ver[ãa]o|été|estate|sommer|zomer|лет(?:ом?|а)",
    "autumn": r"oto[ñn]o|outono|automne|autunno|herbst|herfst|najaar|осен\w+",
    "winter": r"invierno|inverno|hiver|зим\w+",
    "christmas": r"navidad(?:es)?|natale?|no[ëe]l|weihnachten|kerst(?:mis)?|рождеств\w+",
    "6 months": "полгода",
    "days": "d[íi]as?|jours?|giorn[oi]|tag(?:en?)?|dag(?:en)?|день|дн(?:я|ей)",
    "weeks": r"semanas?|semaines?|settiman[ae]|wochen?|weken|недел\w+",
    "months": r"m[eê]s(?:es|e|i)?|mois|monat(?:en?|s)?|maand(?:en)?|месяц\w*",
    "years": r"a[ñn]os?|ann[ée]es?|ans|(?<=l')an|(?<=un )an|ann[oi]|jahr(?:en?|es)?|jaar|jaren|год\w*|лет",
    "last": r"pas+ad[oa]|derni[eè]re?|pass[ée]e?|scors[oa]|passat[oa]|letzte[nmrs]?|vergangene[nms]?|vorige?[nms]?"
    r"|afgelopen|прошл\w+",
    "next": r"pr[óo]xim[oa]|que viene|que vem|prochaine?|prossim[oa]|nächste[nmrs]?|kommende[nms]?|volgende?|komende?"
    r"|aanstaande|следующ\w+|будущ\w+",
    "this": r"n?es[ts][ea]|cette|cet?|quest[oa']|diese[nmrs]?|deze|dit|эт(?:ом|ой|от|у|и|их|им)",
    "every": r"cada|todos los|todas las|todos os|todas as|chaque|tous les|ogni|jede[mnrs]?|elke?|iedere?|кажд\w+",
    "end of": "a finales de|(?:no )?fi(?:m|nal) de|fin|a fine|ende|eind|в конце",
    "early": "a principios de|no início de|début|a inizio|anfang|begin|в начале",
    "since": "desde(?: hace| há)?|depuis|seit|sinds|dal?|с|уже",
    "for": "durante|pendant|al(?= )",
    "<ago": "hace|há|faz|il y a|vor",
    "ago": "fa|geleden|назад|atrás",
    "in": "dentro de|daqui a|dans|en|em|tra|fra|über|через",
    "one": "una?|uno|uma?|une|eine[mrn]?|een|één|одн[уа]|один",
    "two": "dos|dois|duas|deux|due|zwei|twee|дв[ае]|пару",
    "three": "tr[eê]s|trois|tre|drei|drie|три",
    "four": "cuatro|quatro|quatre|quattro|vier|четыре",
    "five": "cinco|cinq|cinque|fünf|vijf|пять",
    "six": "seis|sei|sechs|zes|шесть",
    "seven": "siete|set+e|sieben|zeven|семь",
    "eight": "ocho|oito|huit|otto|acht|восемь",
    "nine": "nueve|nove|neuf|neun|negen|девять",
    "ten": "diez|dez|dix|dieci|zehn|tien|десять",
    "": "el|la|los|le|l'|lo|il|del?|d'|di|do|no|na|nel|ad|au|o|am|im|den|het|op|в|во|на|uns|umas|unos|unas"
    "|etwa|circa|environ",
}
_NAMES = list(_WORDS)
_WORD = re.compile(rf"(?<![\w])(?:{'|'.join(f'({forms})' for forms in _WORDS.values())})(?:(?<=')|(?![\w]))")
_PART_OF_DAY = re.compile(r"(?<=[dt]ag)(?:ochtend|middag|avond|morgen|abend|nachmittag)|(?:por|de|en) la ma[nñ]ana")
_NAMED = "|".join((*MONTHS, *WEEKDAYS, "May", "spring|summer|autumn|winter|weekend|weeks|months|years"))
_UNIT = "days|weeks|months|years"
_ORDER = (
    (r"(\d)(?:\.|er|º|°|-го)(?= )", r"\1"),
    (r"(\d{4}) years", r"\1"),
    (rf"(?:days )?(\d\d?) (?=(?:{_NAMED})\b)", r"\1 "),
    (rf"\b({_NAMED}) (last|next)\b(?! (?:{_NAMED}))", r"\2 \1"),
    (rf"(^|in |<ago |since )(?=(?:{_UNIT})\b)", r"\1one "),
    (rf"<ago (\S+ (?:{_UNIT}))(?: ago)?", r"\1 ago"),
    (rf"\bover (\S+ (?:{_UNIT}))", r"in \1"),
    (rf"\bsince (\S+ (?:{_UNIT}))(?<!last years)(?<!last months)(?<!last weeks)", r"for \1"),
)

_NUMERALS = {character: value for value, character in enumerate("〇一二三四五六七八九")} | {"两": 2, "兩": 2, "零": 0}
_NUMBER = re.compile(f"(?<![周週期拜])[{''.join(_NUMERALS)}十]+(?!昨)")
_CHARACTERS = (
    ("一昨日|おととい|前天", "2 days ago"),
    ("明後日|あさって|[后後]天", "in 2 days"),
    ("一昨年|おととし|前年", "2 years ago"),
    ("昨[天日]|きのう", "yesterday"),
    ("昨[晚夜晩]", "last night"),
    ("今[天日朝]|きょう", "today"),
    ("今[晚夜晩]", "tonight"),
    ("明[天日晚早朝晩]|あした", "tomorrow"),
    *(
        (f"(?:{year})の?(\\d+)月(?:(\\d+)[日号])?", rf"\1月\2日 {which} year")
        for year, which in (("去年|昨年", "last"), ("明年|来年", "next"), ("今年", "this"))
    ),
    (r"(\d{4})年(\d+)月(?:(\d+)[日号])?", r"\2月\3日 \1"),
    (r"(\d{4})年", r"in \1"),
    ("半年", "6个月"),
    (r"(\d+)年[間间]?", r"\1 years"),
    (r"(\d+)[个個ヶかカヵケ]月[間间]?", r"\1 months"),
    (r"(\d+)个?(?:[周週][間间]?|星期)", r"\1 weeks"),
    (r"(?<!月)(\d+)(?:天|日(?=[前後間]))", r"\1 days"),
    (r"(\d+ (?:days|weeks|months|years)) *[以之]?前", r"\1 ago"),
    (r"(\d+ (?:days|weeks|months|years)) *[以之]?[后後]", r"in \1"),
    *((rf"(?<!\d){number}月(?:(\d+)[日号]|日)?", rf"{name.title()} \1") for number, name in enumerate(MONTHS, 1)),
    *(
        (rf"(?:{marks})个?(?:[周週]|星期|礼拜)(?=の?[一二三四五六日天月火水木金土])", f"{which} week 周")
        for marks, which in (("上|先", "last"), ("下|来", "next"), ("这|這|本|今", "this"))
    ),
    *(
        (f"周?の?{ja}曜日?|(?:[周週]|星期|礼拜){zh}", name)
        for ja, zh, name in zip("月火水木金土日", (*"一二三四五六", "[日天]"), WEEKDAYS, strict=True)
    ),
    ("(?:上个?|先)[周週]末", "last weekend"),
    ("(?:下个?|来)[周週]末", "next weekend"),
    ("[周週]末", "this weekend"),
    ("上个?(?:周|星期|礼拜)|先週", "last week"),
    ("下个?(?:周|星期|礼拜)|来週", "next week"),
    ("[这本]个?(?:周|星期)|今週", "this week"),
    ("上个?月|先月", "last month"),
    ("下个?月|来月", "next month"),
    ("[这本]个?月|今月", "this month"),
    *(
        (f"(?:{years})の?{season}[天季]?", f"{name} {which} year")
        for years, which in (("去年|昨年", "last"), ("明年|来年", "next"), ("今年", "this"))
        for season, name in zip("春夏秋冬", ("spring", "summer", "autumn", "winter"), strict=True)
    ),
    ("去年|昨年", "last year"),
    ("明年|来年", "next year"),
    ("今年", "this year"),
    *zip("春夏秋冬", ("spring", "summer", "autumn", "winter"), strict=True),
    ("[每毎]", "every"),
)
_BY_CHARACTER = tuple(
    (re.compile(pattern), f" {english} ".replace(" 6个月 ", "6个月")) for pattern, english in _CHARACTERS
)
_LONG_NUMBER = re.compile(r"\d{5,}")
"""No part of a date. Each pattern would search it again from every digit."""
_UNSPACED = re.compile("[\u3040-\u9fff]")


def in_english(text: str) -> str:
    """Only its time words are translated, so the rest is of no use to anyone."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    if _UNSPACED.search(text):
        text = _LONG_NUMBER.sub(" ", with_figures(text))
        for pattern, english in _BY_CHARACTER:
            text = pattern.sub(english, text)
        return " ".join(_UNSPACED.sub(" ", text).split())
    text = _PART_OF_DAY.sub("", text.lower())
    text = " ".join(_WORD.sub(lambda word: f" {_NAMES[(word.lastindex or 1) - 1]} ", text).split())
    for wrong, right in _ORDER:
        text = re.sub(wrong, right, text)
    return text


def with_figures(text: str) -> str:
    """In place of Chinese and Japanese numerals."""
    return _NUMBER.sub(_in_figures, text)


def _in_figures(number: re.Match[str]) -> str:
    tens, ten, units = number[0].partition("十")
    if not ten:
        return "".join(str(_NUMERALS[digit]) for digit in tens)
    return str(10 * _NUMERALS.get(tens, 1) + _NUMERALS.get(units, 0))
