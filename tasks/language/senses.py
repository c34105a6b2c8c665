"""Which WordNet sense a word has in its sentence.

BERT's embedding of the word is compared with a vector for each sense: a learned one for the senses
that SemCor teaches, and a projection of its definition for the rest. How common the sense is counts
too. `export.models.fit.senses` fits it.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tasks.assets import WEIGHTS
from tasks.inference.encoder import Span, bert, minilm
from tasks.language.wordnet import Sense, wordnet
from tasks.once import once

# Word pieces read on each side of the word.
WINDOW = 20


class Chooser(NamedTuple):
    context: np.ndarray  # BERT's embedding, less `centre`, to the shared space
    centre: np.ndarray
    gloss: np.ndarray  # MiniLM's vector of a definition to the same space
    learned: np.ndarray  # synsets, ascending
    vectors: np.ndarray  # theirs: int8, in units of `step`
    step: np.ndarray
    prior: np.ndarray  # weights of `commonness`

    def choose(self, state: np.ndarray, senses: Sequence[Sense]) -> int:
        synsets = np.array([sense.synset for sense in senses])
        rows = np.searchsorted(self.learned, synsets).clip(max=len(self.learned) - 1)
        vectors = self.vectors[rows] * self.step
        for place in np.flatnonzero(self.learned[rows] != synsets):
            vectors[place] = _gloss_vector(int(synsets[place])) @ self.gloss
        scores = vectors @ ((state - self.centre) @ self.context) + commonness(senses) @ self.prior
        return int(synsets[scores.argmax()])


@once
def chooser() -> Chooser:
    with np.load(WEIGHTS / "senses.npz") as arrays:
        return Chooser(**arrays)


def gloss(number: int) -> str:
    synset = wordnet().synset(number)
    return f"{', '.join(synset.lemmas[:3])}: {synset.definition}"


@lru_cache(10_000)
def _gloss_vector(number: int) -> np.ndarray:
    return minilm().embed([gloss(number)])[0]


def commonness(senses: Sequence[Sense]) -> np.ndarray:
    rows = [(math.log1p(s.uses), place == 0, -math.log1p(place)) for place, s in enumerate(senses)]
    return np.array(rows, np.float32)


def choose_senses(words: Sequence[tuple[Span, Sequence[Sense]]]) -> list[int | None]:
    """For each word in its sentence, one of the senses given. Only a real choice costs a call."""
    chosen = [senses[0].synset if senses else None for _, senses in words]
    unclear = [place for place, (_, senses) in enumerate(words) if len(senses) > 1]
    states = bert().states([words[place][0] for place in unclear], WINDOW)
    for place, state in zip(unclear, states, strict=True):
        chosen[place] = chooser().choose(state, words[place][1])
    return chosen


def disambiguate(words: Sequence[tuple[str, int, int, str | None]]) -> list[int | None]:
    """The synset of each (sentence, start, end, part of speech), if WordNet has the word."""
    return choose_senses(
        [
            (
                Span(text[:start], text[start:end], text[end:]),
                wordnet().senses(text[start:end], pos),
            )
            for text, start, end, pos in words
        ]
    )
