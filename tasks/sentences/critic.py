"""Foresee, from the writer's own state, how a sentence will fare in the checks.

That costs next to nothing beside the writer, so a sentence that has gone wrong can be stopped
before the rest is written and judged. `export.models.sentences.fit_critic` fits it.
"""

from math import exp

import numpy as np

from tasks.assets import WEIGHTS
from tasks.language.net import Net
from tasks.once import once
from tasks.sentences.assets import SHIPPED_ADAPTER, adapter
from tasks.sentences.writing import decoder

FITTED = WEIGHTS / "critic.npz"
LASTING = 0.3  # scales the output that adds up over a sentence, so that both outputs learn alike


@once
def _net() -> Net | None:
    """It knows only the shipped writer's states."""
    return Net.load(FITTED) if adapter() == SHIPPED_ADAPTER else None


def inputs(hidden: np.ndarray, place: int, token: int, log_probability: float) -> np.ndarray:
    parts = (hidden, decoder().embeddings[token], (log_probability, place))
    return np.concatenate(parts, dtype=np.float32)


class Critic:
    """Follows one sentence."""

    def __init__(self) -> None:
        self._merit = 0.0  # the log odds that its tokens have earned for good

    def hope(self, hidden: np.ndarray, place: int, token: int, log_probability: float) -> float:
        """The chance that the sentence will be usable, now that it has this token."""
        if (net := _net()) is None:
            return 1.0
        lasting, now = net(inputs(hidden, place, token, log_probability)).tolist()
        self._merit += LASTING * lasting
        return 1 / (1 + exp(-self._merit - now))
