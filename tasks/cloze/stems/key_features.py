"""What the scorer adds to the reader's view of a key: the article, and the dictionaries."""

import re
from bisect import bisect_left
from math import log1p, prod, sqrt

from tasks.cloze.stems.article import Article
from tasks.cloze.stems.keys import YEAR, Key
from tasks.cloze.stems.sentence_features import NAMING, Features
from tasks.cloze.stems.sentences import Sentence
from tasks.language.contrast_sets import contrasts
from tasks.language.flaws.forms import usual_part_of_speech
from tasks.language.flaws.words import roots, shown_words
from tasks.language.frequency import zipf
from tasks.language.wordnet import wordnet
from tasks.terms import GAP

ARTICLE = r"(?:(?:the|an?) )?[“\"]?"
AROUND_THE_GAP = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "named": rf"{NAMING} {ARTICLE}{GAP}",
        "has another name": rf"{GAP},? \(?(?:or|also (?:called|known))\b|, or {ARTICLE}{GAP}",
        "an example": rf"\b(?:such as|including|includes?|like|especially|e\.g\.,?) {ARTICLE}{GAP}",
        "in a list": rf"{GAP},? (?:and|or) |\b(?:and|or) {ARTICLE}{GAP}",
        "opens": rf"^{ARTICLE}{GAP}",
    }.items()
}
TERM = r"(?:[\w’.-]+ ){0,2}[\w’.-]+"
# The labels say whether a gap is worth asking, not how hard it is to find safe distractors for it.
# Read as whole items, these had a second key several times as often as the rest.
OPEN_FRAMES = {
    AROUND_THE_GAP["an example"]: 0.25,
    re.compile(rf"{GAP}, for (?:instance|example)|{GAP} and other|[Ff]or example, {GAP}[,.]"): 0.25,
    re.compile(
        rf"{GAP}, {TERM},? (?:and|or) |, {ARTICLE}{GAP},? (?:and|or) "
        rf"|, {TERM},? (?:and|or) {ARTICLE}{GAP}[,.]"
    ): 0.6,
}


def handicap(key: Key) -> float:
    return prod(factor for frame, factor in OPEN_FRAMES.items() if frame.search(key.stem))


def is_name(key: Key, article: Article) -> bool:
    """The first word of a sentence has a capital anyway."""
    text = key.text
    if key.start or not text[1:].islower():
        return not text.islower() and not key.is_figure
    return article.spelling(text) == text


def gap_features(
    article: Article, sentence: Sentence, key: Key, worth: float, leans: float
) -> Features:
    """`worth` and `leans` are the reader's logits."""
    read = {"worth": worth, "worth above even": max(worth, 0), "leans": leans}
    read |= {"surely leans": max(leans, 0), "has a lead-in": bool(sentence.lead_in)}
    return read | supply_features(article, key) | _standing(article, sentence, key)


def supply_features(article: Article, key: Key) -> Features:
    """The key as a word or phrase of English, and the wording around it."""
    text, named = key.text, is_name(key, article)
    before, after = key.sentence[: key.start].split()[-1:], key.sentence[key.end :].split()[:1]
    senses = wordnet().synsets(text)
    if named:  # WordNet's noma is a disease, not the restaurant
        senses = [sense for sense in senses if not wordnet().lemmas(sense)[0].islower()]
    sets, kind = _sets(text), "name" if named else "figure" if key.is_figure else "word"
    found: Features = {
        "bias": 1.0,
        f"{kind} of {min(len(text.split()), 3)}": 1.0,
        f"{kind} {'with' if sets else 'without'} rivals {'in' if senses else 'not in'} WordNet": 1,
        "sets": log1p(sets),
        "year": bool(YEAR.fullmatch(text)),
        f"usually {usual_part_of_speech(text.split()[-1].lower())}": not named,
        "rarity": (7 - max(zipf(text), 2)) / 2,
        "senses": log1p(len(senses)),
        "abbreviation": text.isupper(),
        "last word has rivals": " " in text and bool(_sets(text.split()[-1])),
        "ends a longer term": bool(before) and _is_term(f"{before[0]} {text}"),
        "begins a longer term": bool(after) and _is_term(f"{text} {after[0].rstrip('.,;')}"),
        "partly shown": bool(shown_words(key.stem, text)),
        "stem words": min(key.stem.count(" "), 45) / 15,
    }
    if senses:
        found[wordnet().label(senses[0])] = 0.5  # a smaller value is shrunk harder in fitting
    return found | {name: 1.0 for name, each in AROUND_THE_GAP.items() if each.search(key.stem)}


def _sets(term: str) -> int:
    """How many contrast sets hold the term, or its singular."""
    forms = (term, term.removesuffix("s"), *wordnet().base_forms(term, "n"))
    return max(len(contrasts().places(form)) for form in forms)


def _is_term(phrase: str) -> bool:
    return bool(_sets(phrase) or wordnet().synsets(phrase, "n"))


def _standing(article: Article, sentence: Sentence, key: Key) -> Features:
    """The key as a term of this article."""
    words, position = roots(key.text), sentence.position
    mentions = article.mentions(words) or [position]
    return {
        "mentions": log1p(min(len(mentions), 10)),
        "share of sentences": sqrt(len(mentions) / len(article.sentences)) * 2,
        "mentions before": log1p(min(bisect_left(mentions, position), 10)),
        "first mention": mentions[0] == position,
        "weight": log1p(min(max(article.weight.get(word, 0.0) for word in words), 20)),
        "emphasised here": any(roots(term) == words for term in sentence.emphasised),
        "emphasised": " ".join(words) in article.emphasised,
    }
