"""Fit the soundness net on the labels' training part. Then, on the dev part, which neither it nor
the reader has seen, fit how to join their views.

python -m export.models.fit.soundness ARTICLES tasks/weights
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from export.models.fit import labels
from export.models.fit.nets import Learner
from export.models.fit.targets import of_options, summed_loss
from tasks.cloze import disambiguate, filter, predict
from tasks.cloze.second_key import both_views
from tasks.cloze.soundness import CHANCES, chances_from, describe
from tasks.cloze.wording import as_option
from tasks.cloze.work import ClozeWork, Gap
from tasks.drafts import Draft
from tasks.language.net import Net, table
from tasks.options import Options

BATCH = 256


class Example(NamedTuple):
    """A gap's labelled candidates, as the rank stage sees them."""

    gap: Gap
    texts: list[str]
    names: list[str]
    features: np.ndarray
    targets: np.ndarray


def examples(rows: Iterable[labels.LabelledGap]) -> Iterator[Example]:
    for gap, judged, _ in rows:
        work = ClozeWork(gap=gap)
        for stage in (predict, disambiguate, filter):
            stage.run([Draft(index=0, cloze=work)], Options())
        [instance] = work.instances
        if not instance.options or not instance.options[0].features:
            continue
        describe(gap, instance)
        by_text = {as_option(o.text, work.lead, gap.key): o.features for o in instance.options}
        if texts := [text for text in by_text if text in judged.verdicts]:
            names = list(by_text[texts[0]])
            features = table([by_text[text] for text in texts], names)
            yield Example(gap, texts, names, features, of_options(judged, texts))


def classify(
    rows: np.ndarray,
    targets: np.ndarray,
    hidden: Sequence[int],
    steps: int,
    names: Sequence[str] = (),
) -> Net:
    learner = Learner(rows, (*hidden, len(CHANCES)), names, dropout=0.2 if names else 0)
    inputs, wanted = torch.tensor(rows), torch.tensor(targets)

    def loss() -> Any:
        batch = torch.randint(len(inputs), (BATCH,))
        return summed_loss(learner(inputs[batch]), wanted[batch]) / BATCH

    return learner.fit(loss, steps, rate=5e-3, decay=0.2)


def report(title: str, chances: np.ndarray, targets: np.ndarray) -> None:
    def auc(column: int) -> float:
        known = ~np.isnan(targets[:, column])
        ranks, has_it = chances[known, column].argsort().argsort(), targets[known, column] > 0
        return (ranks[has_it].mean() - (has_it.sum() - 1) / 2) / (~has_it).sum()

    print(f"{title}:", ", ".join(f"{name} AUC {auc(n):.3f}" for n, name in enumerate(CHANCES)))


def fit(train: Sequence[Example], dev: Sequence[Example], folder: Path) -> None:
    features = np.concatenate([example.features for example in train])
    targets = np.concatenate([example.targets for example in train])
    net = classify(features, targets, (192, 64), 5_000, train[0].names)
    views = np.concatenate([both_views(e.gap, e.texts, chances_from(net(e.features))) for e in dev])
    targets = np.concatenate([example.targets for example in dev])
    joiner = classify(views.astype(np.float32), targets, (24,), 2_000)
    net.save(folder / "soundness.npz")
    joiner.save(folder / "verdict.npz")
    print(f"{len(targets)} candidates of {len(dev)} held-out gaps")
    report("features", views[:, : len(CHANCES)], targets)
    report("reader", views[:, len(CHANCES) :], targets)
    report("joined", chances_from(joiner(views)), targets)


if __name__ == "__main__":
    gaps = labels.all_gaps(list(labels.articles(Path(sys.argv[1]))))
    train_part = list(examples(gap for gap in gaps if not gap.is_dev))
    fit(train_part, list(examples(gap for gap in gaps if gap.is_dev)), Path(sys.argv[2]))
