"""Fit the weights of `tasks.check.kinds`: python -m export.models.fit.odd_one_out ITEMS.jsonl

A sound set of options is one that a question writer chose, or four members of a contrast set.
Swapping one member for an option of another set gives a set with an odd one out.
"""

import json
import sys
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from tasks.check.kinds import FITTED, signs
from tasks.inference.encoder import minilm
from tasks.language.contrast_sets import contrasts

SETS_PER_SOURCE = 900
RECASED = 0.7  # most intruders are given the case of their hosts, so that case alone is not learnt


def sound_sets(items: Path, random: Random) -> list[list[str]]:
    rows = map(json.loads, items.read_text(encoding="utf-8").splitlines())
    written = [[row["key"], *row["distractors"]] for row in rows if len(row["distractors"]) == 3]
    # Quiz sites capitalise at random; a set whose options all have capitals is taken for names.
    written = [
        each if all(option[:1].isupper() for option in each) else list(map(str.lower, each))
        for each in written
    ]
    listed = [[names[0] for names in each.members] for each in contrasts()]
    listed = [random.sample(members, 4) for members in listed if len(members) > 3]
    return random.sample(written, SETS_PER_SOURCE) + random.sample(listed, SETS_PER_SOURCE)


def spoilt(options: list[str], sets: list[list[str]], random: Random) -> list[str]:
    intruder = random.choice(random.choice(sets))
    if random.random() < RECASED:
        intruder = intruder.title() if options[0][:1].isupper() else intruder.lower()
    return [intruder, *options[1:]]


def main(items: Path) -> None:
    random = Random(0)
    sound = sound_sets(items, random)
    words = sorted({option.lower() for options in sound for option in options})
    vectors = dict(zip(words, minilm().embed(words), strict=True))

    def evidence(options: list[str], place: int) -> list[float]:
        return signs(options, np.array([vectors[option.lower()] for option in options]), place)

    belong = [evidence(options, place) for options in sound for place in range(4)]
    intrude = [evidence(spoilt(options, sound, random), 0) for options in sound]
    model = LogisticRegression(C=30, fit_intercept=False, max_iter=1000)
    model.fit(belong + intrude, [0] * len(belong) + [1] * len(intrude))
    FITTED.write_text(json.dumps(model.coef_[0].round(2).tolist()) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
