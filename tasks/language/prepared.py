"""Answers about common words, worked out at set-up.

The libraries behind them take a second to load, which is a third of a whole command. Without the
asset, or for a rarer word, the function itself gives the same answer.
"""

import json
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from tasks.assets import Asset
from tasks.once import once

PREPARED = Asset("prepared", "2", "The table of word levels and forms")
CACHED = 100_000
Answer = TypeVar("Answer")


def prepared(work_out: Callable[[str], Answer]) -> Callable[[str], Answer]:
    """For a function of one word with JSON answers. List it in `export.models.build.prepared`."""

    @once
    def table() -> dict[str, str]:
        if not PREPARED.ready:
            return {}
        cells = PREPARED.file(f"{work_out.__name__}.txt").read_text("utf-8").split("\n")
        if len(cells) % 2:
            raise PREPARED.damaged("a table is cut short")
        return dict(zip(cells[::2], cells[1::2], strict=True))

    @lru_cache(CACHED)
    @wraps(work_out)
    def answer(word: str) -> Answer:
        return json.loads(table()[word]) if word in table() else work_out(word)

    return answer
