"""Settings of the whole process that suit a stage. A caller of the Python API gets its own back
between stages.

numpy's products run on one thread: ours are small, and OpenBLAS's other threads would only spin.
Python looks for garbage less often: each full search walks through all the loaded tables.
"""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType, SimpleNamespace
from typing import Any, cast

from tasks.once import once

ALLOCATIONS_A_COLLECTION = 100_000  # Python's default is 700

_lock = threading.Lock()
_changes = ExitStack()
_stages = 0


def for_our_own_process() -> None:
    """What would be rude to do to a caller's."""
    gc.set_threshold(ALLOCATIONS_A_COLLECTION)  # else collecting is a tenth of a quick command
    # spaCy would import its whole command line, a fifth of a second, for this one function.
    sys.modules.setdefault("spacy.cli.info", cast(ModuleType, SimpleNamespace(info=None)))


@once
def _libraries() -> Any:
    import numpy  # noqa: F401 - only a loaded library can be found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def for_a_stage() -> Iterator[None]:
    global _stages
    with _lock:
        if not _stages:
            _changes.enter_context(_libraries().limit(limits=1, user_api="blas"))
            _changes.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(ALLOCATIONS_A_COLLECTION)
        _stages += 1
    try:
        yield
    finally:
        with _lock:
            _stages -= 1
            if not _stages:
                _changes.close()
