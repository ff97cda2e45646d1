"""A pool of worker processes that run functions.

A job that is cancelled, or passes a limit of time or memory, has its worker killed and replaced. Its caller
keeps what it has reported until then.

A server has two spare workers, so that nobody waits long for others' work. A job that finds the regular places
taken starts on a spare, on trial. If it needs more than a second it is stopped and waits for its turn, unless
it is its caller's only running job: then it runs on, as the pool's guest. There is one guest at a time, which
leaves the other spare for trials. A guest that has run long gives way to another caller that has no worker.
"""

from __future__ import annotations

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import psutil

from oracle.base.errors import LimitError, ServiceError, TimeLimitError
from oracle.base.machine import machine_memory
from oracle.batch.workers.protocol import Crashed, Report
from oracle.batch.workers.turns import Lane, Ticket, Turns
from oracle.batch.workers.worker import START_FAULTS, DiedIdle, ForkServer, Worker

_Result = TypeVar("_Result")

_TRIAL_SECONDS = 1.0
_STUCK_SECONDS = 0.5
"""A batch's job may use a spare when no regular job has started for this long."""
_REST_SECONDS = 10.0
"""After a wasted trial, callers that have a worker get no trial for this long while another needs a spare."""
_SPARES = 2
_RAREST_LOOK, _COMMONEST_LOOK = 0.05, 0.003
_FASTEST_GROWTH = 3e9
"""In bytes a second. The workers are looked at again before one could have reached a memory limit."""
_MACHINE_SHARE = 0.9
"""When the pool takes this much of the memory, its largest job is stopped. The system would otherwise choose
what to kill, and in a container it may kill every process."""
_LEAST_RESIDENT = 180 << 20
"""Python and the solvers' libraries need nearly this many bytes, so no worker is stopped below it."""


class Limits(NamedTuple):
    """When a job's worker is killed.

    Attributes:
        longest: seconds from its start, whatever it reports.
        resident: the user's memory limit in bytes. It applies to the whole process, with a tenth to spare.
    """

    longest: float = math.inf
    resident: float = math.inf


_NO_LIMITS = Limits()


class _TrialOver(Exception):
    """A job has to give up its spare worker, and wait."""


class _Place(Enum):
    REGULAR = auto()
    TRIAL = auto()
    GUEST = auto()


@dataclass(slots=True)
class _Running:
    """A running job.

    `ended` says why the pool killed the job's worker. `due` and `overdue` come from its last report.
    """

    ticket: Ticket
    since: float
    place: _Place
    limits: Limits = _NO_LIMITS
    due: float = math.inf
    overdue: str = ""
    ended: Exception | None = None


class WorkerPool:
    """Runs `workers` jobs at once, each within `memory` bytes, and with so many `attempts` if workers die.

    `report` hears why each worker is replaced, and `report_fault` why one could not be started.
    """

    def __init__(
        self,
        workers: int,
        preload: Sequence[str],
        attempts: int,
        memory: float = math.inf,
        spares: bool = False,
        report: Callable[[str], object] = lambda _: None,
        report_fault: Callable[[Exception], object] = lambda _: None,
    ) -> None:
        self._workers, self._preload, self._attempts = workers, preload, attempts
        self._memory, self._report, self._report_fault = memory, report, report_fault
        self._spares, self._rest_until = _SPARES * spares, 0.0
        self.turns = Turns()
        self.idle: list[Worker] = []
        self.busy: dict[Worker, _Running] = {}
        self._kept: dict[Lane, Worker] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._itself = psutil.Process()
        self._starting = asyncio.Lock()
        self._forks: ForkServer | None = None

    async def start(self) -> None:
        """Start the workers, unless that has been done."""
        async with self._starting:
            if self._tasks:
                return
            try:
                self._forks = self._forks or ForkServer(self._preload)
                while len(self.idle) < self._workers + self._spares:
                    self.idle.append(await self._forks.new_worker())
            except START_FAULTS as fault:
                raise ServiceError(f"a worker process could not be started: {fault!r}") from None
            self._tasks.add(asyncio.create_task(self._watch()))

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for worker in (*self.idle, *self.busy, *self._kept.values()):
            worker.kill()
        if self._forks is not None:
            self._forks.close()
        self._forks = None

    async def run(
        self,
        lane: Lane,
        function: Callable[..., _Result],
        *arguments: Any,
        limits: Limits = _NO_LIMITS,
        hear: Callable[[Any], object] = lambda _: None,
        keep: Callable[[_Result], bool] = lambda _: False,
    ) -> _Result:
        """Return `function(*arguments)` from a worker.

        Args:
            hear: gets what the job reports, which starts anew with each attempt.
            keep: says from the result whether the worker holds state for the lane's next job. It is then set
                aside for that job, if it lives so long, until `dismiss`.

        Raises the function's own `OracleError`, `LimitError` if it is stopped, and `Crashed`.
        """
        # Workers can be killed through no fault of a job.
        retries = {Crashed: self._attempts - 1, DiedIdle: self._workers + self._spares + 1}
        ticket = self.turns.join(lane)
        try:
            while True:
                try:
                    result: _Result | Exception = await self._run_once(
                        ticket, function, arguments, limits, hear, keep
                    )
                    break
                except _TrialOver:
                    ticket.tried = True
                except Crashed as crash:
                    if not retries[type(crash)]:
                        raise
                    retries[type(crash)] -= 1
                self.turns.rejoin(ticket)
        finally:
            self.turns.leave(ticket)
        if isinstance(result, Exception):
            raise result
        return result

    def dismiss(self, lane: Lane) -> None:
        """End the worker that is kept for a lane, if there is one."""
        if worker := self._kept.pop(lane, None):
            worker.kill()

    async def _run_once(
        self,
        ticket: Ticket,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        limits: Limits,
        hear: Callable[[Any], object],
        keep: Callable[[Any], bool],
    ) -> Any:
        worker = await self._turn(ticket)
        running = self.busy[worker]
        running.limits, cause, kept = limits, "cancelled", False

        def take(report: Report) -> None:
            running.due, running.overdue = time.monotonic() + report.seconds, report.overdue
            if report.value is not None:
                hear(report.value)

        try:
            result = await worker.run(function, arguments, take)
            if kept := not isinstance(result, Exception) and keep(result):
                worker.measure()
            return result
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
            self._release(worker, cause, kept)

    async def _turn(self, ticket: Ticket) -> Worker:
        self._dispatch()
        try:
            return await ticket.worker
        except asyncio.CancelledError:
            if ticket.worker.done() and not ticket.worker.cancelled():
                self._release(ticket.worker.result(), "crashed")
            raise

    def _release(self, worker: Worker, cause_if_dead: str, keep: bool = False) -> None:
        running = self.busy.pop(worker)
        lane, running.ticket.on_spare = running.ticket.lane, False
        if lane in self._kept:  # the pool has had another in its place since it was first kept
            if not (keep and worker.alive):
                self.dismiss(lane)
        elif running.ended is not None:
            self._replace(worker, "limit" if isinstance(running.ended, LimitError) else "trial")
        elif not worker.alive:
            self._replace(worker, cause_if_dead)
        elif keep:
            self._kept[lane] = worker
            self._order_worker()
        elif worker.growth > min(self._memory, max(running.limits.resident, _LEAST_RESIDENT)) / 2:
            # What it has not given back would count against the next job.
            self._replace(worker, "grown")
        else:
            self.idle.append(worker)
        self._dispatch()

    def _dispatch(self) -> None:
        """Give the free regular places to the jobs whose turn it is, and then the spares to others."""
        for worker in [worker for worker in self.idle if not worker.alive]:
            self.idle.remove(worker)
            self._replace(worker, "crashed")
        while (regular := self._jobs(_Place.REGULAR)).total() < self._workers:
            ticket = self.turns.first(regular)
            if ticket is None or not (ticket.on_spare or self.idle):
                return
            self.turns.serve(ticket)
            if ticket.on_spare:
                next(each for each in self.busy.values() if each.ticket is ticket).place = _Place.REGULAR
            else:
                self._start(ticket, _Place.REGULAR)
        while self.idle and len(self.busy) < self._workers + self._spares:
            running = self._jobs(*_Place)
            if not self._jobs(_Place.GUEST) and (ticket := next(self.turns.for_guest(running), None)):
                self.turns.send_to_back(ticket.lane.caller)
                self._start(ticket, _Place.GUEST)
            elif ticket := self.turns.for_trial(running, self._may_try(running)):
                self._start(ticket, _Place.TRIAL)
            else:
                return

    def _jobs(self, *places: _Place) -> Counter[str]:
        """Count each caller's running jobs in these places."""
        return Counter([each.ticket.lane.caller for each in self.busy.values() if each.place in places])

    def _may_try(self, running: Counter[str]) -> Callable[[Lane], bool]:
        """Return the test of whether a lane's job may start a trial now. A caller has one trial at a time."""
        now = time.monotonic()
        regular = self._jobs(_Place.REGULAR)
        resting = now < self._rest_until and any(caller not in regular for caller in running)
        barred = running if resting else self._jobs(_Place.TRIAL)
        latest = max(each.since for each in self.busy.values() if each.place is _Place.REGULAR)
        stuck = now - latest > _STUCK_SECONDS
        return lambda lane: lane.caller not in barred and (lane.urgent or stuck)

    def _start(self, ticket: Ticket, place: _Place) -> None:
        worker = self._kept.get(ticket.lane) or self.idle.pop()
        self.busy[worker] = _Running(ticket, time.monotonic(), place)
        ticket.on_spare = place is not _Place.REGULAR
        ticket.worker.set_result(worker)

    def _replace(self, worker: Worker, cause: str) -> None:
        worker.kill()
        self._report(cause)
        self._order_worker()

    def _order_worker(self) -> None:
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
        room = 0.0
        while True:
            await asyncio.sleep(min(_RAREST_LOOK, max(_COMMONEST_LOOK, room / _FASTEST_GROWTH)))
            room = self._machine_room()
            for worker, running in self.busy.items():
                room = min(room, _own_room(worker, running), self._memory - worker.growth)
                running.ended = running.ended or self._reason_to_stop(worker, running)
                if running.ended:
                    worker.kill()
            self._dispatch()

    def _machine_room(self) -> float:
        """Measure the workers, and return the bytes that are left for them. With none, end the largest."""
        if not self.busy:
            return math.inf
        for worker in self.busy:
            worker.measure()
        waiting = {lane: worker for lane, worker in self._kept.items() if worker not in self.busy}
        grown = sum(worker.growth for worker in (*self.idle, *self.busy, *waiting.values()))
        base = self._itself.memory_info().rss + _LEAST_RESIDENT
        room: float = _MACHINE_SHARE * machine_memory() - base - grown
        largest = max(self.busy, key=attrgetter("growth"))
        if room < 0 and waiting:  # its state can be made again
            self.dismiss(max(waiting, key=lambda lane: waiting[lane].growth))
        elif room < 0 and largest.growth > _LEAST_RESIDENT / 2:
            reason = f"the machine's {machine_memory() / 2**20:,.0f} MB of memory ran out"
            self.busy[largest].ended = self.busy[largest].ended or LimitError(reason)
        return room

    def _reason_to_stop(self, worker: Worker, running: _Running) -> Exception | None:
        now, limits = time.monotonic(), running.limits
        seconds = now - running.since
        if worker.growth > self._memory:
            return LimitError(f"the server's memory limit of {self._memory / 2**20:,.0f} MB was passed")
        if _own_room(worker, running) < 0:
            return LimitError(f"the memory limit of {limits.resident / 2**20:,.0f} MB was reached")
        if now > running.due:
            return TimeLimitError(running.overdue)
        if seconds > limits.longest:
            return LimitError(f"the work was stopped after {seconds:.0f} s, far past its time limit")
        return _TrialOver() if self._loses_spare(running, seconds) else None

    def _loses_spare(self, job: _Running, seconds: float) -> bool:
        """Decide whether a job on a spare worker must stop. At the end of its trial it may become the guest."""
        if job.place is _Place.REGULAR or seconds <= _TRIAL_SECONDS:
            return False
        running, ticket = self._jobs(*_Place), job.ticket
        if job.place is _Place.GUEST:
            if wanted := any(other.patience < seconds for other in self.turns.for_guest(running)):
                ticket.patience = 2 * seconds  # so that two long jobs displace each other ever more rarely
            return wanted
        if running[ticket.lane.caller] > 1:
            self._rest_until = time.monotonic() + _REST_SECONDS
        elif not self._jobs(_Place.GUEST):
            job.place = _Place.GUEST
        return job.place is _Place.TRIAL


def _own_room(worker: Worker, running: _Running) -> float:
    return max(1.1 * running.limits.resident, _LEAST_RESIDENT) - worker.resident
