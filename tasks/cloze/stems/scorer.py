"""Three logistic models, fitted by `export.models.fit.gaps` on model-labelled sentences."""

import json
from functools import cache
from math import exp
from typing import Literal

from tasks.assets import WEIGHTS
from tasks.cloze.stems.sentence_features import Features

SCORER = WEIGHTS / "gaps.json"

# `sentence`: does it have a good gap? `gap`: is this one good? `supply`: will it find distractors?
Model = Literal["sentence", "gap", "supply"]


@cache
def _weights() -> dict[Model, Features]:
    return json.loads(SCORER.read_text(encoding="utf-8"))


def chance(model: Model, features: Features) -> float:
    weights = _weights()[model]
    return 1 / (1 + exp(-sum(weights.get(name, 0.0) * value for name, value in features.items())))
