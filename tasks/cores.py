"""Share a stage's work among the processor's cores.

Each model call runs on one thread and frees the GIL, so whole drafts go side by side: while one is
in a model, another has Python. Splitting each call over the cores instead would leave them idle
between calls, and gains little on a single sentence.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from tasks.settings import Settings

Given = TypeVar("Given")
Made = TypeVar("Made")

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


def ahead(work: Callable[[Given], Made], given: Iterable[Given]) -> Iterator[Made]:
    """The results in order. Other cores work on the next while the caller uses each.

    `work` must not depend on the order in which the items are done.
    """
    items = list(given)
    count = cores() if len(items) > 1 else 1
    return map(work, items) if count == 1 else _lanes(count).map(work, items)


def side_by_side(work: Callable[[Given], Made], given: Iterable[Given]) -> list[Made]:
    return list(ahead(work, given))
