"""Run a transformer over many token sequences, in batches."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from tokenizers import Tokenizer

from tasks.assets import Asset
from tasks.inference.batching import Batcher, Shape
from tasks.inference.session import device, open_session

MAX_TOKENS = 512
# Tokens in a batch. On a CPU larger batches gain nothing, and are harder to share out.
BATCH_TOKENS = {"cpu": 128, "cuda": 16_384}
# On a CPU only equal lengths share a batch: padding would change the last bits of a result, and
# with them, now and then, an item.
PAD_TO = {"cpu": 1, "cuda": 16}
Tokens = Sequence[int] | np.ndarray


class Transformer:
    def __init__(self, asset: Asset) -> None:
        self._session = open_session(asset, "encoder")
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._batcher = Batcher(BATCH_TOKENS[device()])
        self.tokenizer = Tokenizer.from_file(str(asset.file("tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.tokenizer.encode_special_tokens = True  # a user's "[MASK]" is only text

    def outputs(self, sequences: Sequence[Tokens]) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each sequence's number and the model's output for it, in any order."""
        step = PAD_TO[device()]
        widths = (-(-len(ids) // step) * step for ids in sequences)
        return self._batcher.run(sequences, [Shape(width, width) for width in widths], self._run)

    def _run(self, batch: list[Tokens], width: int) -> Iterable[np.ndarray]:
        return self._session.run(None, self._feeds(batch, width))[0]

    def _feeds(self, batch: Sequence[Tokens], width: int) -> dict[str, np.ndarray]:
        ids = np.zeros((len(batch), width), np.int64)
        mask = np.zeros_like(ids)
        for row, sequence in enumerate(batch):
            ids[row, : len(sequence)] = sequence
            mask[row, : len(sequence)] = 1
        feeds = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return {name: value for name, value in feeds.items() if name in self._inputs}
