"""spaCy's model, applied to repaired words."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, TypeVarTuple

import spacy
from spacy.tokens import Doc, Token

from adapters.parser.dictionary import Dictionary
from adapters.parser.lexicon import table
from adapters.parser.lexicon.names import GIVEN_NAMES
from adapters.parser.repair import is_english, repair
from adapters.parser.sentences import Word, sentences
from memory.errors import SetupError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

Token.set_extension("unknown", default=False, force=True)  # no dictionary has the word, so it may be a name
Token.set_extension("adjective", default=False, force=True)  # it can be one, whatever the tagger made of it
Token.set_extension("person", default=False, force=True)  # the word is part of a reference to a person or a pet

_PEOPLE = GIVEN_NAMES.keys() - table("sofia victoria charlotte zara jordan morgan")
_KEPT_PARSES, _KEPT_CHARACTERS = 1000, 150_000
_BATCH = 64
_CLOSING = table(", . ! ? ; : ) 's %")


class Parser:
    def __init__(self, model_folder: Path) -> None:
        try:
            self._model = spacy.load(model_folder, exclude=["ner", "senter"])
            self.dictionary = Dictionary(self._model)
        except (OSError, ValueError, KeyError) as error:
            raise SetupError(f"cannot load the parser's model from {model_folder}: {error}") from error
        self._lock = Lock()
        self._zone = ExitStack()
        self._zone.enter_context(self._model.memory_zone())
        self._parses: dict[tuple[str, ...], Doc] = {}
        self._results: dict[Hashable, Any] = {}
        self._kept_characters = 0

    @contextmanager
    def one_turn(self) -> Iterator[None]:
        """Parses are valid only inside this. Left alone, spaCy would keep every word that it has ever seen."""
        with self._lock:
            try:
                yield
            finally:
                if len(self._parses) > _KEPT_PARSES or self._kept_characters > _KEPT_CHARACTERS:
                    self._kept_characters = 0
                    self._parses.clear()
                    self._results.clear()
                    self._model.get_pipe("lemmatizer").cache.clear()  # type: ignore[attr-defined]
                    self._zone.close()
                    self._zone.enter_context(self._model.memory_zone())

    def once(self, step: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """A pure step's result, kept like the parses: a turn is read again for each of the turns that follow it."""
        if (key := (step, arguments)) not in self._results:
            self._results[key] = step(*arguments)
            self._kept_characters += sum(len(each) for each in arguments if isinstance(each, str))
        result: T = self._results[key]
        return result

    def sentences(self, text: str, names: Iterable[str]) -> Iterator[list[Word]]:
        """The English sentences of a text, repaired. `names` may grow meanwhile."""
        for sentence, lower in self.once(_sentences, text):
            if words := self.once(self._repaired, sentence, tuple(name for name in names if name in lower)):
                yield words

    def parse(self, clauses: Iterable[list[Word]]) -> Iterator[Doc]:
        """Each is a copy, which the caller may mark."""
        return (self._parses[key].copy() for key in self.prepare(clauses))

    def prepare(self, clauses: Iterable[list[Word]]) -> list[tuple[str, ...]]:
        """Parses those that are new, together. Returns the clauses' keys."""
        keyed = [(tuple(word.text for word in words), words) for words in clauses]
        if new := {key: words for key, words in keyed if key not in self._parses}:
            self._parses.update(zip(new, self._parsed(new.values()), strict=True))
        return [key for key, _ in keyed]

    def _repaired(self, sentence: tuple[Word, ...], names: tuple[str, ...]) -> list[Word]:
        words = repair(list(sentence), self.dictionary, names)
        return words if is_english(words, self.dictionary) else []

    def _parsed(self, clauses: Iterable[list[Word]]) -> Iterator[Doc]:
        for doc in self._model.pipe(map(self._unparsed, clauses), batch_size=_BATCH):
            doc.tensor = doc.tensor[:0].copy()
            for token in doc:
                if token.is_alpha and token.lower_ not in self.dictionary:
                    token._.unknown = True
                if token.lower_ in self.dictionary.adjectives:
                    token._.adjective = True
                if token.lower_ in _PEOPLE:
                    token._.person = True
                if token.i and token.tag_[0] != "V":
                    self._mend_verb(token)
            yield doc

    def _mend_verb(self, token: Token) -> None:
        """The tagger takes a rare verb for a noun even straight after its subject: "I shoe horses"."""
        subject, word = token.nbor(-1).lower_, token.text
        if subject in ("i", "we") and word in self.dictionary.verbs:
            token.tag_, token.pos_, token.lemma_ = "VBP", "VERB", word
        elif subject in ("she", "he") and word.endswith("s") and word[:-1] in self.dictionary.verbs:
            token.tag_, token.pos_, token.lemma_ = "VBZ", "VERB", word[:-1]

    def _unparsed(self, words: list[Word]) -> Doc:
        spaces = [after.text not in _CLOSING and word.text != "(" for word, after in pairwise(words)]
        starts: list[bool | int | None] = [index == 0 for index in range(len(words))]
        return Doc(self._model.vocab, words=[word.text for word in words], spaces=[*spaces, False], sent_starts=starts)


def _sentences(text: str) -> list[tuple[tuple[Word, ...], str]]:
    return [(tuple(words), " ".join(word.lower for word in words)) for words in sentences(text)]
