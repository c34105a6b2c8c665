"""The paper's decoding: top-k sampling from the whole vocabulary, with no constraint."""

from random import Random

import numpy as np

from tasks.inference.decoder import END, Prompt
from tasks.language.vectors import best, softmax
from tasks.sentences.prompt import prompt
from tasks.sentences.vocabulary import vocabulary
from tasks.sentences.work import SentenceWork
from tasks.sentences.writing import Writing, log_total

TOP_K, MOST_TOKENS = 50, 64  # the paper's, section 3.2
ROWS = 24  # for each prompt, since the checks drop most


def prompts(work: SentenceWork, earlier: list[str], random: Random) -> list[Prompt[Writing]]:
    text = prompt([(concept.text, concept.role) for concept in work.concepts], work.level)

    def one(seed: float) -> Prompt[Writing]:
        tokens = vocabulary().tokens(text)
        return Prompt(tokens, ROWS, lambda rows: [Sampled(f"{seed} {n}") for n in range(rows)])

    return [one(random.random()) for _ in range(work.prompts)]


class Sampled(Writing):
    @property
    def bands(self) -> tuple[str, ...]:
        return ("easy", "hard", "rest")

    def choose(self, hidden: np.ndarray, logits: np.ndarray) -> int | None:
        columns = best(logits, TOP_K)
        [column] = self.random.choices(columns, softmax(logits[columns]).tolist())
        token = int(vocabulary().columns(self.bands).tokens[column])
        if token != END:
            self.tokens.append(token)
            self.log_probabilities.append(float(logits[column]) - log_total(logits))
        self.finished = token == END or len(self.tokens) == MOST_TOKENS
        return None if self.finished else token
