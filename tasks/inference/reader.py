"""An NLI model, tuned to judge a sentence, the keys in it, and the options for a gap."""

from collections.abc import Sequence

import numpy as np

from tasks.assets import READER
from tasks.inference import layout
from tasks.inference.judge import MOST_TOKENS
from tasks.inference.layout import Layout, Range
from tasks.inference.transformer import Tokens, Transformer
from tasks.language.net import Net
from tasks.language.vectors import softmax
from tasks.once import once


class Reader(Transformer):
    def __init__(self) -> None:
        super().__init__(READER)
        self.tokenizer.enable_truncation(MOST_TOKENS)
        self._head = Net.load(READER.file("head.npz"))

    def keys(self, sentences: Sequence[tuple[str, Sequence[Range]]]) -> list[np.ndarray]:
        """For each sentence, a row of `layout.OUTPUTS` for itself and then one for each key."""
        return self._read([layout.with_keys(self.tokenizer, *each) for each in sentences])

    def options(self, stem: str, key: str, options: Sequence[str]) -> np.ndarray:
        """A row of `layout.OUTPUTS` for each option."""
        if not options:
            return np.empty((0, len(layout.OUTPUTS)), np.float32)
        return self._read([layout.with_options(self.tokenizer, stem, key, options)])[0]

    def chance_right(self, stem: str, key: str, options: Sequence[str]) -> np.ndarray:
        """That the sentence is true with each option as well."""
        chances = softmax(self.options(stem, key, options)[:, : len(layout.VERDICTS)])
        return chances[:, layout.VERDICTS.index("right")]

    def _read(self, layouts: list[Layout]) -> list[np.ndarray]:
        scores = {}
        for number, states in self.outputs([each.tokens for each in layouts]):
            tokens, pools = layouts[number]
            one, other = pools.transpose(1, 0, 2) @ states[: len(tokens)]
            scores[number] = self._head(np.concatenate([one, other, one * other], axis=1))
        return [scores[number] for number in range(len(layouts))]

    def _run(self, batch: list[Tokens], width: int) -> np.ndarray:
        ids, places, groups = layout.stacked([np.asarray(each) for each in batch], width)
        return self._session.run(None, {"ids": ids, "places": places, "groups": groups})[0]


reader = once(Reader)
