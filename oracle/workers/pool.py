"""Worker processes that run functions. Cancelling a job kills its worker, which is replaced.

A server has one spare beyond the number of workers asked for. It takes a unary call that finds the others
busy, or a batch's job when they are all stuck on long ones, but only on trial: unless its turn comes
meanwhile, a job that needs more than a second is stopped, and waits. So small questions are answered
under any load.
"""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from oracle.errors import LimitError, ServiceError
from oracle.workers.protocol import Crashed
from oracle.workers.turns import Lane, Ticket, Turns
from oracle.workers.worker import START_FAULTS, DiedIdle, ForkServer, Worker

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


class WorkerPool:
    """`workers` jobs run at once, each within `memory` bytes, and with so many `attempts` if workers die.

    `report` hears why each worker is replaced, and `report_fault` why one could not be started.
    """

    def __init__(
        self,
        workers: int,
        preload: Sequence[str],
        attempts: int,
        memory: float = math.inf,
        spare: bool = False,
        report: Callable[[str], object] = lambda _: None,
        report_fault: Callable[[Exception], object] = lambda _: None,
    ) -> None:
        self._workers, self._preload, self._attempts = workers, preload, attempts
        self._memory, self._spare, self._report, self._report_fault = memory, spare, report, report_fault
        self.turns = Turns()
        self.idle: list[Worker] = []
        self.busy: dict[Worker, _Running] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._starting = asyncio.Lock()
        self._forks: ForkServer | None = None

    async def start(self) -> None:
        """Does nothing if the pool has started already."""
        async with self._starting:
            if self._tasks:
                return
            try:
                self._forks = self._forks or ForkServer(self._preload)
                while len(self.idle) < self._workers + self._spare:
                    self.idle.append(await self._forks.new_worker())
            except START_FAULTS as fault:
                raise ServiceError(f"a worker process could not be started: {fault!r}") from None
            self._tasks.add(asyncio.create_task(self._watch()))

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for worker in (*self.idle, *self.busy):
            worker.kill()
        if self._forks is not None:
            self._forks.close()
        self._forks = None

    async def run(
        self, lane: Lane, function: Callable[..., _Result], *arguments: Any, longest: float = math.inf
    ) -> _Result:
        """`function(*arguments)` in a worker, which is stopped after `longest` seconds.

        Raises the function's own `OracleError`, `LimitError` if it is stopped, and `Crashed`.
        """
        ticket, tried = None, False
        # Workers can be killed through no fault of a job.
        retries = {Crashed: self._attempts - 1, DiedIdle: self._workers + 2}
        while True:
            ticket = self.turns.join(lane, ticket, tried)
            try:
                result: _Result | Exception = await self._run_once(ticket, function, arguments, longest)
            except _TrialOver:
                tried = True
                continue
            except Crashed as crash:
                if not retries[type(crash)]:
                    raise
                retries[type(crash)] -= 1
                continue
            if isinstance(result, Exception):
                raise result
            return result

    async def _run_once(
        self, ticket: Ticket, function: Callable[..., Any], arguments: tuple[Any, ...], longest: float
    ) -> Any:
        worker = await self._turn(ticket)
        running = self.busy[worker]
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
            self.turns.leave(ticket)
            raise

    def _release(self, worker: Worker, cause_if_dead: str) -> None:
        running = self.busy.pop(worker)
        if running.ended is not None:
            self._replace(worker, "limit" if isinstance(running.ended, LimitError) else "trial")
        elif not worker.alive:
            self._replace(worker, cause_if_dead)
        elif running.memory > self._memory / 2:  # what it has not given back would count against the next job
            self._replace(worker, "grown")
        else:
            self.idle.append(worker)
        self._dispatch()

    def _dispatch(self) -> None:
        for worker in [worker for worker in self.idle if not worker.alive]:
            self.idle.remove(worker)
            self._replace(worker, "crashed")
        self._promote()
        while self.idle:
            on_trial = self._full()
            ticket = self.turns.next_for_spare(self._stuck()) if on_trial else self.turns.next()
            if ticket is None:
                return
            worker = self.idle.pop()
            self.busy[worker] = _Running(ticket, time.monotonic(), on_trial)
            ticket.worker.set_result(worker)

    def _full(self) -> bool:
        return sum(not running.on_trial for running in self.busy.values()) >= self._workers

    def _stuck(self) -> bool:
        return time.monotonic() - max(running.since for running in self.busy.values()) > _STUCK_SECONDS

    def _promote(self) -> None:
        """A job on trial takes a free place, but only in its turn, or a flood of calls could take them all."""
        for running in self.busy.values():
            if running.on_trial and not self._full() and self.turns.claim(running.ticket):
                running.on_trial = False

    def _replace(self, worker: Worker, cause: str) -> None:
        worker.kill()
        self._report(cause)
        task = asyncio.create_task(self._add_worker())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _add_worker(self) -> None:
        while self._forks is not None:
            try:
                worker = await self._forks.new_worker()
            except START_FAULTS as fault:
                self._report_fault(fault)
                await asyncio.sleep(1)
            else:
                self.idle.append(worker)
                self._dispatch()
                return

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_EVERY)
            for worker, running in self.busy.items():
                running.memory = worker.memory_growth()
                running.ended = running.ended or self._reason_to_stop(running)
                if running.ended:
                    worker.kill()
            self._dispatch()

    def _reason_to_stop(self, running: _Running) -> Exception | None:
        seconds = time.monotonic() - running.since
        if running.memory > self._memory:
            return LimitError(f"the server's memory limit of {self._memory / 2**20:,.0f} MB was passed")
        if seconds > running.longest:
            return LimitError(f"the work was stopped after {seconds:.0f} s, far past its time limit")
        return _TrialOver() if running.on_trial and seconds > _TRIAL_SECONDS else None
