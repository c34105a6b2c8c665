"""The small networks that we trained, run in numpy."""

from operator import itemgetter
from pathlib import Path
from typing import Self

import numpy as np


class Net:
    """Standardised inputs, then dense layers with ReLU between them."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.arrays = arrays
        self.inputs: list[str] = arrays["inputs"].tolist()  # feature names, where it has them
        self._layers = [
            (arrays[f"weight{n}"].astype(np.float32), arrays[f"bias{n}"].astype(np.float32))
            for n in range(sum(name.startswith("weight") for name in arrays))
        ]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(dict(arrays))

    def save(self, path: Path) -> None:
        self.write(self.arrays, path)

    @staticmethod
    def write(arrays: dict[str, np.ndarray], path: Path) -> None:
        with path.open("wb") as file:  # given a name, numpy would add ".npz" to it
            np.savez_compressed(file, allow_pickle=False, **arrays)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        values = (rows.astype(np.float32) - self.arrays["mean"]) / self.arrays["spread"]
        for weight, bias in self._layers[:-1]:
            values = np.maximum(values @ weight + bias, 0)
        weight, bias = self._layers[-1]
        return values @ weight + bias

    def score(self, features: list[dict[str, float]]) -> np.ndarray:
        return self(table(features, self.inputs))


def table(features: list[dict[str, float]], names: list[str]) -> np.ndarray:
    rows = list(map(itemgetter(*names), features))
    return np.array(rows, np.float32).reshape(len(features), len(names))
