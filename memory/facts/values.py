"""What a user may give as the new value of a fact."""

import re

from memory.errors import InvalidError
from memory.facts.names import thing_key
from memory.facts.relation_columns import Form
from memory.facts.roles import ROLES, role_named
from memory.facts.sameness import count_in
from memory.time.birthdays import birthday_words, parse_birthday

_AGE = re.compile(r"(\d{1,3})(?: years?(?: old)?)?", re.IGNORECASE)
_OLDEST = 130


def checked_value(form: Form, value: str) -> str:
    """As the service writes it."""
    value = " ".join(value.split())
    if form == "years":
        if not (age := _AGE.fullmatch(value)) or int(age[1]) > _OLDEST:
            raise InvalidError(f"object: an age is a whole number of years, up to {_OLDEST}")
        return str(int(age[1]))
    if form == "birth date":
        if (birthday := parse_birthday(value)) is None:
            raise InvalidError("object: a birthday is a date that exists, such as 'March 14' or '1988-03-14'")
        return birthday_words(birthday)
    if form == "children" and value.isdecimal():
        return f"{int(value)} {'child' if int(value) == 1 else 'children'}"
    if form == "children" and count_in(value) is None and not any(map(_is_a_child, value.split())):
        raise InvalidError("object: say how many children, or which, as in '2 children' or 'a son'")
    if not any(map(str.isalpha if form == "personal name" else str.isalnum, value)):
        raise InvalidError(f"object: it must hold a {'letter' if form == 'personal name' else 'letter or a digit'}")
    return value


def _is_a_child(word: str) -> bool:
    role = role_named(thing_key(word))
    return word.lower() in ("children", "twins", "boys", "girls") or bool(role and ROLES[role].family == "child")
