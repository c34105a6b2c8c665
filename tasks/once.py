"""Load a model or a table once, even when two threads ask at the same moment."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import TypeVar

Loaded = TypeVar("Loaded")


def once(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    loaded: list[Loaded] = []
    lock = RLock()

    @wraps(load)
    def guarded() -> Loaded:
        if not loaded:
            with lock:
                if not loaded:
                    loaded.append(load())
        return loaded[0]

    return guarded
