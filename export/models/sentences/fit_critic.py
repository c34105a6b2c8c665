"""Fit the critic to foresee the checks' verdict on what the writer writes, from each first part.

python -m export.models.sentences.fit_critic      (again if the writer or the judge changes)
"""

from collections.abc import Iterator
from itertools import count, groupby
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from export.models.fit.nets import Learner
from export.models.sentences.graded import GRADED, read_graded
from tasks.inference.decoder import Prompt
from tasks.language.net import Net
from tasks.sentences import guided
from tasks.sentences.concept_tag import work_for
from tasks.sentences.critic import FITTED, LASTING, inputs
from tasks.sentences.faults import text_fault
from tasks.sentences.quality import chances
from tasks.sentences.request import ConceptRow, SentencesRequest
from tasks.sentences.writing import Writing, decoder

SETS_AT_A_TIME = 96
HIDDEN, BATCH, EPOCHS, RATE, DECAY, DROPOUT = 48, 48, 5, 1e-3, 0.3, 0.2


class Example(NamedTuple):
    states: np.ndarray  # the writer's, before each token
    tokens: list[int]
    log_probabilities: list[float]
    chance: float  # 0 for a sentence that was given up or has a fault


class Watched:
    def __init__(self, row: Writing) -> None:
        self.row = row
        self.states: list[np.ndarray] = []

    @property
    def bands(self) -> tuple[str, ...]:
        return self.row.bands

    def choose(self, hidden: np.ndarray, logits: np.ndarray) -> int | None:
        self.states.append(hidden.astype(np.float16))
        return self.row.choose(hidden, logits)


def examples(sets: list[ConceptRow]) -> Iterator[Example]:
    def watched(prompt: Prompt[Writing]) -> Prompt[Watched]:
        return Prompt(prompt.tokens, prompt.rows, lambda rows: [*map(Watched, prompt.start(rows))])

    for start in range(0, len(sets), SETS_AT_A_TIME):
        works = [work_for(row, SentencesRequest()) for row in sets[start : start + SETS_AT_A_TIME]]
        draw = Random(start)
        written = decoder().write([watched(guided.prompts(work, [], draw)[0]) for work in works])
        rows = [(each, work) for work, own in zip(works, written, strict=True) for each in own]
        sound = {
            each: (attempt, work)
            for each, work in rows
            if (attempt := each.row.attempt()) and not text_fault(attempt.text, work)
        }
        judged = dict(zip(sound, chances(list(sound.values())), strict=True))
        for each, _ in rows:
            if tokens := each.row.tokens:
                states = np.array(each.states[: len(tokens)])
                yield Example(states, tokens, each.row.log_probabilities, judged.get(each, 0))


def _rows(example: Example) -> np.ndarray:
    states, tokens, log_probabilities, _ = example
    return np.array(list(map(inputs, states, count(), tokens, log_probabilities)))


def fit_critic(found: list[Example]) -> Net:
    draw = Random(0)
    by_length = sorted(draw.sample(found, len(found)), key=lambda example: len(example.tokens))
    alike = (list(same) for _, same in groupby(by_length, lambda example: len(example.tokens)))
    batches = [same[n : n + BATCH] for same in alike for n in range(0, len(same), BATCH)]
    steps = [batch for _ in range(EPOCHS) for batch in draw.sample(batches, len(batches))]
    learner = Learner(np.concatenate(list(map(_rows, found[::20]))), [HIDDEN, 2], dropout=DROPOUT)

    def loss() -> torch.Tensor:
        batch = steps.pop()
        lasting, now = learner(torch.from_numpy(np.array(list(map(_rows, batch))))).unbind(-1)
        odds = LASTING * lasting.cumsum(1) + now
        wanted = torch.tensor([[float(example.chance)] for example in batch]).expand_as(odds)
        return functional.binary_cross_entropy_with_logits(odds, wanted, reduction="sum")

    return learner.fit(loss, len(steps), RATE, DECAY)


def graded_sets() -> list[ConceptRow]:
    return [row for row, _ in groupby(each.asked for each in read_graded(GRADED))]


if __name__ == "__main__":
    fit_critic(list(examples(graded_sets()))).save(FITTED)
