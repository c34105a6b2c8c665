"""What the learned rankers see of a candidate. To add a feature, extend a group and refit."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from tasks.cloze.evidence import Evidence, meanings_of
from tasks.cloze.relations import Relations, share_as, usual_senses
from tasks.cloze.work import AS_ANSWER, Option
from tasks.inference.encoder import bert
from tasks.language.contrast_sets import contrasts
from tasks.language.flaws.words import roots
from tasks.language.frequency import zipf
from tasks.language.inflect import INFLECTED_TAGS, article_for
from tasks.language.lexicon import lexicon
from tasks.language.ngrams import is_attested, lift
from tasks.language.vectors import softmax
from tasks.language.wordnet import wordnet

Features = dict[str, float]
FLOOR = -18.0  # log-probabilities below this are noise
# Sharpens the choice among the key's contrast sets by their fit to the sentence.
SET_TEMPERATURE = 0.08


@lru_cache(50_000)
def _pieces(text: str) -> list[int]:
    return bert().ids(text) or [bert().vocabulary["[UNK]"]]


def _places(values: np.ndarray) -> np.ndarray:
    """The logarithm of each value's place in the pool, from the highest."""
    return np.log1p(np.argsort(np.argsort(-values, kind="stable"), kind="stable"))


def predictions(evidence: Evidence, options: list[Option]) -> Iterator[Features]:
    kin, answers = evidence.kin.clip(FLOOR), evidence.answers.clip(FLOOR)
    own, likeliest = _pieces(evidence.instance.text), answers.max()
    firsts = [_pieces(option.text)[0] for option in options]
    for option, place in zip(options, _places(kin[firsts]), strict=True):
        pieces, bare = _pieces(option.text), _pieces(option.lemma)
        last, single = _pieces(option.text.split()[-1])[0], len(pieces) == 1
        yield {
            "one piece": single,
            "pieces": math.log(len(pieces)),
            "key is one piece": len(own) == 1,
            "kin": kin[pieces[0]] if single else FLOOR,
            "kin, lemma": kin[bare[0]] if len(bare) == 1 else FLOOR,
            "kin, first piece": kin[pieces[0]],
            "kin, last word": kin[last],
            "kin, place": place,
            "answer": answers[pieces[0]] if single else FLOOR,
            AS_ANSWER: answers[pieces[0]],
            "answer, last word": answers[last],
            "key as answer": answers[own[0]],
            "likeliest answer": likeliest,
        }


def vectors(evidence: Evidence, options: list[Option]) -> Iterator[Features]:
    meanings = meanings_of([option.lemma for option in options])
    kinds = lexicon().kind_of(meanings)
    columns = {
        "meaning": meanings @ evidence.meaning,
        "topic": meanings @ evidence.topic,
        "kind": kinds @ evidence.kind,
        "retrieved": np.log(softmax(kinds @ evidence.query) + 1e-9),
        "expected kind": kinds @ evidence.kin_kind,
    }
    columns |= {f"{name}, place": _places(column) for name, column in columns.items()}
    key_on_topic = float(evidence.meaning @ evidence.topic)
    for row in np.column_stack(list(columns.values())).tolist():
        yield dict(zip(columns, row, strict=True)) | {"key on topic": key_on_topic}


def contrast(evidence: Evidence, options: list[Option]) -> Iterator[Features]:
    places = evidence.places
    shares = softmax(np.array([_fit(evidence, *p) for p in places] or [0]) / SET_TEMPERATURE)
    own = {number: (member, share) for (number, member), share in zip(places, shares, strict=False)}
    # Sets that hold several of the key's rivals, or of BERT's predictions, hold its kind.
    rivals = {o.lemma for o in options if "contrasts" in o.origins}
    by_rivals = Counter(number for term in rivals for number, _ in contrasts().places(term))
    likely = evidence.kin_lemmas[:10]
    by_bert = Counter(number for term in likely for number, _ in contrasts().places(term))
    for option in options:
        found = contrasts().places(option.lemma) or contrasts().places(option.text)
        shared = [(n, member) for n, member in found if n in own and own[n][0] != member]
        sizes = {number: len(contrasts().set(number).members) for number, _ in found}
        yield {
            "key's sets": math.log1p(len(places)),
            "its sets": math.log1p(len(found)),
            "shared sets": math.log1p(len(shared)),
            "shared sets, share": len(shared) / max(len(places), 1),
            "set fit": sum(own[n][1] for n, _ in shared),
            "set fit by size": sum(own[n][1] / sizes[n] for n, _ in shared),
            "set nearness": max((1 / abs(own[n][0] - m) for n, m in shared), default=0),
            "set prominence": max((1 / (1 + m) for _, m in shared), default=0),
            "alias": any(n in own and own[n][0] == member for n, member in found),
            "among rivals": max((by_rivals[n] / size for n, size in sizes.items()), default=0),
            "among predictions": max((by_bert[n] for n in sizes), default=0),
        }


def _fit(evidence: Evidence, number: int, own: int) -> float:
    """How well a contrast set suits the sentence."""
    others = [names[0] for n, names in enumerate(contrasts().set(number).members) if n != own]
    meanings = meanings_of(others or [evidence.instance.lemma])
    return float(
        (meanings @ evidence.topic + lexicon().kind_of(meanings) @ evidence.kin_kind / 3).mean()
    )


def taxonomy(evidence: Evidence, options: list[Option]) -> Iterator[Features]:
    lemma, pos = evidence.instance.lemma, evidence.instance.pos
    key = usual_senses(lemma, pos)
    relations = Relations(key)
    for option in options:
        senses = usual_senses(option.lemma, pos)
        yield relations.to(senses) | {
            "key in WordNet": bool(key),
            "in WordNet": bool(senses),
            "senses": math.log1p(len(wordnet().senses(option.lemma))),
            "part of speech": share_as(option.lemma, pos),
            "key's part of speech": share_as(lemma, pos),
            "noun": pos == "n",
            "verb": pos == "v",
        }


def _shared_start(one: str, other: str) -> int:
    return max(length for length in range(7) if one[:length] == other[:length])


def surface(evidence: Evidence, options: list[Option]) -> Iterator[Features]:
    instance = evidence.instance
    key, key_words = instance.text.lower(), instance.text.lower().split()
    key_roots, stem_roots = set(roots(key)), set(roots(evidence.gap.stem))
    is_name = not (lexicon().spelling(instance.lemma) or instance.text).islower()
    article = [*instance.before.lower().split()[-1:], ""][0]
    for option in options:
        text, words = option.text.lower(), option.text.lower().split()
        own_roots = set(roots(text))
        yield {
            "frequency": zipf(text),
            "key's frequency": zipf(key),
            "frequency gap": abs(zipf(text) - zipf(key)),
            "words": min(len(words), 4),
            "key's words": min(len(key_words), 4),
            "same word count": len(words) == len(key_words),
            "length gap": abs(math.log(len(text) / len(key))),
            "same start": _shared_start(text, key),
            "same ending": _shared_start(text[::-1], key[::-1]),
            "same last word": words[-1] == key_words[-1],
            "same first word": words[0] == key_words[0],
            "holds the key": key_roots <= own_roots or key in text,
            "within the key": own_roots <= key_roots or text in key,
            "shown": len((own_roots - key_roots) & stem_roots) / max(len(own_roots - key_roots), 1),
            "name": not option.lemma.islower(),
            "name mismatch": is_name == option.lemma.islower(),
            "uninflected": instance.tag in INFLECTED_TAGS and option.text == option.lemma,
            "plural mismatch": text.endswith("s") != key.endswith("s"),
            "article mismatch": article in ("a", "an") and article_for(option.text) != article,
            "listed": lexicon().number(option.lemma) is not None,
            "attested": len(words) > 1 and is_attested(text),
            "swapped": "swaps" in option.origins,
            "origins": len(set(option.origins) - {"article", "at level"}),
        }


def company(evidence: Evidence, options: list[Option]) -> Iterator[Features]:
    """How a candidate goes with the words on either side of the gap."""
    before, after, head = evidence.word_before, evidence.word_after, evidence.head_after
    rivals = {rival.lower() for rival in evidence.rivals_in_phrase}

    def fit(text: str, lemma: str) -> Features:
        words = text.lower().split()
        return {
            "follows": lift(before, words[0]),
            "precedes": lift(words[-1], after),
            "begins a term": lexicon().number(f"{text} {head}") is not None,
            "ends a term": lexicon().number(f"{before} {lemma}") is not None,
        }

    own = fit(evidence.instance.text, evidence.instance.lemma)
    shared = {f"key {name}": value for name, value in own.items()}
    for option in options:
        is_rival = option.lemma.lower() in rivals
        yield fit(option.text, option.lemma) | shared | {"rival in the phrase": is_rival}


GROUPS: tuple[Callable[[Evidence, list[Option]], Iterator[Features]], ...] = (
    predictions,
    vectors,
    contrast,
    taxonomy,
    surface,
    company,
)


def describe(evidence: Evidence, options: list[Option]) -> None:
    for group in GROUPS:
        for option, features in zip(options, group(evidence, options), strict=True):
            option.features.update(features)
