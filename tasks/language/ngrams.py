"""Do people write this phrase? Answered offline, by CMU Sphinx's English language model."""

import math
from itertools import pairwise
from typing import Any

from tasks.once import once

# What the model answers for a word that it does not know.
UNKNOWN = -(2**29)
# Words so rare that a pair ending in one is next to never listed. They reveal the back-off weight.
PROBES = ("aardvark", "zucchini")
# Scores are whole numbers in logarithms to base 1.0001, so equal ones can differ by rounding.
ROUNDING = 3


@once
def _model() -> Any:
    from pocketsphinx import NGramModel, get_model_path, set_loglevel

    set_loglevel("FATAL")
    return NGramModel.readfile(get_model_path("en-us/en-us.lm.bin"))


def _knows(*words: str) -> bool:
    return all(_model().prob([word]) != UNKNOWN for word in words)


def _lift(first: str, second: str) -> int:
    return _model().prob([second, first]) - _model().prob([second])


def lift(first: str, second: str) -> float:
    """How much likelier the second word is after the first, in powers of ten; 0 if unknown."""
    if not _knows(first, second):
        return 0.0
    return _lift(first, second) * math.log10(1.0001)


def pair_is_listed(first: str, second: str) -> bool:
    """A pair that was never seen scores as its second word plus the first's back-off weight."""
    if not _knows(first, second):
        return False
    return all(abs(_lift(first, second) - _lift(first, probe)) > ROUNDING for probe in PROBES)


def is_attested(phrase: str) -> bool:
    """Whether each pair of neighbouring words has been seen."""
    words = phrase.lower().replace("-", " ").split()
    return all(pair_is_listed(*pair) for pair in pairwise(words))
