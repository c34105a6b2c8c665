"""The chance that a sentence is usable unedited: a logistic model of what the judge and the writer
make of it, fitted to model-labelled sentences."""

import json
import math
from functools import cache

import numpy as np

from tasks.assets import WEIGHTS
from tasks.inference.judge import judge
from tasks.language.cefr import words_of
from tasks.sentences.finding import find
from tasks.sentences.meaning import is_alive
from tasks.sentences.work import Attempt, SentenceWork

MODEL = WEIGHTS / "sentence_quality.json"


@cache
def _weights() -> np.ndarray:
    return np.array(json.loads(MODEL.read_text()))


def features(attempts: list[tuple[Attempt, SentenceWork]]) -> np.ndarray:
    readings = [_readings(attempt.text, work) for attempt, work in attempts]
    scores = iter(judge().scores([text for texts in readings for text in texts]))
    return np.array(
        [
            [
                1,
                attempt.likelihood,
                math.log(len(words_of(attempt.text))),
                # With few concepts there is much to choose from, so every sentence is less likely.
                1 / len(work.concepts),
                attempt.likelihood / len(work.concepts),
                max(next(scores) for _ in texts),
            ]
            for (attempt, work), texts in zip(attempts, readings, strict=True)
        ]
    )


def _readings(sentence: str, work: SentenceWork) -> list[str]:
    """The judge finds "the patient examined the doctor" absurd, but that is what was asked for.
    So where both doer and object are alive, it also reads the sentence the other way round."""
    pair = [c for c in work.concepts if c.role in ("ARG0", "ARG1") and is_alive(c.text)]
    matches = sorted(filter(None, (find(c, sentence) for c in pair)), key=lambda m: m.start())
    if len(matches) != 2:
        return [sentence]
    first, second = matches
    between, after = sentence[first.end() : second.start()], sentence[second.end() :]
    return [sentence, sentence[: first.start()] + second[0] + between + first[0] + after]


def chances(attempts: list[tuple[Attempt, SentenceWork]]) -> list[float]:
    return [1 / (1 + math.exp(-row @ _weights())) for row in features(attempts)]
