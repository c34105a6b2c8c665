"""Fit the word-sense chooser on SemCor.

python -m export.models.fit.senses DATA/wsd/semcor.jsonl.gz tasks/weights/senses.npz
"""

import gzip
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout, embedding

from export.models.fit.nets import minimise
from tasks.inference.encoder import bert, marked, minilm
from tasks.language.senses import Chooser, commonness, gloss
from tasks.language.wordnet import Sense, wordnet

WIDTH = 128
BATCH = 256
EPOCHS = 6
# A word's rarer senses are next to never right, and they would only slow the fitting.
MOST_SENSES = 20
# A sense that was seldom on offer keeps only its definition, which keeps the file small.
FEWEST_OFFERS = 3


class Example(NamedTuple):
    state: np.ndarray
    senses: list[Sense]
    right: int  # its place among the senses


def senses_for_key(key: str, synset: int) -> list[Sense]:
    return wordnet().entry(key.partition("%")[0].replace("_", " "), wordnet().pos(synset))


def examples(rows: Sequence[dict[str, Any]]) -> list[Example]:
    """One pass of BERT over a sentence serves all its tagged words."""
    by_key = wordnet().sense_keys()
    encoded = [bert().tokenizer.encode(row["tokens"], is_pretokenized=True) for row in rows]
    found = []
    for number, states in bert().outputs([marked(each.ids, slice(None)) for each in encoded]):
        words = np.array([-1 if word is None else word for word in encoded[number].word_ids])
        for start, end, key in rows[number]["senses"]:
            if key not in by_key:  # a few adjectives keep an older form of key
                continue
            senses = senses_for_key(key, by_key[key])[:MOST_SENSES]
            synsets = [sense.synset for sense in senses]
            pieces = np.flatnonzero((words >= start) & (words < end))
            if len(senses) > 1 and by_key[key] in synsets and len(pieces):
                state = states[pieces].mean(axis=0).astype(np.float16)
                found.append(Example(state, senses, synsets.index(by_key[key])))
    return found


def fit(found: list[Example], epochs: float = EPOCHS, noise: float = 0.4) -> Chooser:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    synsets = sorted({sense.synset for example in found for sense in example.senses})
    choices, priors = _choices(found, synsets)
    states = np.array([example.state for example in found], np.float32)
    centre = states.mean(axis=0)
    right = np.array([example.right for example in found])
    glosses = minilm().embed([gloss(number) for number in synsets])
    arrays = (states - centre, choices, priors, right, glosses)
    x, choice, prior, y, g = (torch.tensor(array, device=device) for array in arrays)

    def parameter(*shape: int, size: float) -> Any:
        return (size * torch.randn(*shape, device=device)).requires_grad_()

    context, project = parameter(768, WIDTH, size=0.02), parameter(384, WIDTH, size=0.05)
    corrections, weights = parameter(len(synsets), WIDTH, size=0), parameter(3, size=0)

    def loss() -> Any:
        batch = torch.randint(len(x), (BATCH,), device=device)
        offered = choice[batch].clamp(min=0)
        # Hiding half of the corrections makes the definitions carry the senses that SemCor lacks.
        shown = torch.rand(BATCH, 1, 1, device=device) < 0.5
        word = dropout(x[batch], noise) @ context
        scores = (g[offered] @ (word @ project.T)[:, :, None])[..., 0] + prior[batch] @ weights
        scores = scores + ((embedding(offered, corrections) * shown) @ word[:, :, None])[..., 0]
        return cross_entropy(scores.masked_fill(choice[batch] < 0, -1e4), y[batch])

    steps = int(epochs * len(x) / BATCH)
    minimise([context, project, corrections, weights], loss, steps, rate=3e-3, decay=0.1)
    fitted = [each.detach().cpu().numpy() for each in (context, project, corrections, weights)]
    kept = np.bincount(choices[choices >= 0]) >= FEWEST_OFFERS
    vectors = (glosses @ fitted[1] + fitted[2])[kept]
    step = np.abs(vectors).max() / 63
    whole = np.rint(vectors / step).astype(np.int8)
    return Chooser(fitted[0], centre, fitted[1], np.array(synsets)[kept], whole, step, fitted[3])


def _choices(found: list[Example], synsets: list[int]) -> tuple[np.ndarray, np.ndarray]:
    rows = {synset: row for row, synset in enumerate(synsets)}
    choices = np.full((len(found), MOST_SENSES), -1)
    priors = np.zeros((len(found), MOST_SENSES, 3), np.float32)
    for number, (_, senses, right) in enumerate(found):
        choices[number, : len(senses)] = [rows[sense.synset] for sense in senses]
        # WordNet counted its uses in SemCor itself, so each example's own count is taken out.
        others = [s._replace(uses=max(s.uses - (n == right), 0)) for n, s in enumerate(senses)]
        priors[number, : len(senses)] = commonness(others)
    return choices, priors


def read(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


if __name__ == "__main__":
    np.savez_compressed(sys.argv[2], **fit(examples(read(Path(sys.argv[1]))))._asdict())
