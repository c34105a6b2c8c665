"""Fit the scorers of stems and keys: python -m export.models.fit.gaps ARTICLES_FOLDER

The `gap` model adds to the reader's view, so it learns from the labels' dev part, which the reader
has not seen.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from export.models.fit import labels
from tasks.cloze.stems.choices import read_keys, worth_weighing
from tasks.cloze.stems.key_features import gap_features, supply_features
from tasks.cloze.stems.keys import is_allowed
from tasks.cloze.stems.scorer import SCORER, Model
from tasks.cloze.stems.sentence_features import Features, sentence_features
from tasks.cloze.stems.spans import possible_keys

STRENGTH: dict[Model, float] = {"sentence": 0.1, "gap": 0.1, "supply": 0.1}  # sklearn's C
NEGLIGIBLE = 0.01
DISTRACTORS = 3


class Example(NamedTuple):
    model: Model
    features: Features
    target: float


def examples(labelled: labels.LabelledArticle) -> Iterator[Example]:
    article = labelled.article
    for sentence, label in labelled.sentences:
        keys = labels.keys_of(sentence)
        allowed = [w for text, w in label.worth.items() if text in keys and is_allowed(keys[text])]
        yield Example("sentence", sentence_features(article, sentence), max(allowed, default=0))
        for text in label.options.keys() & keys.keys():
            yield Example(
                "supply", supply_features(article, keys[text]), _supply(label.options[text])
            )
        if label.is_dev:
            [readings] = read_keys([sentence], possible_keys)
            for reading in worth_weighing(readings, article, None):
                worth = label.worth.get(reading.key.text, 0)
                yield Example("gap", gap_features(article, sentence, *reading), worth)


def _supply(options: labels.Options) -> float:
    """A well supplied gap has a tempting option for each place, and a good one to spare."""
    good = sum(verdict == "good" for verdict in options.verdicts.values())
    tempting = min(len(options.tempting or []), DISTRACTORS) / DISTRACTORS
    return tempting * min(max(good - DISTRACTORS + 1, 0) / 2, 1)


def fit(data: list[Example], strength: float) -> Features:
    """Logistic regression on soft targets: each example counts partly as good, partly as bad."""
    vectoriser = DictVectorizer()
    rows = [{name: float(v) for name, v in example.features.items() if v} for example in data]
    matrix = vectoriser.fit_transform(rows + rows)
    targets = np.array([example.target for example in data])
    model = LogisticRegression(C=strength, fit_intercept=False, max_iter=500)
    model.fit(matrix, np.repeat([1, 0], len(data)), np.concatenate([targets, 1 - targets]))
    weights = zip(vectoriser.feature_names_, model.coef_[0].tolist(), strict=True)
    return {name: round(weight, 3) for name, weight in weights if abs(weight) > NEGLIGIBLE}


def main(folder: Path) -> None:
    data = [example for labelled in labels.articles(folder) for example in examples(labelled)]
    weights = {
        model: fit([example for example in data if example.model == model], strength)
        for model, strength in STRENGTH.items()
    }
    SCORER.write_text(json.dumps(weights, indent=0, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
