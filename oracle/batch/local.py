"""Worker processes on this machine. They start only when there is work to share."""

import asyncio
import os
import threading
from typing import Any

from oracle.batch.pool import Pending, Pool, recovering
from oracle.batch.task import CHUNK_COST, Output, Task, run_packed
from oracle.workers.pool import WorkerPool
from oracle.workers.turns import Lane


class LocalPool(Pool):
    """With one job, everything runs in this process. So it does on Windows, which cannot fork."""

    def __init__(self, jobs: int) -> None:
        self.workers = jobs if hasattr(os, "fork") else 1
        # The cost that may still be run in this process: a little work is done before a worker could start.
        self._inline_cost = CHUNK_COST / 2
        self._pool, self._lane = WorkerPool(jobs, ["oracle.api", "oracle.batch.task"], attempts=3), Lane()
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
        if self.workers == 1 or alone or self._inline_cost >= 0:
            return Pending(lambda: [task.run()])
        return recovering(
            task, lambda packed: asyncio.run_coroutine_threadsafe(self._run(packed), self._loop).result
        )

    async def _run(self, packed: bytes) -> Any:
        await self._pool.start()
        return await self._pool.run(self._lane, run_packed, packed)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._driver.join()
