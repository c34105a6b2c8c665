"""Sources of candidates. Each gives lemmas, best first; to add one, list it in `GENERATORS`."""

from collections import Counter
from collections.abc import Callable
from itertools import islice

import numpy as np

from tasks.cloze.checkers import READS_WELL
from tasks.cloze.evidence import Evidence, meanings_of
from tasks.cloze.instances import longest_entries
from tasks.cloze.numbers import wrong_numbers
from tasks.cloze.relations import share_as
from tasks.cloze.wording import like
from tasks.inference.encoder import bert
from tasks.language.cefr import word_level
from tasks.language.contrast_sets import contrasts
from tasks.language.flaws.words import FUNCTION_WORDS
from tasks.language.frequency import zipf
from tasks.language.lexicon import lexicon
from tasks.language.ngrams import is_attested
from tasks.language.vectors import best
from tasks.language.wordnet import wordnet

# How many candidates a source may offer. More add time and next to no good distractors.
MANY = 30
FEW = 12
SENSES = 4
WIDE = 1_500
COMMON = 3.3  # Zipf


def masked(evidence: Evidence) -> list[str]:
    """BERT's words for the plain mask, as in the paper."""
    words = (bert().pieces[piece] for piece in best(evidence.answers, 2 * MANY))
    return [word for word in words if word.isalpha()][:MANY]


def all_siblings(evidence: Evidence) -> list[str]:
    """The commonest WordNet siblings of any sense, since the sense is not known yet."""
    found = _sibling_names(evidence.instance.lemma, evidence.instance.pos, senses=None)
    return sorted(found, key=zipf, reverse=True)[: 2 * MANY]


def listed(evidence: Evidence) -> list[str]:
    return evidence.kin_lemmas[:MANY]


def numbers(evidence: Evidence) -> list[str]:
    if evidence.places and evidence.instance.tag != "CD" and " " in evidence.instance.text:
        return []  # a term, such as "Seven Years' War"
    instance = evidence.instance
    is_amount = (
        instance.entity in ("CARDINAL", "QUANTITY", "MONEY") and instance.after[1:2].islower()
    )
    return wrong_numbers(instance.before, instance.text, evidence.draw, is_amount)


def contrast_members(evidence: Evidence) -> list[str]:
    votes: Counter[str] = Counter()
    for number, own in evidence.places:
        members = contrasts().set(number).members
        for member, names in enumerate(members):
            if member != own:
                votes[_most_like(evidence.instance.lemma, names)] += 1
    return _closest(evidence, list(votes), 2 * MANY)


def _most_like(key: str, names: list[str]) -> str:
    """A surname for a surname and a symbol for a symbol; otherwise the usual name."""

    def shape(name: str) -> tuple[bool, ...]:
        is_symbol = sum(map(str.islower, name)) < 2
        return is_symbol, name[0].isupper() and " " in name and not is_symbol

    return next((name for name in names if shape(name) == shape(key)), names[0])


def siblings(evidence: Evidence) -> list[str]:
    found = _sibling_names(evidence.instance.lemma, evidence.instance.pos, SENSES)
    return _closest(evidence, [name for name in found if lexicon().spelling(name)], MANY)


def _sibling_names(lemma: str, pos: str | None, senses: int | None) -> list[str]:
    synsets = wordnet().synsets(lemma, pos)[:senses]
    others = (other for synset in synsets for other in wordnet().siblings(synset))
    return list(dict.fromkeys(wordnet().lemmas(other)[0] for other in others))


def neighbours(evidence: Evidence) -> list[str]:
    """The lexicon's terms of the kind that the key and BERT's predictions share."""
    nearest = best(lexicon().kinds @ (evidence.kind + 0.5 * evidence.kin_kind), MANY)
    return [lexicon().terms[number] for number in nearest]


def retrieved(evidence: Evidence) -> list[str]:
    return [lexicon().terms[number] for number in best(lexicon().kinds @ evidence.query, MANY)]


def in_phrase(evidence: Evidence) -> list[str]:
    return evidence.rivals_in_phrase[:MANY]


def same_head(evidence: Evidence) -> list[str]:
    """Other terms with the key's last word, or other openings of a term that the key begins."""
    lemma, head = evidence.instance.lemma, evidence.head_after
    found = lexicon().ending_in(lemma.split()[-1]) if " " in lemma else []
    if head and lexicon().spelling(f"{evidence.instance.text} {head}"):
        openings = (term.rpartition(" ")[0] for term in lexicon().ending_in(head))
        found = [opening for opening in openings if lexicon().spelling(opening)]
    return _closest(evidence, found, FEW)


def article(evidence: Evidence) -> list[str]:
    """The article's own terms: those in the lexicon, and others if they are cased like the key."""
    lemmas = (evidence.lemma_of(term) if term.islower() else term for term in evidence.gap.terms)
    is_name = evidence.instance.tag.startswith("NNP")
    usable = [term for term in lemmas if lexicon().spelling(term) or is_name != term.islower()]
    if is_name:  # "Edison" is "Thomas Edison" beside a full name
        usable = [_most_like(evidence.instance.lemma, _names_of(term)) for term in usable]
    return _closest(evidence, list(dict.fromkeys(usable)), FEW)


def _names_of(term: str) -> list[str]:
    members = (contrasts().set(number).members[own] for number, own in contrasts().places(term))
    return [term, *(name for names in members for name in names)]


def at_level(evidence: Evidence) -> list[str]:
    """For a learner: words of the key's part of speech that they know, and that do not fit."""
    gap, instance = evidence.gap, evidence.instance
    if not (gap.level or gap.concepts):
        return []
    nearest = (lexicon().terms[n] for n in best(lexicon().kinds @ evidence.kind, WIDE))
    known = (
        term
        for term in nearest
        if term.islower()
        and zipf(term) > COMMON
        and (word_level(term) or "C2") <= (gap.level or "B2")
        and share_as(term, instance.pos) > 0.5
        and not (
            gap.concepts and evidence.answers[bert().ids(like(instance, term))[0]] > READS_WELL
        )
    )
    return list(islice(known, MANY))


def swaps(evidence: Evidence) -> list[str]:
    """The key with one word or instance replaced."""
    key = evidence.instance.lemma
    if " " not in key:
        return []
    words = key.split()
    ranges = {*longest_entries(key), (0, len(words[0])), (len(key) - len(words[-1]), len(key))}
    phrases = []
    for start, end in sorted(ranges)[:6]:
        part = key[start:end]
        if part == key or part.lower() in FUNCTION_WORDS:
            continue
        others = _rivals_of_part(part) + (evidence.kin_lemmas[:4] if start == 0 else [])
        others = [other for other in others if not set(other.split()) & set(words) - {part}]
        built = [key[:start] + _cased(other, part) + key[end:] for other in others]
        likely = [phrase for phrase in built if lexicon().spelling(phrase) or is_attested(phrase)]
        phrases += likely[:FEW] + built[:4]
    # Splicing a name only invents one: "Northern Union".
    is_name = not key[1:].islower() and not key.isupper()
    return [phrase for phrase in phrases if not is_name or lexicon().spelling(phrase)]


def _rivals_of_part(part: str) -> list[str]:
    opposites = [
        wordnet().lemmas(other)[0]
        for synset in wordnet().synsets(part)[:SENSES]
        for other in wordnet().antonyms(synset)
    ]
    votes = Counter(
        names[0]
        for number, own in contrasts().places(part)
        for member, names in enumerate(contrasts().set(number).members)
        if member != own
    )
    return list(dict.fromkeys(opposites + [name for name, _ in votes.most_common(MANY)]))


def _cased(word: str, like: str) -> str:
    return word.title() if like.istitle() and word.islower() else word


def _closest(evidence: Evidence, terms: list[str], count: int) -> list[str]:
    if len(terms) <= count:
        return terms
    meanings = meanings_of(terms)
    scores: np.ndarray = lexicon().kind_of(meanings) @ evidence.kind + meanings @ evidence.topic
    return [terms[place] for place in best(scores, count)]


GENERATORS: dict[str, Callable[[Evidence], list[str]]] = {
    "masked": masked,
    "all siblings": all_siblings,
    "numbers": numbers,
    "listed": listed,
    "contrasts": contrast_members,
    "siblings": siblings,
    "neighbours": neighbours,
    "retrieved": retrieved,
    "in phrase": in_phrase,
    "same head": same_head,
    "article": article,
    "swaps": swaps,
    "at level": at_level,
}
