"""The chance that a shortlisted candidate is good, right as well, or unfit, from cheap features."""

import math
import re
from functools import lru_cache

import numpy as np

from tasks.assets import WEIGHTS
from tasks.cloze.relations import Relations, usual_senses
from tasks.cloze.work import Gap, Instance, Option
from tasks.inference.layout import TEMPTING, VERDICTS
from tasks.language.contrast_sets import contrasts
from tasks.language.flaws.words import roots
from tasks.language.net import Net
from tasks.language.vectors import softmax
from tasks.language.wordnet import wordnet
from tasks.once import once

CHANCES = (*VERDICTS, "tempting")  # the last is of an option that is good
# How much a question writer's taste counts beside those chances. Chosen on dev rows.
TASTE = 0.6
# Wording that leaves a gap open to other answers, or closes it. The gap is written "_".
FRAMES = {
    name: re.compile(pattern, re.I)
    for name, pattern in {
        "example": r"\b(such as|including|includes?|like|example|e\.g\.)\b[^.;]{0,40}_",
        "member": r"_ (is|are|was|were) (an?|one|among|some)\b",
        "class": r"\b(is|are|was|were)( an?)? _",
        "in a list": r"_,? (and|or)\b|\b(and|or) (the |an? )?_",
        "named": r"\b(called|known as|termed|named) (the |an? )?_",
        "defined": r"_ (is|are|was|were) the\b|_ (means|refers)\b",
        "possible": r"\b(can|may|might|often|some|many)\b",
        "unique": r"\b(first|only|most|main|\w{3,}est)\b|\d",
        "negated": r"\b(not|no|never|cannot)\b|n't",
    }.items()
}


@once
def _net() -> Net:
    return Net.load(WEIGHTS / "soundness.npz")


@lru_cache(64)
def _as_roots(text: str) -> str:
    return f" {' '.join(roots(text))} "


def describe(gap: Gap, instance: Instance) -> None:
    """Add to the pool's features what is known of the key's sense, the stem and the article."""
    frame = f"{instance.before}_{instance.after}"
    shared = {name: float(bool(pattern.search(frame))) for name, pattern in FRAMES.items()} | {
        "stem words": float(np.log1p(len(roots(frame)))),
        "key is a name": float(instance.tag.startswith("NNP")),
        "key is a person": float(instance.entity == "PERSON"),
        "has article": float(bool(gap.terms)),
    }
    in_sense = Relations({} if instance.sense is None else {instance.sense: 1.0})
    near = _as_roots(" ".join([gap.passage or "", *gap.related]))
    terms = _as_roots(" ".join(gap.terms))
    said = set(roots(frame))
    key_sets = {number for number, _ in contrasts().places(instance.lemma)}
    shared["key's class named"] = _class_named(key_sets, said)
    shared["key defined"] = _defined(instance.lemma, instance.pos, said)
    top = max(option.score for option in instance.options)
    for option in instance.options:
        unpacked = np.frombuffer(option.packed, np.float32).tolist()
        option.features, option.packed = (
            dict(zip(instance.packed_names, unpacked, strict=True)),
            b"",
        )
        related = in_sense.to(usual_senses(option.lemma, instance.pos))
        own = _as_roots(option.text)
        option.features |= shared | {f"{name}, in sense": value for name, value in related.items()}
        sets = {number for number, _ in contrasts().places(option.lemma)}
        option.features |= {
            "its class named": _class_named(sets, said),
            "shared class named": _class_named(sets & key_sets, said),
            "defined": _defined(option.lemma, instance.pos, said),
            "appeal": option.score - top,
            "in the article": float(own in terms),
            "in the passage": float(own in near),
            "listed with the key": float(listed_together(gap, option)),
        }


def _class_named(sets: set[int], said: set[str]) -> float:
    """How fully the stem says the label of one of these sets, as in "_____ is a noble gas"."""
    labels = (_root_set(contrasts().set(number).label) for number in sets)
    return max((len(label & said) / (len(label) + 0.5) for label in labels), default=0)


def _defined(lemma: str, pos: str | None, said: set[str]) -> float:
    """How much of the stem is in a definition of the word."""
    definitions = (_root_set(wordnet().definition(sense)) for sense in usual_senses(lemma, pos))
    return max((len(words & said) for words in definitions), default=0) / (len(said) + 1) ** 0.5


@lru_cache(30_000)
def _root_set(text: str) -> frozenset[str]:
    return frozenset(roots(text))


def listed_together(gap: Gap, option: Option) -> bool:
    """Whether the article joins the two with "and" or "or", and so says the same of both."""
    texts = [text.lower() for text in [gap.passage or "", *gap.related]]
    if not any(option.text.lower() in text for text in texts):
        return False
    key, other = re.escape(gap.key.lower()), re.escape(option.text.lower())
    joint = r"(?:,|,? and|,? or) (?:the |an? )?"
    pattern = re.compile(rf"\b(?:{key}{joint}{other}|{other}{joint}{key})\b")
    return any(map(pattern.search, texts))


def chances_from(logits: np.ndarray) -> np.ndarray:
    """A column for each of `CHANCES`."""
    tempting = 1 / (1 + np.exp(-logits[:, TEMPTING].clip(-30)))
    return np.column_stack([softmax(logits[:, : len(VERDICTS)]), tempting])


def merit(features: dict[str, float]) -> float:
    return math.exp(TASTE * features["appeal"]) * features["good"] * features["tempting"]


def promise(gap: Gap, instance: Instance) -> np.ndarray:
    if not instance.options[0].features:  # numbers, which come in their own order
        return 1 / np.arange(1, len(instance.options) + 1)
    describe(gap, instance)
    chances = chances_from(_net().score([option.features for option in instance.options]))
    for option, row in zip(instance.options, chances.tolist(), strict=True):
        option.features = dict(zip(CHANCES, row, strict=True), appeal=option.features["appeal"])
    return np.array([merit(option.features) for option in instance.options])
