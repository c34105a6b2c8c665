"""Whether two distractors mean the same in their sentence, where no dictionary says so."""

from itertools import combinations

import numpy as np

from tasks.inference.reader import reader
from tasks.language.flaws.forms import shared_part_of_speech
from tasks.language.flaws.options import are_rivals
from tasks.language.flaws.question import Question
from tasks.language.wordnet import wordnet
from tasks.terms import GAP

# Cosines of MiniLM's vectors. The reader takes any two rare nouns for the same, so
# nouns need more, unless WordNet gives them some sense in common.
CLOSE, CLOSE_FOR_NOUNS = 0.5, 0.7
SURE = 0.75  # that each sentence follows from the other


def has_twins(question: Question, vectors: np.ndarray) -> bool:
    """`vectors` has one row for each distractor."""
    stem, options = question.filled(GAP), zip(question.distractors, vectors, strict=True)
    return any(
        first @ second >= _least_cosine(a, b)
        and not are_rivals(a, b)
        and min(reader().chance_right(stem, x, [y])[0] for x, y in ((a, b), (b, a))) >= SURE
        for (a, first), (b, second) in combinations(options, 2)
    )


def _least_cosine(a: str, b: str) -> float:
    share_a_sense = not set(wordnet().synsets(a)).isdisjoint(wordnet().synsets(b))
    are_nouns = shared_part_of_speech([a, b]) in {"n", None}
    return CLOSE_FOR_NOUNS if are_nouns and not share_a_sense else CLOSE
