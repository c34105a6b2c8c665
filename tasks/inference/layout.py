"""How a sentence, and what we want to know about it, become one input of the reader.

Options for a gap follow the sentence, each with one neighbouring word on either side, as a
hypothesis follows a premise. An option sees the sentence and itself, and the sentence sees no
option. So the sentence is read once for all of them, and none sways another.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from tasks.terms import GAP

VERDICTS = ("good", "right", "unfit")  # of an option; exactly one holds
# The reader's outputs. `tempting` is said of a good option, `worth` of a key, and `leans`, for
# "leans on its context", of a sentence.
OUTPUTS = (*VERDICTS, "tempting", "worth", "leans")
TEMPTING, WORTH, LEANS = range(len(VERDICTS), len(OUTPUTS))
# In tokens. Together they keep every distance within the model's table of 128.
EACH_SIDE, LONGEST_OPTION = 44, 12
SENTENCE, PADDING = 0, -1  # groups; the options are 1, 2, 3...
Range = tuple[int, int]  # of characters


class Layout(NamedTuple):
    tokens: np.ndarray  # a row for each: its id, its place and its group
    # For each thing judged, two sets of weights over the tokens. The head sees both means.
    pools: np.ndarray


def with_keys(tokenizer: Tokenizer, sentence: str, keys: Sequence[Range]) -> Layout:
    """What is judged is the whole sentence, and then each key."""
    encoding = tokenizer.encode(sentence)
    starts, ends = np.array(encoding.offsets).T
    pools = np.zeros((1 + len(keys), 2, len(starts)), np.float32)
    pools[0, 0], pools[0, 1, 0] = 1 / len(starts), 1
    for row, (start, end) in enumerate(keys, 1):
        if len(own := np.flatnonzero((ends > start) & (starts < end))):
            pools[row, 0, own[0]] = pools[row, 1, own[-1]] = 1
    return Layout(np.array(_in_a_row(encoding.ids, 0, SENTENCE)), pools)


def with_options(tokenizer: Tokenizer, stem: str, key: str, options: Sequence[str]) -> Layout:
    """What is judged is each option, beside the key."""

    def ids(text: str) -> list[int]:
        return tokenizer.encode(text, add_special_tokens=False).ids

    opening, closing = tokenizer.encode("").ids
    start, _, end = stem.partition(GAP)
    before = ids(" ".join(start.split()[-EACH_SIDE:]))[-EACH_SIDE:]
    own = ids(key)[:LONGEST_OPTION] or [opening]
    # A mark is another token after a word than at the start of a text.
    after = (ids(end) if end[:1].isalnum() else ids(f"a{end}")[1:])[:EACH_SIDE]
    rows = _in_a_row([opening, *before, *own, *after, closing], 0, SENTENCE)
    length = len(rows)
    for group, option in enumerate(options, 1):
        words = ids(option)[:LONGEST_OPTION] or own
        rows += _in_a_row([*before[-1:], *words, *after[:1]], length, group)
    tokens = np.array(rows)
    members = tokens[:, 2] == np.arange(1, len(options) + 1)[:, None]
    pools = np.zeros((len(options), 2, len(rows)), np.float32)
    pools[:, 0] = members / members.sum(axis=1, keepdims=True)
    pools[:, 1, 1 + len(before) : 1 + len(before) + len(own)] = 1 / len(own)
    return Layout(tokens, pools)


def _in_a_row(ids: Sequence[int], first_place: int, group: int) -> list[tuple[int, int, int]]:
    return [(token, place, group) for place, token in enumerate(ids, first_place)]


def stacked(tokens: Sequence[np.ndarray], width: int) -> np.ndarray:
    """The ids, places and groups of a batch, each as [batch, width]."""
    batch = np.full((len(tokens), width, 3), (0, 0, PADDING), np.int64)
    for row, own in zip(batch, tokens, strict=True):
        row[: len(own)] = own
    return np.ascontiguousarray(batch.transpose(2, 0, 1))
