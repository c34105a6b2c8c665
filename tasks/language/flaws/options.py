"""Flaws that show in the options alone."""

import operator
import re
from collections import Counter
from itertools import combinations

from tasks.language.contrast_sets import contrasts
from tasks.language.flaws.amounts import ADDED, amount
from tasks.language.flaws.forms import asks_for_a_form
from tasks.language.flaws.question import Question
from tasks.language.flaws.words import remembered, roots, same_word, synonyms, without_article
from tasks.language.wordnet import wordnet

# A key is far the longest at this many times the longest distractor, and this many letters more.
LENGTH_RATIO = 1.6
LENGTH_MARGIN = 12
FIGURE = re.compile(r"\W*\d[\d.,/]*(?:[ %°]|$)")


@remembered
def alike(a: str, b: str) -> bool:
    """Whether two options are one answer: one word, one amount, or synonyms."""
    amounts = amount(a), amount(b)
    if None not in amounts:
        return amounts[0] == amounts[1]
    if same_word(a, b):
        return True
    aliases = (contrasts().aliases(name) for name in _entries(a))
    # WordNet joins words that teachers set apart, such as speed and velocity.
    return not are_rivals(a, b) and (synonyms(a, b) or any(map(_entries(b).intersection, aliases)))


def are_rivals(a: str, b: str) -> bool:
    """Whether some contrast set lists the two as different things."""
    return any(contrasts().rivals(name) & _entries(b) for name in _entries(a))


@remembered
def _entries(option: str) -> frozenset[str]:
    """The forms under which a list may hold the option."""
    phrase = without_article(option).lower()
    return frozenset(
        {phrase, *wordnet().base_forms(phrase, "n"), *wordnet().base_forms(phrase, "v")}
    )


def key_repeated(question: Question) -> bool:
    same = operator.eq if asks_for_a_form(question.options) else alike
    return any(same(question.key, distractor) for distractor in question.distractors)


def duplicate_options(question: Question) -> bool:
    same = operator.eq if asks_for_a_form(question.options) else alike
    return any(same(a, b) for a, b in combinations(question.distractors, 2))


def length_cue(question: Question) -> bool:
    key = len(without_article(question.key))
    longest = max((len(without_article(each)) for each in question.distractors), default=key)
    return key >= max(LENGTH_RATIO * longest, longest + LENGTH_MARGIN)


def convergence_cue(question: Question) -> bool:
    """Counting how often each part recurs among the options picks out the key, and it alone."""
    parts = [set(roots(option)) or {option} for option in question.options]
    uses = Counter(part for option in parts for part in option)
    votes = [sum(uses[part] - 1 for part in option) for option in parts]
    borrowed = {frozenset(parts[0] & other) for other in parts[1:]}
    borrowed -= {frozenset(part for part in uses if uses[part] == len(parts)), frozenset()}
    return len(borrowed) > 1 and votes[0] > max(votes[1:])


def odd_by_shape(question: Question) -> bool:
    """One option is a number among words, or a word among numbers."""
    options = question.options
    numbers = [each for each in options if FIGURE.match(each) or each.lower() in ADDED]
    words = [each for each in options if not re.search(r"\d", each) and not amount(each)]
    if len(options) < 4 or any(map(_is_quantity_word, words)):
        return False
    return sorted([len(numbers), len(words)]) == [1, len(options) - 1]


def _is_quantity_word(option: str) -> bool:
    return bool(
        re.search(
            r"\b(?:none|all|no|both|never|infinit\w+|once|twice|hundreds|thousands|millions)\b",
            option.lower(),
        )
    )
