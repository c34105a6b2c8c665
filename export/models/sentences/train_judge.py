"""Pretrain the judge of sense: `python -m export.models.sentences.train_judge --help`."""

import argparse
import json
from pathlib import Path
from random import Random
from typing import Any

import torch
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import DebertaV2Model

from export.models.fit.reader_net import states
from export.models.sentences import fit
from export.models.sentences.corpus import read_lines
from export.models.sentences.judge_data import Lesson, damaged, prompts, sampled, scored
from export.models.sentences.label import Labelled
from export.models.sentences.teacher import Teacher
from export.models.sentences.train import load_writer, read_corpus
from tasks.inference.layout import PADDING, SENTENCE

RANK, LAYERS = 48, ["query_proj", "key_proj", "value_proj", "dense"]
BATCH, RATE, EPOCHS = 768 if fit.ON_GPU else 4, 1e-3, 4
YES_OR_NO = 2  # the first outputs; the others are numbers


def lessons(
    corpus: list[Labelled], bart: Path, adapter: Path, teacher: Teacher, each: int
) -> list[Lesson]:
    """Four kinds of sentence, `each` of each."""
    random = Random(0)
    writer = load_writer(bart, adapter).to(fit.DEVICE, teacher.model.dtype).eval()
    tokenizer = Tokenizer.from_file(str(bart / "tokenizer.json"))

    def some() -> list[Labelled]:
        return random.sample(corpus, min(each, len(corpus)))

    found = [Lesson(text, undamaged=0) for text in damaged(some(), random)]
    found += [
        Lesson(t, not_sampled=0) for t in sampled(writer, tokenizer, prompts(some(), random), 1)
    ]
    found += [Lesson(text) for text in sampled(writer, tokenizer, prompts(some(), random), 0.6)]
    found += [Lesson(sentence.text, not_sampled=1, undamaged=1) for sentence in some()]
    return list(scored(teacher, found))


def load_judge(base: Path, outputs: int) -> Any:
    model = DebertaV2Model.from_pretrained(base, hidden_dropout_prob=0.0)
    fit.add_lora(model, LAYERS, RANK)
    model.head = torch.nn.Linear(model.config.hidden_size, outputs)
    return model


def scores(model: Any, tokens: torch.Tensor) -> torch.Tensor:
    """The head over the mean token, as `graphs.deberta` computes it."""
    real = (tokens != 0).long()
    places = torch.arange(tokens.shape[1], device=tokens.device).expand_as(tokens)
    hidden = states(model, tokens, places, torch.where(tokens != 0, SENTENCE, PADDING))
    return model.head((hidden * real[..., None]).sum(1) / real.sum(1, keepdim=True)).float()


def train_judge(taught: list[Lesson], base: Path, out: Path, minutes: float) -> Path:
    model = load_judge(base, outputs=len(Lesson._fields) - 1)
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
    tokenizer.no_padding()
    rows = [row.ids for row in tokenizer.encode_batch([lesson.text for lesson in taught])]
    targets = torch.tensor([lesson[1:] for lesson in taught])
    numbers = targets[:, YES_OR_NO:]
    targets[:, YES_OR_NO:] = (numbers - numbers.mean(0)) / numbers.std(0)

    def batch_at(step: int) -> fit.Batch:
        chosen = Random(step).sample(range(len(rows)), min(BATCH, len(rows)))
        return fit.padded([rows[number][:40] for number in chosen], 0), targets[chosen]

    def loss_of(tokens: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        said = scores(model, tokens)
        known, wanted = ~wanted.isnan(), wanted.nan_to_num()
        yes_or_no = functional.binary_cross_entropy_with_logits(said, wanted, reduction="none")
        number = functional.smooth_l1_loss(said, wanted, reduction="none")
        losses = torch.cat((yes_or_no[:, :YES_OR_NO], number[:, YES_OR_NO:]), 1)
        return (losses * known).sum(1).mean()

    schedule = fit.Schedule(EPOCHS * len(rows) // BATCH, minutes, RATE)
    return fit.fit(model, batch_at, loss_of, schedule, out)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("files", type=Path, nargs="+", help="the writer's training files")
    parser.add_argument("--writer", type=Path, required=True, help="its training folder")
    for model in ("bart", "teacher", "deberta"):
        parser.add_argument(f"--{model}", type=Path, required=True, help="a folder with the model")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--each", type=int, default=60_000, help="sentences of each kind")
    parser.add_argument("--minutes", type=float, default=2)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    if not (kept := given.out / "lessons.jsonl").exists():
        corpus = read_corpus(given.files, given.writer / "labelled")
        adapter = given.writer / fit.ADAPTER
        made = lessons(corpus, given.bart, adapter, Teacher(given.teacher), given.each)
        kept.write_text("".join(f"{json.dumps(lesson)}\n" for lesson in made))
    taught = [Lesson(*json.loads(line)) for line in read_lines(kept)]
    train_judge(taught, given.deberta, given.out, given.minutes)


if __name__ == "__main__":
    main()
