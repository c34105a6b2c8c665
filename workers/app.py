"""The Celery app: one task for each stage, and settings under which no work is lost."""

from collections.abc import Callable
from typing import Any

from celery import Celery, Task, signals
from kombu import Exchange, Queue
from kombu.transport import TRANSPORT_ALIASES

from db.presence import Worker
from tasks.chains import STAGES, Stage
from workers import waiting
from workers.courier import Courier
from workers.faults import contained
from workers.logs import log_as_json
from workers.runner import Runner, Turn
from workers.settings import QUEUES, WorkerSettings
from workers.tuning import for_our_own_process

# RabbitMQ closes the channel of a consumer that holds a message for 30 minutes.
STAGE_TIME_LIMIT = 25 * 60
SOCKET_TIMEOUT = 30
MEMORY = "itembank-memory"  # the embedded transport
TRANSPORT_ALIASES[MEMORY] = "workers.embedded:Transport"


class StageFailed(Exception):
    """Shows in Flower. The cause may quote the user's text, so it stays with the job."""


class App(Celery):
    backend_cls = "disabled"  # whatever CELERY_RESULT_BACKEND says
    runner: Runner | None = None

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        """A pool process starts afresh, and makes its own app and connections."""
        return make_app, (self.runner and self.runner.worker,)


def make_app(worker: Worker | None = None) -> App:
    """With a `worker`, the app runs stages. Without, it only sends them or watches."""
    settings = WorkerSettings.read()
    app = App("itembank", loader="app", set_as_current=False, fixups=[])
    app.config_from_object(_configuration(settings))
    for stage in STAGES:
        _register(app, stage)
    if worker is not None:
        app.runner = Runner(worker, Courier(app, worker.owner))
        if not worker.embedded:
            signals.setup_logging.connect(log_as_json)
            for_our_own_process()
    return app


def _register(app: App, stage: Stage) -> None:
    def run_stage(task: Task, job_id: str, batch_id: str, step: int) -> None:
        turn = Turn.ENDED
        with contained("The turn was lost", job_id=job_id, stage=stage.name) as fault:
            if app.runner is not None:
                turn = app.runner.run(stage, job_id, batch_id, step)
        waiting.nudge(job_id, fault.error)
        if turn is not Turn.ADVANCED:
            task.request.chain = None
        if fault.error or turn is Turn.FAILED:
            raise StageFailed(f"`itembank jobs {job_id}` gives the cause.")

    options = {"bind": True, "shared": False, "lazy": False, "throws": (StageFailed,)}
    app.task(run_stage, name=stage.name, **options)


def _configuration(settings: WorkerSettings) -> dict[str, Any]:
    url = settings.broker_url or f"{MEMORY}://"
    on_rabbitmq = bool(settings.broker_url) and not settings.on_redis
    arguments = {"x-queue-type": "quorum"} if on_rabbitmq else None
    exchange = Exchange(settings.internal("tasks"))
    queues = [
        Queue(name, exchange, name, alias=alias, queue_arguments=arguments)
        for alias in QUEUES
        for name in [settings.queue(alias)]
    ]
    return {
        # All three, or a CELERY_BROKER_URL that is meant for another program would win.
        **dict.fromkeys(("broker_url", "broker_read_url", "broker_write_url"), url),
        "broker_transport_options": _transport_options(settings),
        "broker_connection_max_retries": None,
        "broker_connection_retry_on_startup": True,
        "broker_channel_error_retry": True,
        "task_queues": queues,
        "task_routes": {stage.name: {"queue": settings.queue(stage.queue)} for stage in STAGES},
        "task_default_queue": queues[0].name,
        "task_create_missing_queues": False,
        "task_publish_retry_policy": {"max_retries": 30, "interval_step": 0.2, "interval_max": 1},
        "accept_content": ["json"],
        "task_ignore_result": True,
        # A message waits on the broker until a process is free. A lease, not redelivery, brings
        # back a batch whose process died: redelivery would never give up on one that kills it.
        "task_acks_late": True,
        "task_reject_on_worker_lost": False,
        "worker_prefetch_multiplier": 1,
        "worker_enable_prefetch_count_reduction": False,
        # A stage needs no broker to finish, and its redelivered message fails the claim.
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        "task_time_limit": STAGE_TIME_LIMIT,
        # A fork would copy the sweeper's locks and connections, and CUDA's state.
        "worker_pool_start_method": "spawn",
        "worker_proc_alive_timeout": 120,
        "worker_redirect_stdouts": False,
        "worker_send_task_events": bool(settings.broker_url),
        "worker_enable_remote_control": bool(settings.broker_url),
        "control_exchange": settings.internal("control"),
        "event_exchange": settings.internal("events"),
        "event_queue_prefix": settings.internal("events"),
    }


def _transport_options(settings: WorkerSettings) -> dict[str, Any]:
    if not settings.broker_url:
        return {"polling_interval": 0}  # the embedded channel blocks instead
    if not settings.on_redis:
        return {
            "confirm_publish": True,
            "read_timeout": SOCKET_TIMEOUT,
            "write_timeout": SOCKET_TIMEOUT,
        }
    return {
        "visibility_timeout": 900,
        "unacked_restore_throttle": 1,
        "socket_timeout": SOCKET_TIMEOUT,
        "socket_connect_timeout": SOCKET_TIMEOUT,
        "socket_keepalive": True,
        "priority_steps": [0],
        "unacked_key": settings.internal("unacked"),
        "unacked_index_key": settings.internal("unacked_index"),
        "unacked_mutex_key": settings.internal("unacked_mutex"),
    }
