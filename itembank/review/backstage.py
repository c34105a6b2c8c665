"""A second process, which starts the page's jobs and so, with no broker, runs them.

Loading a model holds the interpreter for up to a second. In the page's own process, every page
would wait for it.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

from tasks.errors import ItembankError
from workers.tuning import for_our_own_process

T = TypeVar("T")

STOPPED = "The process that runs the models stopped. It may have run out of memory."
EXIT_SECONDS = 10  # for its worker to hand back the batch in hand
ENDINGS = (signal.SIGINT, signal.SIGTERM)


class Backstage:
    """Starts on first use, and again after a crash."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._starting = threading.Lock()
        self._closed = False
        self._running: tuple[BaseProcess, Connection] | None = None

    def call(self, start_job: Callable[[T], str], argument: T) -> str:
        """Call `submit`, `resume` or `retry` of the client there. Returns the job's id."""
        with self._turn:
            process, pipe = self._alive()
            try:
                pipe.send((start_job, argument))
                answer: str | Exception = pipe.recv()
            except (EOFError, OSError):
                process.join(EXIT_SECONDS)
                raise ItembankError(STOPPED) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        """Unfinished jobs stay in the bank, to be resumed."""
        with self._starting:
            self._closed = True
        if self._running is not None:
            process, _ = self._running
            process.terminate()
            process.join(EXIT_SECONDS)
            process.kill()

    def _alive(self) -> tuple[BaseProcess, Connection]:
        with self._starting:
            if self._closed:  # a process started now would keep the command from ending
                raise ItembankError("The review page is stopping.")
            if self._running is None or not self._running[0].is_alive():
                self._running = _start()
            return self._running


def _start() -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")  # a fork would copy the server's held locks
    ours, theirs = context.Pipe()
    process = context.Process(target=_answer_calls, args=[theirs], name="itembank-backstage")
    process.start()
    theirs.close()
    return process, ours


def _answer_calls(pipe: Connection) -> None:
    """Until it is told to stop, or the page's process is gone."""
    for_our_own_process()
    for ending in ENDINGS:
        signal.signal(ending, _leave)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            start_job, argument = pipe.recv()
            try:
                answer = start_job(argument)
            except (ItembankError, OSError) as error:
                answer = error
            pipe.send(answer)
    if embedded := sys.modules.get("workers.embedded"):
        embedded.stop()
    os._exit(0)  # an orderly exit would wait for a model to load, or abort inside one


def _leave(*_: object) -> None:
    # Ctrl-C reaches both processes, so a second signal follows. It must not cut the exit short.
    for ending in ENDINGS:
        signal.signal(ending, signal.SIG_IGN)
    raise KeyboardInterrupt
