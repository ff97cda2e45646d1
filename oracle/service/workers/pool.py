"""Worker processes that run functions for the server. Cancelling a job kills its worker, which is replaced.

There is one spare beyond the number of workers asked for. It takes a unary call that finds the others
busy, or a batch's job when they are all stuck on long ones, but only on trial: unless its turn comes
meanwhile, a job that needs more than a second is stopped, and waits. So small questions are answered
under any load.
"""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from oracle.errors import ServiceError
from oracle.service.log import log
from oracle.service.metrics import Metrics
from oracle.service.refusal import Crashed, Refusal, Stopped
from oracle.service.workers.turns import Lane, Ticket, Turns
from oracle.service.workers.worker import START_FAULTS, DiedIdle, Worker

_Result = TypeVar("_Result")

_TRIAL_SECONDS = 1.0
_STUCK_SECONDS = 0.5
"""The workers count as stuck when none has started a job for this long."""
_WATCH_EVERY = 0.05


class _TrialOver(Exception):
    """A job on the spare worker needed more than its trial, and must wait for its turn."""


@dataclass(slots=True)
class _Running:
    """`ended` says why the pool killed the job's worker. `memory` is what the job was last seen to take."""

    ticket: Ticket
    since: float
    on_trial: bool
    longest: float = math.inf
    memory: int = 0
    ended: Exception | None = None


class Pool:
    def __init__(self, workers: int, memory: int, metrics: Metrics) -> None:
        self._workers, self._memory, self._metrics = workers, memory, metrics
        self._turns = Turns()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, _Running] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False
        metrics.busy_workers.set_function(lambda: len(self._busy))
        metrics.idle_workers.set_function(lambda: len(self._idle))
        metrics.waiting_jobs.set_function(lambda: len(self._turns))

    async def start(self) -> None:
        try:
            for _ in range(self._workers + 1):
                self._idle.append(await Worker.start())
        except START_FAULTS as fault:
            raise ServiceError(f"a worker process could not be started: {fault!r}") from None
        self._tasks.add(asyncio.create_task(self._watch()))

    def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        for worker in (*self._idle, *self._busy):
            worker.kill()

    async def run(
        self, lane: Lane, function: Callable[..., _Result], *arguments: Any, longest: float = math.inf
    ) -> _Result:
        """`function(*arguments)` in a worker, which is stopped after `longest` seconds. Raises `Refusal`."""
        ticket, tried = None, False
        retries = {Crashed: 1, DiedIdle: self._workers + 2}  # workers can be killed through no fault of a job
        while True:
            ticket = self._turns.join(lane, ticket, tried)
            try:
                result: _Result | Refusal = await self._run_once(ticket, function, arguments, longest)
            except _TrialOver:
                tried = True
                continue
            except Crashed as crash:
                if not retries[type(crash)]:
                    raise
                retries[type(crash)] -= 1
                continue
            if isinstance(result, Crashed):
                log("fault", level="error", trace=result.trace)
            if isinstance(result, Refusal):
                raise result
            return result

    async def _run_once(
        self, ticket: Ticket, function: Callable[..., Any], arguments: tuple[Any, ...], longest: float
    ) -> Any:
        worker = await self._turn(ticket)
        running = self._busy[worker]
        running.longest, cause = longest, "cancelled"
        try:
            return await worker.run(function, arguments)
        except Crashed:
            cause = "crashed"
            if running.ended:
                raise running.ended from None
            worker.kill()
            raise
        except asyncio.CancelledError:
            worker.kill()
            raise
        finally:
            self._release(worker, cause)

    async def _turn(self, ticket: Ticket) -> Worker:
        self._dispatch()
        try:
            return await ticket.worker
        except asyncio.CancelledError:
            if ticket.worker.done() and not ticket.worker.cancelled():
                self._release(ticket.worker.result(), "crashed")
            self._turns.leave(ticket)
            raise

    def _release(self, worker: Worker, cause_if_dead: str) -> None:
        running = self._busy.pop(worker)
        if running.ended is not None:
            self._replace(worker, "limit" if isinstance(running.ended, Stopped) else "trial")
        elif not worker.alive:
            self._replace(worker, cause_if_dead)
        elif running.memory > self._memory / 2:  # what it has not given back would count against the next job
            self._replace(worker, "grown")
        else:
            self._idle.append(worker)
        self._dispatch()

    def _dispatch(self) -> None:
        for worker in [worker for worker in self._idle if not worker.alive]:
            self._idle.remove(worker)
            self._replace(worker, "crashed")
        self._promote()
        while self._idle:
            on_trial = self._full()
            ticket = self._turns.next_for_spare(self._stuck()) if on_trial else self._turns.next()
            if ticket is None:
                return
            worker = self._idle.pop()
            self._busy[worker] = _Running(ticket, time.monotonic(), on_trial)
            ticket.worker.set_result(worker)

    def _full(self) -> bool:
        return sum(not running.on_trial for running in self._busy.values()) >= self._workers

    def _stuck(self) -> bool:
        return time.monotonic() - max(running.since for running in self._busy.values()) > _STUCK_SECONDS

    def _promote(self) -> None:
        """A job on trial takes a free place, but only in its turn, or a flood of calls could take them all."""
        for running in self._busy.values():
            if running.on_trial and not self._full() and self._turns.claim(running.ticket):
                running.on_trial = False

    def _replace(self, worker: Worker, cause: str) -> None:
        worker.kill()
        self._metrics.replaced_workers.labels(cause).inc()
        log("worker_replaced", level="warning" if cause in ("crashed", "limit") else "debug", cause=cause)
        task = asyncio.create_task(self._add_worker())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _add_worker(self) -> None:
        while not self._closed:
            try:
                worker = await Worker.start()
            except START_FAULTS as fault:
                log("worker_not_started", level="error", cause=repr(fault))
                await asyncio.sleep(1)
            else:
                self._idle.append(worker)
                self._dispatch()
                return

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_EVERY)
            for worker, running in self._busy.items():
                running.memory = worker.memory_growth()
                running.ended = running.ended or self._reason_to_stop(running)
                if running.ended:
                    worker.kill()
            self._dispatch()

    def _reason_to_stop(self, running: _Running) -> Exception | None:
        seconds = time.monotonic() - running.since
        if running.memory > self._memory:
            return Stopped(f"the server's memory limit of {self._memory / 2**20:,.0f} MB was passed")
        if seconds > running.longest:
            return Stopped(f"the work was stopped after {seconds:.0f} s, far past its time limit")
        return _TrialOver() if running.on_trial and seconds > _TRIAL_SECONDS else None
