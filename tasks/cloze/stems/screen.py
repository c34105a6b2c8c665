"""The cheap tests: which texts are refused, and which sentences can never be a stem."""

import re
from enum import StrEnum
from itertools import accumulate

from tasks.cloze.stems.sentences import CLOSERS, Sentence
from tasks.cloze.stems.statements import COMMAND
from tasks.errors import BadRequest
from tasks.language.flaws.context import leans_on_context
from tasks.language.flaws.words import FUNCTION_WORDS, remembered
from tasks.language.wordnet import wordnet

FEWEST_WORDS = 5
MOST_WORDS = 45  # a longer stem tests patience
MOST_CHARACTERS = 500
ADDRESS = re.compile(r"\b[a-z]+://\S+|\bwww\.\S+|\b[\w.+-]{1,64}@[\w-]+\.\w+", re.IGNORECASE)
PATH = re.compile(r"\S*(?:/\S+|\w\.[a-z]{2,4})")
LETTERS = re.compile(r"[^\W\d_]+")
QUOTATION = re.compile(r"[“«\"]([^”»\"]*)[”»\"]")
# Formulas, code, markup, emoji, an existing gap, or a hole where a formula was.
NOT_PROSE = re.compile(
    r"[^\w .,;:!?'\"‘’“”()%$£€¥°&/–—−×-]|_|\$[^\s\d]| [.,;:)](?!\d)|\(\W*\)|\.[.:]"
)
# Words that other European languages use too, and so say nothing about the language.
SHARED_WORDS = {
    "a",
    "i",
    "in",
    "on",
    "an",
    "as",
    "me",
    "no",
    "so",
    "do",
    "per",
    "was",
    "also",
    "is",
}


class Skip(StrEnum):
    FOREIGN = "not in English"
    LONG = "too long"
    SHORT = "too short"
    NOT_PROSE = "with a formula, an address or markup"
    CAPITALS = "in capitals throughout"
    NO_STATEMENT = "not a full statement"
    CONTEXT = "in need of the text around it"
    NO_KEY = "with no key worth asking"
    ASKED = "already in the collection"


def refuse_unusable(markdown: str, sentences: list[Sentence]) -> None:
    text = markdown.strip()
    if not text:
        raise BadRequest("There is no text. Give an article in English.")
    bare = ADDRESS.sub("", text)
    if (bare != text and not LETTERS.search(bare)) or (len(text) < 500 and PATH.fullmatch(text)):
        raise BadRequest("This is an address, which is never opened. Paste the text itself.")
    if not LETTERS.search(text):
        raise BadRequest("The text has no words. Give an article in English.")
    texts = [sentence.text for sentence in sentences] or [text]
    enough = sum(map(len, texts)) / 5  # a bilingual text still has English to ask about
    so_far = accumulate(len(each) for each in texts if _is_english(each))
    if not any(english >= enough for english in so_far):
        raise BadRequest("Only English is supported, and this text is in another language.")


@remembered
def _is_english_word(word: str) -> bool | None:
    """None where it cannot tell: most strings of three letters are in some dictionary."""
    if word in FUNCTION_WORDS or word in SHARED_WORDS:
        return None if word in SHARED_WORDS else True
    listed = word in wordnet() or bool(wordnet().senses(word))
    return None if listed and len(word) == 3 else listed and len(word) > 3


def _is_english(text: str) -> bool:
    words = LETTERS.findall(ADDRESS.sub("", text))
    # Names belong to no language.
    plain = [word for word in words if not word.istitle()] or words
    votes = [_is_english_word(word.lower()) for word in plain]
    return votes.count(True) >= votes.count(False)


def reason_to_skip(sentence: Sentence) -> Skip | None:
    text = sentence.text
    length = text.count(" ") + 1
    if length > MOST_WORDS or len(text) > MOST_CHARACTERS:
        return Skip.LONG
    if length < FEWEST_WORDS:
        return Skip.SHORT
    if not all(map(_is_english, [text, *_long_quotations(text)])):
        return Skip.FOREIGN
    if NOT_PROSE.search(text) or ADDRESS.search(text):
        return Skip.NOT_PROSE
    if sum(map(str.isupper, text)) > sum(map(str.islower, text)):
        return Skip.CAPITALS
    if not _is_statement(sentence):
        return Skip.NO_STATEMENT
    return Skip.CONTEXT if leans_on_context(text) else None


def _long_quotations(text: str) -> list[str]:
    return [quoted for quoted in QUOTATION.findall(text) if quoted.count(" ") > 1]


def _is_statement(sentence: Sentence) -> bool:
    text = sentence.text
    # Entries of a list often go without their full stop.
    ended = text.rstrip(CLOSERS).endswith(".") or (
        sentence.listed and text[-1].isalnum() and text.split()[-1] not in FUNCTION_WORDS
    )
    whole = (
        all(text.count(a) == text.count(b) for a, b in ("()", "“”")) and text.count('"') % 2 == 0
    )
    if COMMAND.match(text):
        return False
    return ended and whole and "?" not in text and text[0].isalnum() and not text[:2].islower()
