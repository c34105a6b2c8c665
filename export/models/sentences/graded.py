"""Sentences that the writer wrote, model-labelled from 0 (nonsense) to 3 (fit for a dictionary).

A line is `grade|level|concepts|sentence`, and in `RATED` also the writer's likelihood. The two
files share no concept set with each other or with a benchmark.
"""

from math import nan
from pathlib import Path
from typing import NamedTuple

from export.models.sentences.corpus import read_lines
from tasks.sentences.request import ConceptRow

GRADED = Path(__file__).with_name("graded.txt.gz")  # for `tune_judge`
RATED = Path(__file__).with_name("rated.txt.gz")  # for `fit_quality`
USABLE = 2  # the least grade of a sentence that needs no edit


class Graded(NamedTuple):
    grade: int
    asked: ConceptRow
    text: str
    likelihood: float = nan


def read_graded(path: Path) -> list[Graded]:
    found = []
    for line in read_lines(path):
        grade, level, concepts, text, *likelihood = line.split("|")
        row = ConceptRow.model_validate({"concepts": concepts.split(", "), "level": level or None})
        found.append(Graded(int(grade), row, text, *map(float, likelihood)))
    return found
