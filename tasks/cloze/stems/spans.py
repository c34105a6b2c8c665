"""The runs of words in a sentence that the reader weighs as keys. No parse is needed."""

import re

from tasks.inference.layout import Range
from tasks.language.flaws.words import FUNCTION_WORDS

# A hyphenated word is whole, and so is a number with its separators.
WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:-\w+|[’'](?!s\b)\w+)*")
JOINT = re.compile(r"(?:[’']s?|(?<=\b[A-Z])\.)? ")
LINKS = {"of", "the", "and"}
LONGEST_TERM, LONGEST_NAME = 3, 6  # words


def possible_keys(sentence: str) -> list[Range]:
    words = [
        w for w in WORD.finditer(sentence) if sentence[w.start() - 1 : w.end()] not in ("’s", "'s")
    ]
    found = []
    for place, first in enumerate(words):
        if _is_function_word(first):
            continue
        is_name, previous = True, None
        for count, last in enumerate(words[place : place + LONGEST_NAME], 1):
            is_name = is_name and (not last[0].islower() or last[0] in LINKS)
            if previous and not JOINT.fullmatch(sentence, previous.end(), last.start()):
                break
            if count > LONGEST_TERM and not is_name:
                break
            if not _is_function_word(last):
                found.append((first.start(), last.end()))
            elif last[0] not in LINKS:
                break
            previous = last
    return found


def _is_function_word(word: re.Match[str]) -> bool:
    """Not the "I" of "World War I", nor the "All" of "All Saints"."""
    return (word[0] if word.start() else word[0].lower()) in FUNCTION_WORDS
