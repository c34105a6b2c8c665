"""Fine-tune the NLI DeBERTa into the reader, which judges sentences, keys and options.

python -m export.models.fit.reader ARTICLES FOLDER      (it resumes from a checkpoint in FOLDER)

It learns from the labels' training part, which leaves the dev part to `fit.gaps` and
`fit.soundness`.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from export.models import checkpoints
from export.models.fit import labels, reader_net
from export.models.fit.targets import of_options, summed_loss
from export.models.sentences import fit
from tasks.cloze.stems.sentences import Sentence
from tasks.cloze.stems.spans import possible_keys
from tasks.cloze.work import Gap
from tasks.inference import layout
from tasks.inference.judge import MOST_TOKENS
from tasks.inference.layout import LEANS, OUTPUTS, WORTH, Layout

BATCH_TOKENS, RATE, PASSES = 640, 1e-3, 2


class Example(NamedTuple):
    layout: Layout
    targets: np.ndarray  # [subjects, outputs]; NaN where nothing is known


def _unknown(laid_out: Layout) -> np.ndarray:
    return np.full((len(laid_out.pools), len(OUTPUTS)), np.nan, np.float32)


def tokenizer() -> Tokenizer:
    loaded = Tokenizer.from_file(str(checkpoints.nli() / "tokenizer.json"))
    loaded.no_padding()
    loaded.enable_truncation(MOST_TOKENS)
    return loaded


def of_sentence(tokens: Tokenizer, sentence: Sentence, label: labels.SentenceLabel) -> Example:
    keys = [span for span in possible_keys(sentence.text) if span[0] >= sentence.lead_in]
    laid_out = layout.with_keys(tokens, sentence.text, keys)
    targets = _unknown(laid_out)
    targets[0, LEANS] = label.leans
    targets[1:, WORTH] = [label.worth.get(sentence.text[start:end], 0) for start, end in keys]
    return Example(laid_out, targets)


def of_gap(tokens: Tokenizer, gap: Gap, options: labels.Options) -> Example:
    laid_out = layout.with_options(tokens, gap.stem, gap.key, list(options.verdicts))
    targets = _unknown(laid_out)
    targets[:, :WORTH] = of_options(options, list(options.verdicts))
    return Example(laid_out, targets)


def examples(articles: Path | None) -> tuple[list[Example], list[Example]]:
    """Of sentences, and of gaps."""
    tokens, labelled = tokenizer(), list(labels.articles(articles))
    sentences = (pair for each in labelled for pair in each.sentences)
    return (
        [of_sentence(tokens, sentence, label) for sentence, label in sentences if not label.is_dev],
        [of_gap(tokens, g.gap, g.options) for g in labels.all_gaps(labelled) if not g.is_dev],
    )


def batches_of(found: Sequence[Example], seed: int) -> list[list[Example]]:
    """Like lengths share a batch."""
    draw = Random(seed)
    batches: list[list[Example]] = [[]]
    for example in sorted(found, key=lambda e: len(e.layout.tokens) + draw.random() * 3):
        if len(batches[-1]) * len(example.layout.tokens) >= BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    return draw.sample(batches, len(batches))


def as_tensors(batch: Sequence[Example]) -> fit.Batch:
    subjects, _, width = np.max([example.layout.pools.shape for example in batch], axis=0)
    pools = np.zeros((len(batch), subjects, 2, width), np.float32)
    targets = np.full((len(batch), subjects, len(OUTPUTS)), np.nan, np.float32)
    for row, (laid_out, wanted) in enumerate(batch):
        pools[row, : len(wanted), :, : len(laid_out.tokens)] = laid_out.pools
        targets[row, : len(wanted)] = wanted
    tokens = layout.stacked([example.layout.tokens for example in batch], width)
    return torch.tensor(tokens), torch.tensor(pools), torch.tensor(targets)


def train(model: Any, batches: Sequence[Sequence[Example]], out: Path) -> Path:
    def loss_of(tokens: torch.Tensor, pools: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return summed_loss(reader_net.scores(model, tokens, pools), targets) / BATCH_TOKENS

    out.mkdir(parents=True, exist_ok=True)
    schedule = fit.Schedule(len(batches), None, RATE)
    return fit.fit(model, lambda step: as_tensors(batches[step]), loss_of, schedule, out)


def main(articles: Path, out: Path) -> None:
    torch.manual_seed(0)
    sentences, gaps = examples(articles)
    batches = [batch for seed in range(PASSES) for batch in batches_of(sentences + gaps, seed)]
    print(train(reader_net.load(), batches, out))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
