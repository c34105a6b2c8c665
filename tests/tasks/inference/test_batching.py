from random import Random

import pytest

from tasks.inference.batching import Batcher, Shape


@pytest.mark.parametrize("seed", range(30))
def test_each_input_is_run_once_among_its_own_shape_even_when_memory_is_short(seed, monkeypatch):
    draw = Random(seed)
    monkeypatch.setenv("ITEMBANK_THREADS", draw.choice("125"))
    shapes = [Shape(draw.choice([1, 7, 90]), draw.choice([16, 32])) for _ in range(seed**2)]
    room = draw.randint(1, 20)

    def model(numbers, width):
        [shape] = {shapes[number] for number in numbers}
        assert shape.width == width
        assert (len(numbers) - 1) * shape.size < 64
        if len(numbers) > room:
            raise RuntimeError("Failed to allocate memory")
        return [-number for number in numbers]

    made = list(Batcher(64).run(range(len(shapes)), shapes, model))
    assert sorted(made) == [(number, -number) for number in range(len(shapes))]
