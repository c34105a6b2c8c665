"""Run BART over many prompts at once, with several sentences in the writing for each.

The caches stay on the device between steps. What a row scores never depends on its batch-mates:
products are exact integer arithmetic, and attention is padded only to a width that the row's own
prompt sets.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import onnxruntime as ort

from tasks.assets import Asset
from tasks.inference.batching import Batcher, Shape
from tasks.inference.session import device, open_session
from tasks.once import once

LAYERS, HEADS, WIDTH = 6, 12, 768
END = 2  # BART's decoder also starts from this token
PAD_TO = 16
BANDS = ("openers", "easy", "hard", "rest")  # slices of the output layer
# Rows in a batch. On a CPU more gain nothing, and their caches push the weights out of its own.
BATCH_ROWS = {"cpu": 144, "cuda": 2048}
Feeds = dict[str, np.ndarray | ort.OrtValue]


class Row(Protocol):
    """One sentence in the writing."""

    @property
    def bands(self) -> tuple[str, ...]:
        """The slices of the output layer that it needs for its next token."""

    def choose(self, hidden: np.ndarray, logits: np.ndarray) -> int | None:
        """The next token, or None to stop."""


Written = TypeVar("Written", bound=Row)


class Prompt(NamedTuple, Generic[Written]):
    tokens: list[int]
    rows: int
    start: Callable[[int], list[Written]]  # makes that many rows; called again if memory runs out


class Line(NamedTuple):
    parent: int  # its line of the cache in the step before
    token: int
    rows: list[int]


def layout(prompts: Sequence[Sequence[int]], width: int) -> dict[str, np.ndarray]:
    """Where the prompts' packed tokens lie in a grid with one prompt to a line."""
    present = np.arange(width) < np.array([len(tokens) for tokens in prompts])[:, None]
    places = np.flatnonzero(present)
    spread = _spread(places, *present.shape)
    return spread | {"present": present.astype(np.int64), "positions": places % width}


def _spread(places: np.ndarray, lines: int, width: int) -> dict[str, np.ndarray]:
    grid = np.zeros((lines, width), np.int64)
    grid.flat[places] = np.arange(len(places))
    return {"grid": grid, "places": places}


def empty_past(rows: int, precision: type[np.floating]) -> dict[str, np.ndarray]:
    nothing = np.empty((rows, HEADS, 0, WIDTH // HEADS), precision)
    return {f"past_{name}{n}": nothing for n in range(LAYERS) for name in ("keys", "values")}


class Decoder:
    def __init__(self, asset: Asset) -> None:
        self._encoder, self._step = open_session(asset, "encoder"), open_session(asset, "step")
        self._heads = {band: once(partial(open_session, asset, band)) for band in BANDS}
        half = self._encoder.get_outputs()[0].type == "tensor(float16)"
        self._precision = np.float16 if half else np.float32
        self._batcher = Batcher(BATCH_ROWS[device()])
        try:
            self.embeddings = np.asarray(np.load(asset.file("embeddings.npy"), mmap_mode="r"))
        except ValueError as error:
            raise asset.damaged(str(error)) from error

    def write(self, prompts: Sequence[Prompt[Written]]) -> list[list[Written]]:
        """Each prompt's finished rows."""
        shapes = [Shape(each.rows, -(-len(each.tokens) // PAD_TO) * PAD_TO) for each in prompts]
        written = dict(self._batcher.run(prompts, shapes, self._write))
        return [written[number] for number in range(len(prompts))]

    def _write(self, prompts: list[Prompt[Written]], width: int) -> list[list[Written]]:
        each, texts = prompts[0].rows, [prompt.tokens for prompt in prompts]
        rows = [row for prompt in prompts for row in prompt.start(each)]
        placed = layout(texts, width)
        words = self.embeddings[np.concatenate(texts)]
        fixed = _run(self._encoder, {**placed, "words": words}) | {"present": placed["present"]}
        past: Feeds = dict(empty_past(len(prompts), self._precision))
        # Rows that have written the same so far share one line of the cache, and one computation.
        lines = [Line(n, END, [*range(n * each, (n + 1) * each)]) for n in range(len(prompts))]
        position = 0
        while lines:
            feeds = _spread(np.array([line.rows[0] for line in lines]), len(prompts), each)
            feeds["words"] = self.embeddings[[line.token for line in lines]]
            feeds["kept"] = np.array([line.parent for line in lines])
            feeds["positions"] = np.array([position])
            results = _run(self._step, {**fixed, **past, **feeds})
            past = {name: results[name.removeprefix("past_")] for name in past}
            lines, position = self._next(lines, rows, results["hidden"].numpy()), position + 1
        return [rows[start : start + each] for start in range(0, len(rows), each)]

    def _next(self, lines: list[Line], rows: Sequence[Row], hidden: np.ndarray) -> list[Line]:
        wanted = [rows[line.rows[0]].bands for line in lines]
        scored = {}
        for band in {band for bands in wanted for band in bands}:
            needy = [number for number, bands in enumerate(wanted) if band in bands]
            scored[band] = iter(self._heads[band]().run(None, {"hidden": hidden[needy]})[0])
        going = defaultdict(list)
        for parent, (line, bands) in enumerate(zip(lines, wanted, strict=True)):
            logits = np.concatenate([next(scored[band]) for band in bands])
            for number in line.rows:
                if (token := rows[number].choose(hidden[parent], logits)) is not None:
                    going[parent, token].append(number)
        return [Line(parent, token, numbers) for (parent, token), numbers in going.items()]


def _run(session: ort.InferenceSession, feeds: Feeds) -> dict[str, ort.OrtValue]:
    """Run with IO binding. Only `hidden` comes back to the host."""
    binding = session.io_binding()
    for name, value in feeds.items():
        if isinstance(value, np.ndarray):
            binding.bind_cpu_input(name, value)
        else:
            binding.bind_ortvalue_input(name, value)
    names = [output.name for output in session.get_outputs()]
    for name in names:
        binding.bind_output(name, "cpu" if name == "hidden" else device())
    binding.synchronize_inputs()
    session.run_with_iobinding(binding)
    binding.synchronize_outputs()
    return dict(zip(names, binding.get_outputs(), strict=True))
