"""The stage runner. It claims, runs, commits and times every stage, so no stage has to."""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TypeVar

from db import bank, job_stats, presence
from db.engine import Session, reading, transaction
from db.jobs import batches, lifecycle
from db.jobs.batches import MAX_ATTEMPTS, Brief, Claim
from db.jobs.ledger import DRAFTS
from db.jobs.outbox import Ticket
from tasks.chains import Stage
from tasks.drafts import Draft
from tasks.errors import BadRequest, ItembankError, Unavailable
from tasks.options import Options
from workers import tuning
from workers.courier import Courier
from workers.faults import cause_of, contained, log, patiently

SPLIT_AT = 3  # the attempt; one failure may be bad luck, and two suggest a bad draft
PAUSE = 0.2  # before passing on a message that is for a worker with other models

T = TypeVar("T")
Change = Callable[[Session], bool | None]  # true if the batch goes on to its next stage

# Two threads that import the same large packages at once can see them half made.
_importing = threading.Lock()


class Turn(Enum):
    ADVANCED = auto()
    ENDED = auto()
    FAILED = auto()


def load(stage: Stage) -> ModuleType:
    with _importing:
        return import_module(stage.module)


class Runner:
    def __init__(self, worker: presence.Worker, courier: Courier) -> None:
        self.worker = worker
        self.courier = courier
        self.settings = courier.settings

    def run(self, stage: Stage, job_id: str, batch_id: str, step: int) -> Turn:
        claimed = self._commit(lambda session: self._claim(session, stage, job_id, batch_id, step))
        if isinstance(claimed, Ticket):
            time.sleep(PAUSE)
            self.courier.send([claimed])
        if not isinstance(claimed, Claim):
            return Turn.ENDED

        turn = self._take_turn(stage, claimed)
        if turn is not Turn.ADVANCED:
            self.courier.release(job_id)
        return turn

    def _claim(
        self, session: Session, stage: Stage, job_id: str, batch_id: str, step: int
    ) -> Claim | Ticket | None:
        mine = self.worker.models[stage.queue]
        job = batches.pin_models(session, job_id, stage.queue, mine)
        if job is None or job.stages[step : step + 1] != [stage.name]:
            return None
        if job.models[stage.queue] == mine:
            holder = (self.worker.name, os.getpid())
            return batches.claim(session, job, batch_id, step, holder, self.settings.lease_seconds)
        if not batches.is_sent(session, batch_id, step):
            return None
        others = [] if self.worker.embedded else presence.live_workers(session)
        if any(other.models.get(stage.queue) == job.models[stage.queue] for other in others):
            return Ticket(job_id, batch_id, step, job.stages)
        log.info("No worker has its models now, so the job begins again", extra={"job_id": job_id})
        lifecycle.restart_if_open(session, job_id)
        return None

    def _take_turn(self, stage: Stage, claim: Claim) -> Turn:
        ids = {"job_id": claim.job.id, "batch_id": claim.batch_id}
        fields = ids | {"stage": stage.name, "attempt": claim.attempt}
        started = time.perf_counter()

        def commit(change: Change, failures: int) -> bool | None:
            seconds = time.perf_counter() - started

            def counted(session: Session) -> bool | None:
                advanced = change(session)
                job_stats.count_run(session, stage.name, seconds, failures)
                return advanced

            return self._commit(counted)

        change = None
        with self._lease(claim):
            with contained("The stage failed", **fields) as fault, tuning.for_a_stage():
                change = self._work(stage, claim)
                advanced = commit(change, failures=0)
            if error := fault.error:
                if change is not None and not isinstance(error, ItembankError):
                    error = ItembankError(f"Its work could not be stored ({cause_of(error)}).")
                commit(self._after_error(claim, error), failures=1)
                return Turn.FAILED
        seconds = round(time.perf_counter() - started, 3)
        log.info("The stage ran", extra=fields | {"seconds": seconds})
        return Turn.ADVANCED if advanced else Turn.ENDED

    def _work(self, stage: Stage, claim: Claim) -> Change:
        if claim.attempt > MAX_ATTEMPTS:
            return _give_up(stage, claim)
        if claim.step == 0:
            return _plan(stage, claim)
        drafts = DRAFTS.validate_json(claim.drafts)
        if claim.attempt >= SPLIT_AT and len({draft.index for draft in drafts}) > 1:
            return partial(batches.split, claim=claim, drafts=drafts)
        drafts = _run_on_live(stage, claim.job, drafts)
        if claim.step == len(claim.job.stages) - 1 or all(draft.dropped for draft in drafts):
            return partial(batches.finish, claim=claim, drafts=drafts)
        return partial(batches.advance, claim=claim, drafts=drafts, patience=self.settings.patience)

    def _after_error(self, claim: Claim, error: Exception) -> Change:
        cause, pause = cause_of(error), 0.0
        if isinstance(error, ItembankError):  # no draft is to blame, so only time can help
            may_pass = isinstance(error, Unavailable) or not self.worker.embedded
            if claim.attempt >= MAX_ATTEMPTS or not may_pass:
                return partial(batches.end_job, claim=claim, status="failed", reason=cause)
            pause = self.settings.patience * 2 ** (claim.attempt - 2)
        elif claim.attempt > MAX_ATTEMPTS:  # even giving up has failed
            return partial(batches.end_job, claim=claim, status="failed", reason=cause)
        return partial(batches.postpone, claim=claim, cause=cause, seconds=pause)

    def _commit(self, change: Callable[[Session], T]) -> T:
        """A worker outlasts a restart of the database. A command tells its user at once."""

        def commit() -> T:
            with transaction() as session:
                return change(session)

        return commit() if self.worker.embedded else patiently(commit)

    @contextmanager
    def _lease(self, claim: Claim) -> Iterator[None]:
        done, seconds = threading.Event(), self.settings.lease_seconds

        def renew() -> None:
            while not done.wait(seconds / 4):
                with contained("A lease was not renewed", job_id=claim.job.id), transaction() as s:
                    batches.renew(s, claim, seconds)

        threading.Thread(target=renew, name="itembank-lease", daemon=True).start()
        try:
            yield
        finally:
            done.set()


def _plan(stage: Stage, claim: Claim) -> Change:
    job = claim.job

    def taken(fingerprints: Collection[str]) -> set[str]:
        with reading() as session:
            return bank.taken(session, job.collection, fingerprints)

    with reading() as session:
        request = lifecycle.request_of(session, job.id)
    if request is None:  # another attempt has overtaken this one
        return lambda _: None
    try:
        plan = load(stage).run(request, taken)
    except BadRequest as error:
        return partial(batches.end_job, claim=claim, status="rejected", reason=cause_of(error))
    return partial(batches.commit_plan, claim=claim, plan=plan)


def _run_on_live(stage: Stage, job: Brief, drafts: list[Draft]) -> list[Draft]:
    live = [draft for draft in drafts if not draft.dropped]
    dropped = [draft for draft in drafts if draft.dropped]
    made = load(stage).run(live, Options.model_validate_json(job.options)) if live else []
    return sorted(dropped + made, key=lambda draft: draft.index)


def _give_up(stage: Stage, claim: Claim) -> Change:
    cause = f"{stage.name} failed {MAX_ATTEMPTS} times ({claim.error})"
    if claim.step == 0 or claim.attempt > MAX_ATTEMPTS + 1:
        return partial(batches.end_job, claim=claim, status="failed", reason=cause)
    drafts = DRAFTS.validate_json(claim.drafts)
    return partial(batches.give_up, claim=claim, drafts=drafts, cause=cause)
