"""Would an option be right as well? The reader's view, joined with the features'."""

import re
from collections.abc import Sequence

import numpy as np

from tasks.assets import WEIGHTS
from tasks.cloze.soundness import CHANCES, chances_from, merit
from tasks.cloze.work import Gap, Option
from tasks.inference.reader import reader
from tasks.language.flaws.words import roots
from tasks.language.net import Net
from tasks.once import once
from tasks.terms import GAP

# The article "says" a sentence when one of its own holds this share of that sentence's words.
SAME_STATEMENT = 0.7


@once
def _joiner() -> Net:
    return Net.load(WEIGHTS / "verdict.npz")


def both_views(gap: Gap, texts: Sequence[str], by_features: np.ndarray) -> np.ndarray:
    by_reading = chances_from(reader().options(gap.stem, gap.key, texts))
    views = np.concatenate([by_features, by_reading], axis=1).clip(1e-4, 1 - 1e-4)
    # Where the other options look right too, the gap is open.
    others = (views.sum(axis=0) - views + views.mean(axis=0)) / len(views)
    return np.log(np.concatenate([views / (1 - views), others], axis=1))


def read_options(gap: Gap, options: Sequence[Option]) -> None:
    """Revise the chances and the score of each, in one pass of the reader."""
    by_features = np.array([[option.features[name] for name in CHANCES] for option in options])
    joined = _joiner()(both_views(gap, [option.text for option in options], by_features))
    for option, row in zip(options, chances_from(joined).tolist(), strict=True):
        option.features |= dict(zip(CHANCES, row, strict=True)) | {"read": 1.0}
        option.score = merit(option.features)


def article_says_so(gap: Gap, option: str) -> bool:
    """Whether the article itself has the sentence with this option in place of the key."""
    if not any(option.lower() in sentence.lower() for sentence in gap.related):
        return False
    claim = set(roots(gap.stem.replace(GAP, " ")))
    mention = re.compile(rf"(?<!\w){re.escape(option)}(?!\w)", re.I)
    return any(
        mention.search(sentence)
        and len(claim & set(roots(sentence))) >= SAME_STATEMENT * len(claim)
        for sentence in gap.related
    )
