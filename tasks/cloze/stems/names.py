"""The names in a parsed sentence. spaCy's entities alone cut too many of them short."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tasks.cloze.stems.spans import LONGEST_NAME
from tasks.language.flaws.words import FUNCTION_WORDS
from tasks.language.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

NAME_LINKS = {"of", "de", "da", "del", "van", "von", "der", "la", "the", "-"}


def _is_capitalised(token: "Token") -> bool:
    if token.i == 0 and len(token.doc) > 1:
        return token.pos_ == "PROPN" and _is_name_anywhere(token)
    return token.text[0].isupper() and token.text != "I"


def _is_name_anywhere(first: "Token") -> bool:
    """The first word has a capital anyway, and the tagger takes rare nouns for names."""
    senses = wordnet().synsets(first.lower_, "n")
    in_wordnet = not senses or any(first.text in wordnet().lemmas(sense) for sense in senses)
    return bool(first.ent_type_ and in_wordnet) or first.nbor().text[0].isupper() or first.is_upper


def find_names(doc: "Doc") -> Iterator["Span"]:
    """Runs of capitalised words, less a person's title."""
    start = 0
    while start < len(doc):
        end = start
        while end < len(doc) and (_is_capitalised(doc[end]) or _links_name(doc, start, end)):
            end += 1
        people = [e for e in doc[start:end].ents if e.label_ == "PERSON" and e.end == end]
        first = people[0].start if people and _is_title(doc[start : people[0].start]) else start
        while end - first > 2 and doc[end - 1].ent_type_ == "PERSON" and _is_job(doc[first]):
            first += 1
        while first < end and doc[first].lower_ in FUNCTION_WORDS and not doc[first].is_upper:
            first += 1
        if 0 < end - first <= LONGEST_NAME:
            yield doc[first:end]
        start = end + 1


def _is_title(span: "Span") -> bool:
    return len(span) > 0 and (
        span.text.endswith(".") or any(w.islower() for w in _spellings(span[-1].lower_))
    )


def _is_job(token: "Token") -> bool:
    """As in "Sociologist Émile Durkheim"."""
    return token.lower_.endswith(("ist", "ian", "er", "or", "ent", "dr")) and (
        token.lower_ == "dr" or _spellings(token.lower_)[:1] == [token.lower_]
    )


def _spellings(word: str) -> list[str]:
    senses = (s for s in wordnet().synsets(word, "n") if wordnet().label(s) == "noun.person")
    return [lemma for sense in senses for lemma in wordnet().lemmas(sense) if lemma.lower() == word]


def _links_name(doc: "Doc", start: int, place: int) -> bool:
    """The "of" in "Gulf of Mexico", the "and" in "Food and Agriculture Organization"."""
    token = doc[place]
    if place == start or place + 1 == len(doc):
        return False
    following = doc[place + 1]
    if token.lower_ in NAME_LINKS - {"the"} and following.text[0].isupper():
        return True
    inside_entity = token.ent_iob_ == following.ent_iob_ == "I"
    return inside_entity and token.lower_ in NAME_LINKS | {"and", "for", "on"}
