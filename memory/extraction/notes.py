"""Notes that another memory wrote about the user ("Likes jazz"), put as the user would have said them."""

import re

_REGULAR = (
    "like love enjoy prefer dislike hate want need live work use own play speak plan avoid eat drink drive run read "
    "write follow track collect practice volunteer travel value believe attend take keep suffer cook listen hope manage"
)
_FIRST_PERSON = {f"{verb}s": verb for verb in _REGULAR.split()} | {
    "is": "am",
    "isn't": "am not",
    "has": "have",
    "does": "do",
    "doesn't": "don't",
    "goes": "go",
    "studies": "study",
    "teaches": "teach",
    "watches": "watch",
}
_ADVERB = r"(?:(?:also|always|never|often|usually|really|currently|now|no longer|recently) )?"
_VERBS = "|".join(_FIRST_PERSON)
_USER = re.compile(r"\b(?:the )?user\b(['’]s)?", re.IGNORECASE)
_NO_SUBJECT = re.compile(
    rf"{_ADVERB}(?:{_VERBS}|was|had|went|bought|moved|started|visited|can|cannot)\b", re.IGNORECASE
)
_NO_VERB = re.compile(
    r"(?:allergic|interested|planning|learning|studying|working|looking|married|based)\b", re.IGNORECASE
)
_NO_OWNER = re.compile(r"(?:name|age|birthday|favou?rite|\w+['’]s name)\b", re.IGNORECASE)
_AGREEING = re.compile(rf"\b((?:I|and|but) {_ADVERB})({_VERBS})\b")


def as_said(note: str) -> str:
    said = _USER.sub(lambda user: "my" if user[1] else "I", note.strip())
    for pattern, opening in ((_NO_SUBJECT, "I"), (_NO_VERB, "I am"), (_NO_OWNER, "My")):
        if pattern.match(said):
            said = f"{opening} {said[0].lower()}{said[1:]}"
            break
    return _AGREEING.sub(lambda verb: verb[1] + _FIRST_PERSON[verb[2]], said) if said.startswith("I ") else said
