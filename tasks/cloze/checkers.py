"""Reasons to drop a candidate. Each checker returns the reason, or None to let it pass."""

import math
import re
from collections.abc import Callable
from functools import lru_cache

from tasks.cloze.instances import head_at
from tasks.cloze.relations import share_as
from tasks.cloze.work import AS_ANSWER, Gap, Instance, Option
from tasks.language.cefr import word_level
from tasks.language.contrast_sets import contrasts
from tasks.language.flaws.options import alike
from tasks.language.flaws.words import roots, same_family, shows
from tasks.language.inflect import INFLECTED_TAGS, article_for, listed_forms
from tasks.language.parser import parse
from tasks.language.wordnet import wordnet
from tasks.sentences.classroom import UNFIT
from tasks.terms import GAP, LEVELS

Checker = Callable[[Gap, Instance, Option], str | None]
# Under this share of its uses, a word hardly is that part of speech.
RARELY = 0.04
# The log-probability above which BERT expects a word in a gap: one in eight thousand.
READS_WELL = -9.0


@lru_cache(2_000)
def _tags(before: str, text: str, after: str) -> tuple[str, str]:
    sentence = parse([before + text + after], without=("parser", "lemmatizer"))[0]
    head = head_at(sentence, len(before), len(before) + len(text))
    return head.pos_, head.ent_type_


def _tagged_apart(instance: Instance, option: Option, which: int) -> bool:
    own, other = (_tags(instance.before, w.text, instance.after) for w in (instance, option))
    return own[which] != other[which]


def pos(gap: Gap, instance: Instance, option: Option) -> str | None:
    return "another part of speech" if _tagged_apart(instance, option, 0) else None


def ner(gap: Gap, instance: Instance, option: Option) -> str | None:
    return "another kind of name" if _tagged_apart(instance, option, 1) else None


def _lexical(instance: Instance, synsets: list[int]) -> str | None:
    if instance.sense is None or wordnet().label(instance.sense) in map(wordnet().label, synsets):
        return None
    return "another kind of thing"


def lexical(gap: Gap, instance: Instance, option: Option) -> str | None:
    return _lexical(instance, [] if option.sense is None else [option.sense])


def relaxed_lexical(gap: Gap, instance: Instance, option: Option) -> str | None:
    return _lexical(instance, wordnet().synsets(option.lemma))


def synonym(gap: Gap, instance: Instance, option: Option) -> str | None:
    same = instance.sense is not None and option.sense == instance.sense
    return "a synonym of the key" if same else None


def inherited(gap: Gap, instance: Instance, option: Option) -> str | None:
    """The paper prints this test the wrong way round; its examples drop what is tested here."""
    if instance.sense is None:
        return None
    for synset in wordnet().synsets(option.lemma, instance.pos):
        if synset in wordnet().ancestors(instance.sense):
            return "a broader term for the key"
        if instance.sense in wordnet().ancestors(synset):
            return "a kind of the key"
    return None


def _is_rival(option: Option) -> bool:
    return not {"contrasts", "in phrase", "numbers"}.isdisjoint(option.origins)


def same_answer(gap: Gap, instance: Instance, option: Option) -> str | None:
    aliases = contrasts().aliases(instance.lemma) | contrasts().aliases(instance.text)
    if option.lemma.lower() in aliases:
        return "another name for the key"
    same_sense = instance.sense in wordnet().synsets(option.lemma, instance.pos)
    if alike(instance.text, option.text) or (same_sense and not _is_rival(option)):
        return "a synonym of the key"
    return None


def related(gap: Gap, instance: Instance, option: Option) -> str | None:
    """Broader, narrower or of one family, unless a contrast set opposes the two."""
    if _is_rival(option):
        return None
    own, other = roots(instance.text), roots(option.text)
    # "Myocyte" for "cardiomyocyte", but not "organic" for "inorganic".
    is_ending = len(other) == 1 and bool(
        re.search(rf"\w{{5}}{re.escape(other[0])}$", " ".join(own))
    )
    if set(other) < set(own) or (is_ending and len(other[0]) > 4):
        return "a part of the key"
    if set(own) < set(other) and own[-1:] == other[-1:]:
        return "a kind of the key"
    if len(own) == len(other) and all(map(same_family, own, other)):
        return "of the key's word family"
    return inherited(gap, instance, option)


def in_stem(gap: Gap, instance: Instance, option: Option) -> str | None:
    if gap.given:
        return None
    own, shown = roots(option.text), set(roots(gap.stem))
    is_named = len(own) > 1 and option.text.istitle() and f" {option.text.split()[-1]}" in gap.stem
    if own and (shows(gap.stem, option.text) or (is_named and own[-1] not in roots(gap.key))):
        return "already in the sentence"
    # After "lingual lipase, gastric lipase and", only another lipase can hide the key.
    head = roots(instance.text)[-1:]
    if shown.issuperset(head) and head != own[-1:] and len(instance.text.split()) > 1:
        return "lacks the word that the key shares with the sentence"
    return None


def classroom(gap: Gap, instance: Instance, option: Option) -> str | None:
    """A coarse or violent word is fair only where the text has such words itself."""
    if UNFIT.search(option.text) and not UNFIT.search(gap.passage or gap.filled(gap.key)):
        return "unfit for a classroom"
    return None


def level(gap: Gap, instance: Instance, option: Option) -> str | None:
    """A key above the level would stand out among easier words, so it raises the limit."""
    if gap.level is None or "numbers" in option.origins or not option.lemma.islower():
        return None
    limit, own = (LEVELS.index(word_level(w.lemma) or "C2") for w in (instance, option))
    return "above the level" if own > max(limit, LEVELS.index(gap.level)) else None


def grammar(gap: Gap, instance: Instance, option: Option) -> str | None:
    if "numbers" in option.origins:
        return None
    if instance.pos and share_as(option.lemma, instance.pos) < RARELY and not _is_rival(option):
        return "another part of speech"
    article = [*gap.stem.partition(GAP)[0].lower().split()[-1:], ""][0]
    if article == article_for(gap.key) != article_for(option.text):
        return f"does not go with “{article}”"
    needs_ending = instance.pos == "v" and instance.tag in INFLECTED_TAGS
    has_none = option.text == option.lemma and not option.text.endswith(("s", "ing", "ed"))
    if needs_ending and has_none and option.text not in listed_forms(option.lemma, instance.tag):
        return "has no form like the key's"
    return None


def fits(gap: Gap, instance: Instance, option: Option) -> str | None:
    """A made-up sentence states no fact, so any word that reads well in it is right."""
    if gap.concepts and option.features.get(AS_ANSWER, -math.inf) > READS_WELL:
        return "fits the sentence too"
    return None


def names(gap: Gap, instance: Instance, option: Option) -> str | None:
    """A name needs other names of its kind, and a person's full name other full names."""
    is_name = instance.tag.startswith("NNP") and (instance.before.strip() or instance.entity)
    if gap.given or not is_name or "numbers" in option.origins:
        return None
    if option.lemma.islower() and not _is_rival(option):
        return "not a name"
    own, other = instance.text.split(), option.text.split()
    if instance.entity == "PERSON" and ((len(own) > 1) != (len(other) > 1) or own[-1] == other[-1]):
        return "not written like the key" if own[-1] != other[-1] else "has the key's surname"
    if instance.lemma in contrasts() or wordnet().senses(instance.lemma):
        return None
    # The models know nothing of this name, so only the article can offer others like it.
    return ner(gap, instance, option) if "article" in option.origins else "another kind of name"


CHECKERS: dict[str, Checker] = {
    "pos": pos,
    "ner": ner,
    "lexical": lexical,
    "relaxed lexical": relaxed_lexical,
    "synonym": synonym,
    "inherited": inherited,
    "same answer": same_answer,
    "related": related,
    "in stem": in_stem,
    "classroom": classroom,
    "level": level,
    "grammar": grammar,
    "names": names,
    "fits": fits,
}
