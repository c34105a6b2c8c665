"""Gaps for the terms that the teacher names."""

from functools import partial

from tasks.cloze.stems.article import Article
from tasks.cloze.stems.choices import Choice, Strategy, rate, read_keys
from tasks.cloze.stems.keys import Key, is_whole
from tasks.cloze.stems.lead_ins import with_lead_in
from tasks.cloze.stems.screen import MOST_WORDS, reason_to_skip
from tasks.cloze.stems.sentences import Sentence
from tasks.cloze.stems.spans import WORD
from tasks.drafts import Taken
from tasks.inference.layout import Range
from tasks.language.flaws.words import roots, same_word, shows, without_article

SENTENCES_PER_TERM = 8
LONGEST_TERM = 8  # words


def choices_for_terms(
    terms: list[str], article: Article, strategy: Strategy, taken: Taken
) -> tuple[list[Choice], list[str]]:
    """The gaps, and notes on the terms that have none."""
    choices: list[Choice] = []
    missing: dict[str, list[str]] = {}
    for term in dict.fromkeys(without_article(term) for term in terms if term.strip()):
        mentions = [article.sentences[place] for place in article.mentions(roots(term))]
        used = taken([sentence.fingerprint for sentence in mentions]) if mentions else set()
        fresh = [sentence for sentence in mentions if sentence.fingerprint not in used]
        alone = [sentence for sentence in fresh if not reason_to_skip(sentence)]
        found = _gaps(term, alone, article, strategy)
        pairs = (with_lead_in(sentence, article, 2 * MOST_WORDS) for sentence in fresh)
        found = found or _gaps(term, list(filter(None, pairs)), article, strategy)
        choices += found
        if not found:
            why = "Found in no sentence that can be a stem"
            why = "Not in the text" if not mentions else "Already asked" if used else why
            missing.setdefault(why, []).append(term)
    return choices, [f"{why}: {', '.join(listed)}." for why, listed in missing.items()]


def _gaps(
    term: str, sentences: list[Sentence], article: Article, strategy: Strategy
) -> list[Choice]:
    ranked = sorted(sentences, key=lambda each: -strategy.promise(article, each))
    ranked = ranked[:SENTENCES_PER_TERM]
    read = zip(ranked, read_keys(ranked, partial(_occurrences, term)), strict=True)
    return [rate(article, s, reading, strategy) for s, readings in read for reading in readings]


def _occurrences(term: str, sentence: str) -> list[Range]:
    words = list(WORD.finditer(sentence))
    keys = (
        Key(sentence, first.start(), last.end())
        for place, first in enumerate(words)
        if first[0][0].lower() == term[0].lower() and first[0].lower() not in ("a", "an", "the")
        for last in words[place : place + LONGEST_TERM]
    )
    found = (key for key in keys if same_word(key.text, term) and is_whole(key))
    return [(key.start, key.end) for key in found if not shows(key.stem, key.text)][:1]
