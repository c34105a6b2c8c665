"""Fit the projection that puts things of one kind together, on contrast sets and WordNet.

python -m export.models.fit.kind tasks/weights/kind.npz
"""

import random
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy, normalize

from export.models.build.lexicon import terms
from export.models.fit.nets import Learner
from tasks.inference.encoder import minilm
from tasks.language.contrast_sets import contrasts
from tasks.language.net import Net
from tasks.language.wordnet import wordnet

STEPS = 3_500
BATCH = 384
TEMPERATURE = 0.07
# WordNet's siblings are looser than the sets', so they fill less of a batch.
WORDNET_SHARE = 0.3


def wordnet_groups(numbers: dict[str, int]) -> list[list[int]]:
    """Children of one synset, each under a name that usually means it."""
    groups = []
    for parent in range(len(wordnet())):
        children = wordnet().hyponyms(parent)
        names = [(wordnet().lemmas(child)[0].lower(), child) for child in children]
        group = {
            numbers[name]
            for name, child in names
            if name in numbers and wordnet().entry(name, wordnet().pos(child))[0].synset == child
        }
        if len(group) > 1:
            groups.append(sorted(group))
    return groups


def fit(listed: list[str], meanings: np.ndarray) -> Net:
    numbers = {term.lower(): number for number, term in enumerate(listed)}
    tight = [
        [numbers[names[0].lower()] for names in group.members]
        for group in contrasts()
        if len(group.members) > 1
    ]
    loose = wordnet_groups(numbers)
    lookalikes = _lookalikes(listed, meanings, numbers)
    vectors = torch.tensor(meanings, dtype=torch.float32)
    learner = Learner(meanings, (512, 128), dropout=0.2)
    draw = random.Random(0)

    def loss() -> Any:
        from_wordnet = int(BATCH * WORDNET_SHARE)
        groups = draw.sample(tight, BATCH - from_wordnet) + draw.sample(loose, from_wordnet)
        anchors, mates = zip(*(draw.sample(group, 2) for group in groups), strict=True)
        traps = [draw.choice(lookalikes[anchor]) for anchor in anchors]
        kinds = normalize(learner(vectors[[*anchors, *mates, *traps]]))
        return cross_entropy(kinds[:BATCH] @ kinds[BATCH:].T / TEMPERATURE, torch.arange(BATCH))

    return learner.fit(loss, STEPS, rate=3e-3)


def _lookalikes(
    listed: list[str], meanings: np.ndarray, numbers: dict[str, int]
) -> list[list[int]]:
    """For each term, related words that are not of its kind; failing those, any word."""
    draw = random.Random(0)
    found = []
    for term in listed:
        synsets = [wordnet().synset(number) for number in wordnet().synsets(term)[:2]]
        related = [word for synset in synsets for word in synset.derived]
        related += [wordnet().lemmas(n)[0] for s in synsets for n in s.hypernyms + s.wholes]
        usable = {word.lower() for word in related} - contrasts().rivals(term) - {term.lower()}
        traps = sorted(numbers[word] for word in usable if word in numbers)
        found.append([*traps, draw.randrange(len(meanings))])
    return found


if __name__ == "__main__":
    vocabulary = terms()
    fit(vocabulary, minilm().embed(vocabulary)).save(Path(sys.argv[1]))
