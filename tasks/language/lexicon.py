"""The words and phrases that distractors are drawn from, with two vectors for each.

`meaning` is MiniLM's. `kind` is a projection of it, trained so that things of one kind (oxygen,
nitrogen) lie close together while synonyms and merely related words (oxygen, breathe) do not.
"""

from collections import defaultdict
from functools import cached_property

import numpy as np

from tasks.assets import LEXICON
from tasks.language.net import Net
from tasks.language.vectors import unit
from tasks.once import once


class Lexicon:
    def __init__(self) -> None:
        self.terms = LEXICON.file("terms.txt").read_text(encoding="utf-8").split("\n")
        self._numbers = {term.lower(): number for number, term in enumerate(self.terms)}
        try:
            self.meanings = np.asarray(np.load(LEXICON.file("meanings.npy"), mmap_mode="r"))
            self.kinds = np.asarray(np.load(LEXICON.file("kinds.npy"), mmap_mode="r"))
            self._project = Net.load(LEXICON.file("kind.npz"))
        except (ValueError, OSError) as error:
            raise LEXICON.damaged(str(error)) from error

    def number(self, term: str) -> int | None:
        return self._numbers.get(term.lower())

    def spelling(self, term: str) -> str | None:
        """The term with its usual capitals, if it is listed."""
        number = self.number(term)
        return None if number is None else self.terms[number]

    def ending_in(self, word: str) -> list[str]:
        """The phrases with this last word."""
        return self._by_last_word.get(word.lower(), [])

    @cached_property
    def _by_last_word(self) -> dict[str, list[str]]:
        phrases = defaultdict(list)
        for term in self.terms:
            if " " in term:
                phrases[term.rpartition(" ")[2].lower()].append(term)
        return dict(phrases)

    def kind_of(self, meanings: np.ndarray) -> np.ndarray:
        return unit(self._project(meanings))


lexicon = once(Lexicon)
