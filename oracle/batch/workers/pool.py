"""Worker processes that run functions. Cancelling a job kills its worker, which is replaced.

So does passing a limit of time or memory. The caller keeps what the job has reported until then.

A server has one spare beyond the number of workers asked for. It takes a unary call that finds the others
busy, or a batch's job when they are all stuck on long ones, but only on trial: unless its turn comes
meanwhile, a job that needs more than a second is stopped, and waits. So small questions are answered
under any load.

Whose turn it is: the order in which waiting jobs get a worker.

Each lane's jobs are numbered on from the turn being served (start-time fair queuing), so a lane with a
thousand jobs gets no more turns than a lane with one.
"""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import psutil

from oracle.base.errors import LimitError, ServiceError, TimeLimitError
from oracle.base.machine import machine_memory
from oracle.batch.workers.protocol import Crashed, Report
from oracle.batch.workers.worker import START_FAULTS, DiedIdle, ForkServer, Worker

_Result = TypeVar("_Result")

_TRIAL_SECONDS = 1.0
_STUCK_SECONDS = 0.5
"""The workers count as stuck when none has started a job for this long."""
_RAREST_LOOK, _COMMONEST_LOOK = 0.05, 0.003
_FASTEST_GROWTH = 3e9
"""In bytes a second. The workers are looked at again before one could have reached a memory limit."""
_MACHINE_SHARE = 0.9
"""When the pool takes this much of the memory, its largest job is stopped. The system would otherwise choose
what to kill, and in a container it may kill every process."""
_LEAST_RESIDENT = 180 << 20
"""Python and the solvers' libraries need nearly this many bytes, so no worker is stopped below it."""


@dataclass(slots=True)
class Lane:
    """A source of jobs, such as one batch. A unary call has an `urgent` lane, since its caller is waiting."""

    urgent: bool = False
    last_turn: int = 0


@dataclass(eq=False, slots=True)
class Ticket:
    """A job's place in the queue. It has been `tried` if the spare worker could not finish it."""

    turn: int
    urgent: bool
    tried: bool
    worker: asyncio.Future[Worker]


class Turns:
    def __init__(self) -> None:
        self._waiting: list[Ticket] = []
        self._serving = 0

    def __len__(self) -> int:
        return len(self._waiting)

    def join(self, lane: Lane, earlier: Ticket | None, tried: bool) -> Ticket:
        """A job that comes back keeps its `earlier` turn."""
        if earlier is None:
            lane.last_turn = max(lane.last_turn, self._serving) + 1
        turn = lane.last_turn if earlier is None else earlier.turn
        self._waiting.append(Ticket(turn, lane.urgent, tried, asyncio.get_running_loop().create_future()))
        return self._waiting[-1]

    def leave(self, ticket: Ticket) -> None:
        if ticket in self._waiting:
            self._waiting.remove(ticket)

    def next(self) -> Ticket | None:
        ticket = self._take(min(self._live(), key=attrgetter("turn"), default=None))
        if ticket is not None:
            self._serving = max(self._serving, ticket.turn)
        return ticket

    def claim(self, ticket: Ticket) -> bool:
        """Serves a ticket that has left the queue, if its turn is before that of any which is waiting."""
        if any(other.turn <= ticket.turn for other in self._live()):
            return False
        self._serving = max(self._serving, ticket.turn)
        return True

    def next_for_spare(self, batches_too: bool) -> Ticket | None:
        """The newest unary call goes first: hard calls that came before a small one do not delay it."""
        untried = [ticket for ticket in self._live() if not ticket.tried]
        if urgent := [ticket for ticket in untried if ticket.urgent]:
            return self._take(urgent[-1])
        return self._take(min(untried, key=attrgetter("turn"), default=None)) if batches_too else None

    def _live(self) -> list[Ticket]:
        return [ticket for ticket in self._waiting if not ticket.worker.cancelled()]

    def _take(self, ticket: Ticket | None) -> Ticket | None:
        if ticket is not None:
            self._waiting.remove(ticket)
        return ticket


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
    """A job on the spare worker needed more than its trial, and must wait for its turn."""


@dataclass(slots=True)
class _Running:
    """`ended` says why the pool killed the job's worker. `due` and `overdue` come from its last report."""

    ticket: Ticket
    since: float
    on_trial: bool
    limits: Limits = _NO_LIMITS
    due: float = math.inf
    overdue: str = ""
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
        self._itself = psutil.Process()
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
        self,
        lane: Lane,
        function: Callable[..., _Result],
        *arguments: Any,
        limits: Limits = _NO_LIMITS,
        hear: Callable[[Any], object] = lambda _: None,
    ) -> _Result:
        """`function(*arguments)` in a worker. `hear` gets what it reports, which starts anew with each attempt.

        Raises the function's own `OracleError`, `LimitError` if it is stopped, and `Crashed`.
        """
        ticket, tried = None, False
        # Workers can be killed through no fault of a job.
        retries = {Crashed: self._attempts - 1, DiedIdle: self._workers + 2}
        while True:
            ticket = self.turns.join(lane, ticket, tried)
            try:
                result: _Result | Exception = await self._run_once(ticket, function, arguments, limits, hear)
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
        self,
        ticket: Ticket,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        limits: Limits,
        hear: Callable[[Any], object],
    ) -> Any:
        worker = await self._turn(ticket)
        running = self.busy[worker]
        running.limits, cause = limits, "cancelled"

        def take(report: Report) -> None:
            running.due, running.overdue = time.monotonic() + report.seconds, report.overdue
            if report.value is not None:
                hear(report.value)

        try:
            return await worker.run(function, arguments, take)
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
        elif worker.growth > min(self._memory, max(running.limits.resident, _LEAST_RESIDENT)) / 2:
            # What it has not given back would count against the next job.
            self._replace(worker, "grown")
        else:
            self.idle.append(worker)
        self._dispatch()

    def _dispatch(self) -> None:
        for worker in [worker for worker in self.idle if not worker.alive]:
            self.idle.remove(worker)
            self._replace(worker, "crashed")
        self._promote()
        while self.idle and self.turns:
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
        """Measures the workers, and gives the bytes that are left for them. With none, the largest job ends."""
        if not self.busy:
            return math.inf
        for worker in self.busy:
            worker.measure()
        grown = sum(worker.growth for worker in (*self.idle, *self.busy))
        base = self._itself.memory_info().rss + _LEAST_RESIDENT
        room: float = _MACHINE_SHARE * machine_memory() - base - grown
        largest = max(self.busy, key=attrgetter("growth"))
        if room < 0 and largest.growth > _LEAST_RESIDENT / 2:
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
        return _TrialOver() if running.on_trial and seconds > _TRIAL_SECONDS else None


def _own_room(worker: Worker, running: _Running) -> float:
    return max(1.1 * running.limits.resident, _LEAST_RESIDENT) - worker.resident
