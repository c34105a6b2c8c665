"""The gaps that a text offers, each with its quality."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from tasks.cloze.stems.article import Article
from tasks.cloze.stems.chunks import chunks_of
from tasks.cloze.stems.key_features import gap_features, handicap, is_name
from tasks.cloze.stems.keys import Key, is_allowed
from tasks.cloze.stems.scorer import chance
from tasks.cloze.stems.sentence_features import sentence_features
from tasks.cloze.stems.sentences import Sentence
from tasks.cloze.stems.spans import possible_keys
from tasks.cloze.stems.statements import is_statement
from tasks.cores import in_parts, side_by_side
from tasks.inference.layout import LEANS, WORTH, Range
from tasks.inference.reader import reader
from tasks.language.cefr import word_level
from tasks.language.flaws.words import is_person, roots
from tasks.language.parser import parse
from tasks.terms import GAP, LEVELS, Level, ProfileName

KEYS_PER_SENTENCE = 3
WEIGHED_PER_SENTENCE = 4  # the reader's favourites among the keys that break no rule
# A gap under FAIR is padding beside SURE ones. A news story has none of those, and there a teacher
# gets the best that it has, down to LEAST_QUALITY. See "Stems and keys" in docs/benchmarks.md.
SURE, FAIR, LEAST_QUALITY = 0.6, 0.12, 0.008
FEW_SURE = 3
HOPELESS = -5.5  # the reader's logit under which no feature lifts a key to that
SURELY_LEANS = 1.5  # and the one above which a sentence is no stem at all
ASKED_BEFORE = 0.3  # multiplies the merit of a key that the collection probably holds


@dataclass(frozen=True)
class Choice:
    sentence: Sentence
    stem: str
    key: str
    lemma: str
    is_person: bool
    quality: float  # the chance that it is worth asking and has one answer
    merit: float  # what the profile orders by


@dataclass(frozen=True)
class Strategy:
    keys: Callable[[str], list[Range]]
    promise: Callable[[Article, Sentence], float]  # before any model reads it
    merit: Callable[[Article, Sentence, float], float]  # from the chance of a good item
    lead_ins: bool


class Reading(NamedTuple):
    """The reader's logits for a key and for its sentence."""

    key: Key
    worth: float
    leans: float


def fitted_promise(article: Article, sentence: Sentence) -> float:
    return chance("sentence", sentence_features(article, sentence))


STRATEGIES: dict[ProfileName, Strategy] = {
    "default": Strategy(
        possible_keys, fitted_promise, lambda article, sentence, good: good, lead_ins=True
    ),
    # The paper takes sentences by importance, and does not say which of their chunks to take.
    "paper": Strategy(
        keys=chunks_of,
        promise=lambda article, sentence: article.importance(sentence.position),
        merit=lambda article, sentence, good: article.importance(sentence.position) + good / 100,
        lead_ins=False,
    ),
}


def read_keys(
    sentences: Sequence[Sentence], find: Callable[[str], list[Range]]
) -> Iterator[list[Reading]]:
    """For each sentence, its keys, the worthiest first. None lies in a lead-in."""
    asked = [
        (s.text, [] if _is_fragment(s.text) else [at for at in find(s.text) if at[0] >= s.lead_in])
        for s in sentences
    ]
    for (text, spans), (whole, *rows) in zip(asked, reader().keys(asked), strict=True):
        readings = (
            Reading(Key(text, *span), float(row[WORTH]), float(whole[LEANS]))
            for span, row in zip(spans, rows, strict=True)
        )
        yield sorted(readings, key=lambda reading: -reading.worth)


def _is_fragment(text: str) -> bool:
    """Most entries of a list that lack a full stop are no sentences, and only a parse can tell."""
    return text[-1].isalnum() and not is_statement(parse([text])[0])


def worth_weighing(readings: list[Reading], article: Article, level: Level | None) -> list[Reading]:
    hopeful = (each for each in readings if each.worth > HOPELESS and each.leans < SURELY_LEANS)
    fit = (r for r in hopeful if is_allowed(r.key) and _is_within(r.key, article, level))
    return list(islice(fit, WEIGHED_PER_SENTENCE))


def rate(article: Article, sentence: Sentence, reading: Reading, strategy: Strategy) -> Choice:
    key = reading.key
    features = gap_features(article, sentence, *reading)  # the supply model's are among them
    quality = chance("gap", features) * handicap(key)
    supply = 1 if key.is_figure else chance("supply", features)
    merit = strategy.merit(article, sentence, quality * supply)
    lemma = key.text.lower() if key.is_figure else " ".join(roots(key.text))
    names_a_person = is_name(key, article) and is_person(key.text.split()[-1])
    return Choice(sentence, key.stem, key.text, lemma, names_a_person, quality, merit)


def best_choices(
    article: Article, sentences: list[Sentence], strategy: Strategy, level: Level | None
) -> list[Choice]:
    """The few gaps of each sentence that are worth asking."""

    def choose(part: list[Sentence]) -> dict[Sentence, list[Choice]]:
        chosen = {}
        for sentence, readings in zip(part, read_keys(part, strategy.keys), strict=True):
            weighed = worth_weighing(readings, article, level)
            chosen[sentence] = _best_apart([rate(article, sentence, r, strategy) for r in weighed])
        return chosen

    # Sentences of one length share a call of the reader.
    longest_first = sorted(sentences, key=lambda sentence: -len(sentence.text))
    chosen = ChainMap(*side_by_side(choose, in_parts(longest_first)))
    return [choice for sentence in sentences for choice in chosen[sentence]]


def _best_apart(rated: list[Choice]) -> list[Choice]:
    kept: list[Choice] = []
    for choice in sorted(rated, key=lambda choice: -choice.merit):
        overlaps = any(choice.key in other.key or other.key in choice.key for other in kept)
        if choice.quality >= LEAST_QUALITY and not overlaps:
            kept.append(choice)
    return [_with_its_an(choice) for choice in kept[:KEYS_PER_SENTENCE]]


def _with_its_an(choice: Choice) -> Choice:
    """Few rivals of "oligopoly" can follow "an", so the article goes into the gap."""
    found = re.search(rf"\b[Aa]n (?={GAP})", choice.stem)
    if not found:
        return choice
    stem = choice.stem[: found.start()] + choice.stem[found.end() :]
    return replace(choice, stem=stem, key=found[0] + choice.key)


def without_padding(choices: list[Choice], earlier: list[Choice]) -> list[Choice]:
    if sum(choice.quality >= SURE for choice in choices + earlier) < FEW_SURE:
        return choices
    return [choice for choice in choices if choice.quality >= FAIR]


def demoted(choices: list[Choice], earlier: Iterable[Choice]) -> list[Choice]:
    """Put back the keys that earlier jobs probably took: the best of each sentence they used."""
    best: dict[Sentence, str] = {}
    for choice in earlier:
        best.setdefault(choice.sentence, choice.lemma)
    asked = set(best.values())
    return [
        replace(choice, merit=choice.merit * ASKED_BEFORE) if choice.lemma in asked else choice
        for choice in choices
    ]


def _is_within(key: Key, article: Article, level: Level | None) -> bool:
    """Names and numbers are no vocabulary to learn. A word of no known level counts as C2."""
    if level is None or key.is_figure or is_name(key, article):
        return True
    return LEVELS.index(word_level(key.text) or "C2") <= LEVELS.index(level)
