"""Group a model's inputs into batches, run those on all cores, and halve one that is too large."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from math import ceil
from typing import NamedTuple, TypeVar

from tasks.cores import cores, side_by_side
from tasks.inference.session import ORT_ERRORS, device, is_out_of_memory

BATCHES_HELD = 128  # bounds the memory of results that wait for their reader
Given = TypeVar("Given")
Made = TypeVar("Made")


class Shape(NamedTuple):
    """Only inputs of one shape share a batch."""

    size: int  # what it takes of a batch's limit
    width: int  # the tokens that it is padded to


class Batcher:
    def __init__(self, limit: int) -> None:
        self.limit = limit

    def run(
        self,
        inputs: Sequence[Given],
        shapes: Sequence[Shape],
        model: Callable[[list[Given], int], Iterable[Made]],
    ) -> Iterator[tuple[int, Made]]:
        """Yield each input's number and result, in any order. `model` is also given the width."""

        def run_or_halve(numbers: list[int]) -> list[tuple[int, Made]]:
            size, width = shapes[numbers[0]]
            try:
                return list(zip(numbers, model([inputs[n] for n in numbers], width), strict=True))
            except ORT_ERRORS as error:
                if len(numbers) == 1 or not is_out_of_memory(error):
                    raise
            half = len(numbers) // 2
            self.limit = min(self.limit, half * size)
            return run_or_halve(numbers[:half]) + run_or_halve(numbers[half:])

        batches = self._batches(shapes)
        for start in range(0, len(batches), BATCHES_HELD):
            yield from chain(*side_by_side(run_or_halve, batches[start : start + BATCHES_HELD]))

    def _batches(self, shapes: Sequence[Shape]) -> list[list[int]]:
        alike = defaultdict(list)
        for number, shape in enumerate(shapes):
            alike[shape].append(number)
        sharing = cores() if device() == "cpu" else 1
        limit = min(self.limit, ceil(sum(shape.size for shape in shapes) / sharing))
        batches = []
        for shape, numbers in alike.items():
            count = min(ceil(len(numbers) * shape.size / limit), len(numbers))
            batches += [numbers[first::count] for first in range(count)]
        # The largest go first, so that the cores finish together.
        return sorted(batches, key=lambda batch: -len(batch) * shapes[batch[0]].size)
