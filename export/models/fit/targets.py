"""What the reader and the soundness nets are trained towards. NaN stands for no label."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from export.models.fit.labels import Options
from tasks.inference.layout import TEMPTING, VERDICTS


def of_options(judged: Options, texts: Sequence[str]) -> np.ndarray:
    """A row for each text: its verdict, and whether it is tempting."""
    targets = np.full((len(texts), TEMPTING + 1), np.nan, np.float32)
    for row, text in zip(targets, texts, strict=True):
        row[:TEMPTING] = [judged.verdicts[text] == name for name in VERDICTS]
        if judged.tempting is not None and judged.verdicts[text] == "good":
            row[TEMPTING] = text in judged.tempting
    return targets


def summed_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The verdicts exclude one another; each later output is a yes or no of its own."""
    verdicts = -logits[..., :TEMPTING].log_softmax(-1) * targets[..., :TEMPTING].nan_to_num()
    rest, wanted = logits[..., TEMPTING:], targets[..., TEMPTING:]
    known = ~wanted.isnan()
    others = binary_cross_entropy_with_logits(rest[known], wanted[known], reduction="sum")
    return verdicts.sum() + others
