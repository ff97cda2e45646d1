"""Worker processes on this machine.

The standard library's process pool fails every pending task when one worker is killed, so each worker
here has a pipe of its own, and is replaced alone. Workers start only when there is work to share.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from oracle.batch.pool import ATTEMPTS, Pending, Pool, WorkerLostError, recovering
from oracle.batch.process import blas_environment
from oracle.batch.task import CHUNK_COST, Output, Task


class LocalPool(Pool):
    """With one job, everything runs in this process."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._drivers = ThreadPoolExecutor(jobs, "worker-driver")
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._started: list[_Worker] = []
        self._closed = False
        # The cost that may still be run in this process: a little work is done before a worker could start.
        self._inline_cost = CHUNK_COST / 2

    @property
    def workers(self) -> int:
        return self._jobs

    def submit(self, task: Task[Output], last: bool = False) -> Pending[Output]:
        alone = last and self._inline_cost >= 0
        self._inline_cost -= task.cost
        if self._jobs == 1 or alone or self._inline_cost >= 0:
            return Pending(lambda: [task.run()])
        return recovering(task, lambda packed: self._drivers.submit(self._run, packed).result)

    def _run(self, packed: bytes) -> Any:
        for _ in range(ATTEMPTS):
            worker = self._take_worker()
            try:
                output = worker.ask(packed)
            except (EOFError, OSError, pickle.UnpicklingError):
                worker.stop()
                with self._lock:
                    self._started.remove(worker)
            else:
                self._idle.append(worker)
                return output
        raise WorkerLostError

    def _take_worker(self) -> "_Worker":
        with self._lock:
            if self._closed:
                raise WorkerLostError
            if self._idle:
                return self._idle.pop()
            self._started.append(_Worker())
            return self._started[-1]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._started:
                worker.kill()
        self._drivers.shutdown(cancel_futures=True)
        for worker in self._started:
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        # -P and the path keep a stray numpy.py in the user's folder from being imported.
        command = [sys.executable, "-P", "-m", "oracle.batch.worker"]
        environment = os.environ | blas_environment(1) | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    def ask(self, packed: bytes) -> Any:
        pickle.dump(packed, self._requests, pickle.HIGHEST_PROTOCOL)
        self._requests.flush()
        return pickle.load(self._replies)

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(BrokenPipeError):
            self._requests.close()
