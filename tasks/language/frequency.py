"""How common a word is."""

from functools import lru_cache
from itertools import repeat

from tasks.once import once


@once
def _table() -> dict[str, float]:
    from wordfreq import get_frequency_list

    # List i holds the words that make up 10 ** (-i / 100) of all text.
    table: dict[str, float] = {}
    for band, words in enumerate(get_frequency_list("en", "large")):
        table.update(zip(words, repeat(9 - band / 100)))
    return table


@lru_cache(50_000)
def zipf(text: str) -> float:
    """Log10 of uses in a billion words, or 0 if unknown. A phrase has its rarest word's."""
    table = _table()
    return min((table.get(word, 0.0) for word in text.lower().replace("-", " ").split()), default=0)
