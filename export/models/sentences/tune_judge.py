"""Tune the judge on graded sentences, into one score: the log odds that a sentence is usable.

python -m export.models.sentences.tune_judge ADAPTER FOLDER      (ADAPTER is from `train_judge`)
"""

import sys
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer
from torch.nn import functional

from export.models import checkpoints
from export.models.adapter import load_adapter
from export.models.sentences import fit
from export.models.sentences.graded import GRADED, Graded, read_graded
from export.models.sentences.train_judge import load_judge, scores

BATCH, RATE = 32, 3e-4
CUTS = torch.tensor([-2.4, 0, 1.9])  # the scores that part one grade from the next


def tune_judge(graded: list[Graded], base: Path, adapter: Path, out: Path) -> Path:
    model = load_judge(base, outputs=len(load_adapter(adapter)["head.bias"]))
    fit.load_into(model, adapter)
    for weight in model.head.parameters():
        weight.data = weight.data.mean(0, keepdim=True)
    tokenizer, random = Tokenizer.from_file(str(base / "tokenizer.json")), Random(0)
    tokenizer.no_padding()
    rows = [(tokenizer.encode(each.text).ids, each.grade) for each in graded]
    rows.sort(key=lambda row: len(row[0]) + random.random())
    batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    random.shuffle(batches)

    def batch_at(step: int) -> fit.Batch:
        tokens, grades = zip(*batches[step], strict=True)
        return fit.padded(tokens, 0), torch.tensor(grades)

    def loss_of(tokens: torch.Tensor, grades: torch.Tensor) -> torch.Tensor:
        cuts = CUTS.to(grades.device)
        above = grades[:, None] > torch.arange(len(cuts), device=grades.device)
        said = scores(model, tokens) - cuts
        return functional.binary_cross_entropy_with_logits(said, above.float())

    out.mkdir(parents=True, exist_ok=True)
    return fit.fit(model, batch_at, loss_of, fit.Schedule(len(batches), None, RATE), out)


if __name__ == "__main__":
    print(tune_judge(read_graded(GRADED), checkpoints.nli(), *map(Path, sys.argv[1:])))
