"""A key in its sentence, and the rules that no key may break."""

import re
from dataclasses import dataclass
from functools import cached_property

from tasks.language.flaws.amounts import SMALL, TENS
from tasks.language.flaws.words import root, roots, shown_words, shows, words_of
from tasks.terms import GAP

ECHO = 6  # letters
YEAR = re.compile(r"1\d{3}|20\d\d")
# Digits inside a word make it a formula or a code, such as H₂O or B12.
PLAIN_KEY = re.compile(r"(?:[^\W\d_²³¹⁰-₟]|[ .'’-])+|\d+(?:[.,]\d+)*(?: [mb]illion)?")
# "T. _____", "_____ v. Sims", "Van der _____", and one end of a range.
PART_OF_A_TITLE = re.compile(
    rf"(?:\b[A-Z]\.| v\.?|\b(?:der?|van|von|et)|\d ?[–-]) {GAP}|{GAP} (?:v\.? |et al|[–-]\d)"
)
NUMBER_WORDS = frozenset(f"{SMALL} {TENS}".split())
# Nouns that hold a sentence together and teach nothing.
EMPTY_NOUNS = frozenset(
    words_of(
        "thing way example instance kind type sort part aspect case fact lot number amount variety"
        " time opposite expense result reason use term name point issue role people person"
        " percent"
    )
)


@dataclass(frozen=True)
class Key:
    sentence: str
    start: int
    end: int

    @cached_property
    def text(self) -> str:
        return self.sentence[self.start : self.end]

    @cached_property
    def stem(self) -> str:
        return self.sentence[: self.start] + GAP + self.sentence[self.end :]

    @property
    def is_figure(self) -> bool:
        return self.text[0].isdigit() or words_of(self.text)[0] in NUMBER_WORDS


def is_allowed(key: Key) -> bool:
    return is_whole(key) and _is_plain(key) and not _is_given_away(key)


def is_whole(key: Key) -> bool:
    """Whether the gap holds whole words, and no part of "low-lying" or of "prophase I"."""
    before, after = key.stem.split(GAP)
    return bool(
        re.search(r"(?:^|[ “‘\"(—$£€])$", before)
        and re.match(r"$|[ ,.;:%”\")—]|[’'](?:s\b|\W)", after)
        and not re.match(r" (?:[IVX]+|[A-Z]\d?)\b(?!\.\w)", after)
    )


def _is_plain(key: Key) -> bool:
    """Words or a number, outside brackets and longer quotations."""
    before, after = key.stem.split(GAP)
    quoted = before.count("“") > before.count("”") or before.count('"') % 2 == 1
    return bool(
        PLAIN_KEY.fullmatch(key.text)
        and key.text[0].isalnum()
        and len(key.text) > 1
        and not PART_OF_A_TITLE.search(key.stem)
        and not EMPTY_NOUNS.issuperset(roots(key.text))
        and before.count("(") == before.count(")")
        and (not quoted or (before[-1] in '“"' and after.lstrip(".,")[:1] in '”"'))
    )


def _is_given_away(key: Key) -> bool:
    """Whether the rest of the sentence shows the key, or the word that sets it apart."""
    stem, words = key.stem, key.text.split()
    telling = words[:-1] if words[-1].islower() and len(words) > 1 else words
    return (
        key.text.lower() in stem.lower()
        or shows(stem, key.text)
        or bool(shown_words(stem, " ".join(telling)))
        or any(
            _echoes(word, other) for word in words_of(" ".join(telling)) for other in roots(stem)
        )
        # Its abbreviation or its symbol follows.
        or bool(re.search(rf"{GAP}(?:,? (?:\(|or )[A-Z]{{2}}| \({key.text[0].upper()}\w?\))", stem))
    )


def _echoes(word: str, other: str) -> bool:
    """As "ephedrine" does "Ephedra", and "polyribosome" does "ribosome"."""
    shorter, longer = sorted((root(word), other), key=len)
    if len(shorter) < ECHO:
        return False
    opening = shorter[: max(ECHO - 1, len(shorter) - 3)]
    core = shorter[: max(ECHO, len(shorter) - 3)]
    return longer.startswith(opening) or core in longer
