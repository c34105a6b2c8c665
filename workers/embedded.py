"""With no broker set, a command runs its own jobs: the same Celery tasks, on threads.

One thread serves each queue and, given a second core, one more the gpu queue. ONNX Runtime releases
the GIL, so while one batch is in a model stage another goes through the Python ones.
"""

import atexit
import os
import threading
import time
from collections.abc import Sequence
from functools import cache
from typing import Any

from celery.worker import WorkController, state
from kombu.transport import memory

from db.engine import reading
from db.jobs import views
from tasks.chains import STAGES, Stage
from tasks.cores import cores
from workers.app import App, make_app
from workers.courier import Courier
from workers.faults import contained
from workers.identity import identify
from workers.runner import Runner, load
from workers.settings import QUEUES, WorkerSettings
from workers.sweeper import Sweeper

EXIT_SECONDS = 2.0  # for a stage to finish after Ctrl-C; past that it is handed back
PREPARE = "itembank.prepare"

_starting, _preparing = threading.Lock(), threading.Lock()
_running: "Embedded | None" = None


class Channel(memory.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Each worker has one queue, so it can block on it. kombu's channel polls."""
        return self._queue_for(queue).get(timeout=timeout or 1)


class Transport(memory.Transport):
    Channel = Channel


def _prepare(names: list[str]) -> None:
    with _preparing:
        for stage in STAGES:
            if stage.name in names and (prepare := getattr(load(stage), "prepare", None)):
                prepare()


@cache
def _apps() -> list[App]:
    """Made once, since a worker that a later start left out would still take messages."""
    return [_app(queue) for queue in ([*QUEUES, "gpu"] if cores() > 1 else QUEUES)]


def _app(queue: str) -> App:
    """An app whose worker serves the queue for as long as the process lives."""
    app = make_app()
    app.task(_prepare, name=PREPARE, shared=False, lazy=False)
    app.finalize()
    worker = WorkController(
        app=app,
        queues=[WorkerSettings.read().queue(queue)],
        pool="solo",
        concurrency=1,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )

    def serve() -> None:
        app.set_current()  # for this thread alone, so a caller's own Celery app is left as it is
        worker.start()

    threading.Thread(target=serve, name=f"itembank-{queue}", daemon=True).start()
    return app


class Embedded:
    def __init__(self) -> None:
        self.worker = identify(QUEUES, slots=len(_apps()), embedded=True)
        self.apps = _apps()
        self.courier = Courier(self.apps[0], self.worker.owner)
        self.sweeper = Sweeper(self.worker, self.courier, lambda: [os.getpid()])
        self._prepared: set[Stage] = set()
        self._stopping = threading.Event()
        self._sweeping = threading.Thread(target=self._sweep, name="itembank-sweep", daemon=True)
        for app in self.apps:
            app.runner = Runner(self.worker, self.courier)
        self._sweeping.start()

    def prepare(self, stages: Sequence[Stage]) -> None:
        """Load the models while the first stage runs."""
        new = [stage for stage in stages if stage.queue == "gpu" and stage not in self._prepared]
        if new:
            self._prepared.update(new)
            task = self.apps[0].tasks[PREPARE]
            task.apply_async([[stage.name for stage in new]], queue=self.apps[0].amqp.queues["gpu"])

    def _sweep(self) -> None:
        while not self._stopping.wait(self.courier.settings.sweep_seconds):
            with contained("A sweep failed"):
                with reading() as session:
                    busy = views.has_open_jobs(session, self.worker.owner)
                if busy:
                    self.sweeper.sweep()

    def stop(self, seconds: float) -> None:
        self._stopping.set()
        for app in self.apps:
            app.runner = None
        deadline = time.monotonic() + seconds
        self._sweeping.join(seconds)
        while state.active_requests and time.monotonic() < deadline:
            time.sleep(0.01)
        with contained("The worker could not sign off"):
            self.sweeper.leave()


def start() -> Embedded:
    global _running
    with _starting:
        if _running is None:
            _running = Embedded()
        # An idle worker does not sweep, so it may have dropped out of sight.
        _running.sweeper.announce()
        return _running


def stop(seconds: float = EXIT_SECONDS) -> None:
    """Unfinished jobs stay in the bank, for `itembank jobs resume`."""
    global _running
    with _starting:
        if _running is not None:
            _running.stop(seconds)
            _running = None


@atexit.register
def _stop_at_exit() -> None:
    stop()
    _preparing.acquire()  # ending a thread while it opens a model would abort the process
