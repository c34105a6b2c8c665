"""Word forms, a/an and letter case."""

import re
from functools import lru_cache
from types import ModuleType

from tasks.language.imports import hidden
from tasks.once import once

INFLECTED_TAGS = {"NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS"}
PREPOSITION = re.compile(r" (?=(?:of|in|for|on|to) )")
SILENT_H = re.compile(r"h(our|onest|ono(u)?r|eir)")
SOUNDS_LIKE_Y_OR_W = re.compile(
    r"e[uw]|on(e\b|ce\b)|ubi|uk|unanim|uni(?![mn]|de|o[n]iz)|u[rst][aeiou]|uv"
)
# Letters whose names start with a vowel sound, as in "an MRI".
VOWEL_NAMED_LETTERS = "AEFHILMNORSX"


@once
def _lemminflect() -> ModuleType:
    with hidden("spacy"):  # it would import spaCy, and so torch, only to add token attributes
        import lemminflect
    return lemminflect


@once
def _inflector() -> ModuleType:
    _lemminflect().getAllInflections("be")  # or each thread would load the table for itself
    return _lemminflect()


@lru_cache(30_000)
def inflect(lemma: str, tag: str) -> str:
    """The form of a word or phrase for a Penn tag: `blood cell`, NNS gives `blood cells`."""
    if tag not in INFLECTED_TAGS or not lemma:
        return lemma
    if tag.startswith("VB"):
        head, space, rest = lemma.partition(" ")
        return _inflect_word(head, tag) + space + rest
    phrase, *tail = PREPOSITION.split(lemma, maxsplit=1)  # "states of matter"
    before, space, head = phrase.rpartition(" ")
    return " ".join([before + space + _inflect_word(head, tag.replace("NNPS", "NNS")), *tail])


def _inflect_word(word: str, tag: str) -> str:
    if not word[-1:].islower():
        return word
    found = _inflector().getInflection(word.lower(), tag)
    if not found:
        return word
    shared = next(
        (i for i, (a, b) in enumerate(zip(word.lower(), found[0], strict=False)) if a != b),
        min(len(word), len(found[0])),
    )
    return word[:shared] + found[0][shared:]


def listed_forms(lemma: str, tag: str) -> tuple[str, ...]:
    """The forms that the dictionary has for a tag, with no guessing."""
    return _inflector().getInflection(lemma.lower(), tag, inflect_oov=False)


def lemmas(word: str) -> tuple[str, ...]:
    """The dictionary forms of one word, in any part of speech."""
    listed = _lemminflect().getAllLemmas(word)
    return tuple(dict.fromkeys(lemma for group in listed.values() for lemma in group))


def forms(lemma: str) -> set[str]:
    """Every listed inflection of one word, and the word itself."""
    listed = _inflector().getAllInflections(lemma)
    return {lemma, *(form for group in listed.values() for form in group)}


def article_for(phrase: str) -> str:
    word = re.split(r"[\s-]", phrase.strip().lstrip("\"'“‘("))[0]
    if not word:
        return "a"
    if word[0].isdigit():
        return "an" if re.match(r"8|1[18](\d\d)?(,\d{3})*(?![\d,])", word) else "a"
    # Short or vowel-less abbreviations are spelt out; NATO and AIDS are spoken.
    spelt = word.isupper() and (len(word) <= 3 or not set(word[1:3]) & set("AEIOU"))
    if spelt or len(word) == 1 or (word[1].isupper() and word[0].islower()):
        return "an" if word[0].upper() in VOWEL_NAMED_LETTERS else "a"
    word = word.lower()
    if SILENT_H.match(word):
        return "an"
    return "an" if word[0] in "aeioué" and not SOUNDS_LIKE_Y_OR_W.match(word) else "a"


def cased_like(text: str, key: str) -> str:
    """Give an option the key's case. Names and abbreviations keep their own capitals."""
    if key.isupper() and len(key) > 5:  # shouted, not an abbreviation
        return text.upper()
    first, *_ = text.split() or [""]
    if not key[:1].isupper() or key[1:2].isupper() or key[1:2] == "-" or not first.islower():
        return text
    if " " in key and key.istitle():
        return re.sub(r"\b(?!(?:of|the|and)\b)(?<!['’])[a-z]", lambda m: m[0].upper(), text)
    return text[0].upper() + text[1:]
