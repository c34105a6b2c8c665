"""Share a stage's work among the processor's cores.

Each model call runs on one thread and frees the GIL, so whole drafts go side by side: while one is
in a model, another has Python. Splitting each call over the cores instead would leave them idle
between calls, and gains little on a single sentence.
"""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from tasks.settings import Settings

Given = TypeVar("Given")
Made = TypeVar("Made")

PARTS_A_CORE = 4

_thread = threading.local()


def cores() -> int:
    """How many this thread may still spread its work over."""
    if getattr(_thread, "is_lane", False):
        return 1
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return Settings.read().threads or usable or 1


@cache
def _lanes(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, "itembank-lane", setattr, (_thread, "is_lane", True))


def in_parts(items: list[Given]) -> list[list[Given]]:
    """Runs of items, few enough to be batched and enough for the cores to finish together."""
    size = max(1, len(items) // (PARTS_A_CORE * cores())) if cores() > 1 else len(items) + 1
    return [items[start : start + size] for start in range(0, len(items), size)]


def side_by_side(work: Callable[[Given], Made], given: Iterable[Given]) -> list[Made]:
    """The results in order. `work` must not depend on the order in which the items are done."""
    items = list(given)
    count = cores() if len(items) > 1 else 1
    if count == 1:
        return list(map(work, items))
    # Unless threads are rationed, one more stands in for whichever is waiting for the GIL.
    return list(_lanes(Settings.read().threads or count + 1).map(work, items))
