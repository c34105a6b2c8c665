"""How much sense a sentence makes, in the eyes of a small model taught by a large one."""

from collections.abc import Sequence

import numpy as np

from tasks.inference.transformer import Transformer
from tasks.once import once
from tasks.sentences.assets import JUDGE

MOST_TOKENS = 128


class Judge(Transformer):
    def __init__(self) -> None:
        super().__init__(JUDGE)
        self.tokenizer.enable_truncation(MOST_TOKENS)

    def scores(self, sentences: Sequence[str]) -> np.ndarray:
        """For each sentence, the log odds that it is usable unedited."""
        scores = np.empty(len(sentences), np.float32)
        for number, output in self.outputs([self.tokenizer.encode(s).ids for s in sentences]):
            [scores[number]] = output
        return scores


judge = once(Judge)
