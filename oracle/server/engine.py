"""Takes one request through the cache and the workers, and holds all that a server's calls share."""

import asyncio
import hashlib
import math
import time

from cachetools import LRUCache

from oracle.base.errors import LimitError
from oracle.batch.following import Best, stopped
from oracle.batch.workers.pool import Limits, WorkerPool
from oracle.batch.workers.turns import Lane
from oracle.server.access import Access
from oracle.server.calls.call import Allowance
from oracle.server.calls.small import small_response
from oracle.server.calls.unary import CACHEABLE, give_up, interim_response, perform
from oracle.server.log import log
from oracle.server.metrics import Metrics
from oracle.server.settings import Settings
from oracle.server.sharing import Shares
from oracle.server.tracing import start_tracing

LONG_MESSAGE = 4 << 20
"""Work on a longer message is kept off the event loop, which must stay free for health checks."""

_PRELOAD = (
    "oracle.server.calls.unary",
    "oracle.server.calls.chunks",
    "oracle.server.calls.pages",
    "oracle.api",
    # The library loads these only when it first needs them.
    "flint",
    "ortools.linear_solver.python.model_builder_helper",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.sparse",
)


class Engine:
    """The parts of a running server."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = metrics = Metrics()
        self.access = Access(settings)
        self.tracer = start_tracing(settings.otlp_endpoint)
        self.pool = WorkerPool(
            settings.workers,
            _PRELOAD,
            attempts=2,
            memory=settings.memory_limit,
            spares=True,
            report=self._replaced,
            report_fault=lambda fault: log("worker_not_started", level="error", cause=repr(fault)),
        )
        self.backstop = Limits(2 * settings.max_time_limit + 30)
        """Stops a job that hangs where it has reported no deadline of its own."""
        self.shares = shares = Shares(settings)
        self.draining = asyncio.Event()
        self._cache = LRUCache[bytes, bytes](settings.cache_bytes, _cache_cost)
        metrics.open_calls.set_function(lambda: shares.calls.used)
        metrics.open_streams.set_function(lambda: shares.streams.used)
        metrics.queue_bytes.set_function(lambda: shares.queue.used)
        metrics.cache_bytes.set_function(lambda: self._cache.currsize)
        metrics.busy_workers.set_function(lambda: len(self.pool.busy))
        metrics.idle_workers.set_function(lambda: len(self.pool.idle))
        metrics.waiting_jobs.set_function(lambda: len(self.pool.turns))

    def _replaced(self, cause: str) -> None:
        self.metrics.replaced_workers.labels(cause).inc()
        log("worker_replaced", level="warning" if cause in ("crashed", "limit") else "debug", cause=cause)

    async def respond(
        self, name: str, request: bytes, allowance: Allowance, lane: Lane, best: Best | None = None
    ) -> bytes:
        """Return the serialised response to one of `CALLS`. Raises `OracleError`.

        `best` hears what the worker has proved so far, which is the response if the worker has to be stopped.
        """
        best = best or Best()
        key = await _digest(name, request) if name in CACHEABLE else None
        if key is not None:
            response = self._cache.get(key)
            self.metrics.lookup_counter("miss" if response is None else "hit").inc()
            if response is not None and len(response) <= allowance.response_bytes:
                return response
        try:
            response, cacheable = await self._perform(name, request, allowance, lane, best)
        except LimitError as stop:
            if best.answer is not None:
                return await asyncio.to_thread(interim_response, request, stopped(best.answer, str(stop)))
            return await self.pool.run(Lane(urgent=True), give_up, name, request, str(stop))
        if cacheable and key is not None and _cache_cost(response) <= self._cache.maxsize / 2:
            self._cache[key] = response
        return response

    async def _perform(
        self, name: str, request: bytes, allowance: Allowance, lane: Lane, best: Best
    ) -> tuple[bytes, bool]:
        alone = (
            self.shares.calls.used == 1 and not self.shares.streams.used
        )  # so that no other caller waits meanwhile
        if name == "Solve" and alone and (response := small_response(request)):
            return response, True
        job = self.pool.run(lane, perform, name, request, allowance, limits=self.backstop, hear=best.hear)
        if allowance.kill_by == math.inf:
            return await job
        try:
            async with asyncio.timeout(allowance.kill_by - time.monotonic()):
                return await job
        except TimeoutError:
            raise LimitError("the call's deadline was near") from None


def _cache_cost(response: bytes) -> int:
    """In bytes, with the key and Python's bookkeeping."""
    return len(response) + 200


async def _digest(name: str, request: bytes) -> bytes:
    long = len(request) > LONG_MESSAGE
    digest = await asyncio.to_thread(hashlib.sha256, request) if long else hashlib.sha256(request)
    return name.encode() + digest.digest()
