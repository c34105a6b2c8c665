"""numpy's matrix products run on one thread while a stage does.

Ours are small. OpenBLAS's other threads would only spin, on the cores that ONNX Runtime needs.
The limit is for the whole process, so a caller of the Python API gets its own back between stages.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tasks.once import once

_lock = threading.Lock()
_limit = ExitStack()
_stages = 0


@once
def _libraries() -> Any:
    import numpy  # noqa: F401 - only a loaded library can be found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    global _stages
    with _lock:
        if not _stages:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _stages += 1
    try:
        yield
    finally:
        with _lock:
            _stages -= 1
            if not _stages:
                _limit.close()
