"""BERT for words in context, and MiniLM for the meaning of a whole text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tasks.assets import BERT, MINILM
from tasks.inference.session import open_session
from tasks.inference.transformer import Tokens, Transformer
from tasks.language.vectors import unit
from tasks.once import once

# Word pieces read on each side of a span. Stems are shorter; this bounds a user's long one.
CONTEXT = 40


class Span(NamedTuple):
    """Some words in their sentence. `None` for the words is a mask."""

    before: str
    words: str | None
    after: str


def marked(ids: Sequence[int], wanted: slice) -> np.ndarray:
    """BERT's input: a row for each token, with its id and whether its state is wanted."""
    tokens = np.column_stack([ids, np.zeros(len(ids), int)])
    tokens[wanted, 1] = 1
    return tokens


class Bert(Transformer):
    def __init__(self) -> None:
        super().__init__(BERT)
        self._head = open_session(BERT, "head")
        self.vocabulary: dict[str, int] = self.tokenizer.get_vocab()
        self.pieces = sorted(self.vocabulary, key=self.vocabulary.__getitem__)

    def ids(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    def states(self, spans: Sequence[Span], context: int = CONTEXT) -> np.ndarray:
        """The contextual embedding of each span: the mean over its word pieces."""
        start, end, mask = (self.vocabulary[name] for name in ("[CLS]", "[SEP]", "[MASK]"))
        sequences = []
        for span in spans:
            before = [start, *self.ids(span.before[-20 * context :])[-context:]]
            words = self.ids(span.words or "")[:CONTEXT] or [mask]
            ids = [*before, *words, *self.ids(span.after)[:context], end]
            sequences.append(marked(ids, slice(len(before), len(before) + len(words))))
        states = np.empty((len(spans), 768), np.float32)
        for number, output in self.outputs(sequences):
            states[number] = output.mean(axis=0)
        return states

    def predictions(self, masked: Sequence[Span], context: int = CONTEXT) -> np.ndarray:
        """The log-probability of every word piece at each mask."""
        if not masked:
            return np.empty((0, len(self.pieces)), np.float32)
        return self._head.run(None, {"states": self.states(masked, context)[None]})[0][0]

    def _run(self, batch: list[Tokens], width: int) -> list[np.ndarray]:
        ids, marks = zip(*(np.transpose(tokens) for tokens in batch), strict=True)
        wanted = [(row, place) for row, own in enumerate(marks) for place in np.flatnonzero(own)]
        feeds = self._feeds(ids, width) | {"wanted": np.array([wanted], np.int64)}
        states = self._session.run(None, feeds)[0][0]
        return np.split(states, np.cumsum([own.sum() for own in marks[:-1]], dtype=int))


class MiniLm(Transformer):
    def __init__(self) -> None:
        super().__init__(MINILM)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        sequences = [self.tokenizer.encode(text).ids for text in texts]
        vectors = np.empty((len(texts), 384), np.float32)
        for number, output in self.outputs(sequences):
            vectors[number] = output[: len(sequences[number])].mean(axis=0)
        return unit(vectors)


bert = once(Bert)
minilm = once(MiniLm)
