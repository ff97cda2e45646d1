"""Runs tasks in worker processes on this machine, which start only to share work or to enforce a limit."""

import asyncio
import os
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from oracle.answers.answer import Answer
from oracle.batch.chunking import CHUNK_COST
from oracle.batch.following import Best
from oracle.batch.pool import Pending, Pool, recovering
from oracle.batch.task import Output, Task, run_followed, run_packed
from oracle.batch.workers.pool import Limits, WorkerPool
from oracle.batch.workers.tuning import allowed_threads
from oracle.batch.workers.turns import Lane

CAN_FORK = hasattr(os, "fork")


class LocalPool(Pool):
    """A pool of local workers.

    With one job, quick concepts are answered in this process; on Windows, all are.
    """

    def __init__(self, jobs: int) -> None:
        self.workers = jobs if CAN_FORK else 1
        # The cost that may still be run in this process: a little work is done before a worker could start.
        self._inline_cost = CHUNK_COST / 2
        self._pool, self._lane = WorkerPool(jobs, ["oracle.api", "oracle.batch.task"], attempts=3), Lane()
        self._searches: list[Best] = []
        self._reading_since = time.process_time()
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._driver = threading.Thread(target=self._drive, name="worker-driver", daemon=True)
        self._driver.start()

    def _drive(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())
            self._pool.close()

    def submit(self, task: Task[Output], last: bool = False) -> Pending[Output]:
        alone = last and self._inline_cost >= 0
        self._inline_cost -= task.cost
        reading = self.time_of_reading()
        followed = task.followed and CAN_FORK
        if not followed and (self.workers == 1 or alone or self._inline_cost >= 0):
            return Pending(lambda: [task.run()])
        limits = Limits(resident=task.options.budget().memory)
        best = Best()
        job: Callable[[bytes], Any] = run_followed if followed else run_packed
        if followed and alone:  # it may use every core, and its time covers reading and the worker's start
            threads = allowed_threads(self.workers)
            job = partial(run_followed, threads=threads, since=time.monotonic(), reading=reading)
        return recovering(task, partial(self.start, job, limits=limits, best=best), lambda: best.answer)

    def time_of_reading(self) -> float:
        """Return this process's CPU seconds since the last call. Waiting for a pipe or a worker takes none."""
        before, self._reading_since = self._reading_since, time.process_time()
        return self._reading_since - before

    def start(self, *job: Any, limits: Limits, best: Best) -> Callable[[], Any]:
        """Starts a function, given with its arguments, in a worker. Returns what waits for its result."""
        return asyncio.run_coroutine_threadsafe(self._run(job, limits, best), self._loop).result

    async def _run(self, job: tuple[Any, ...], limits: Limits, best: Best) -> Any:
        await self._pool.start()
        self._searches.append(best)
        try:
            return await self._pool.run(self._lane, *job, limits=limits, hear=best.hear)
        finally:
            self._searches.remove(best)

    def progress(self) -> list[Answer]:
        return [best.answer for best in list(self._searches) if best.answer is not None]

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._driver.join()
