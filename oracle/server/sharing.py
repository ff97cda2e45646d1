"""Shares the server's calls, streams and memory among callers.

One caller may use all of a quota while nobody else wants it. When it is full, a caller that holds less pushes
out the newest call of the one that holds most, which is told to try again. So each gets an equal part.
"""

import asyncio
import ctypes
import gc
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil

from oracle.base.errors import InputError
from oracle.server.log import log
from oracle.server.refusal import Refusal
from oracle.server.settings import Settings

_LOOK_SECONDS = 0.02
_GARBAGE_BYTES = 64 << 20
"""Garbage is collected when the process grows by this much, and every few seconds until it shrinks."""
_GARBAGE_SECONDS = 2.0


@dataclass(eq=False, slots=True)
class Visit:
    """One call under way.

    Attributes:
        context: gRPC's side of the call.
        receiving: whether more of its requests may arrive.
        refusal: why it was ended from outside, if it was.
    """

    caller: str
    context: Any
    _end: asyncio.Timeout
    receiving: bool = True
    refusal: Refusal | None = None

    async def read(self) -> bytes | None:
        """Return the call's next request, or None if there are no more."""
        # gRPC never frees a message that arrives for a cancelled read, so the read itself is left to finish.
        reading = asyncio.ensure_future(self.context.read())
        reading.add_done_callback(lambda _: reading.cancelled() or reading.exception())  # or asyncio logs it
        request = await asyncio.shield(reading)
        return request if isinstance(request, bytes) else None

    def end(self, refusal: Refusal) -> None:
        """Cancel the call's work, and have it end with this status."""
        if self.refusal is None:
            self.refusal = refusal
            self._end.reschedule(0)


class Quota:
    """A limit on the sum of what calls hold. `what` names the unit, for the message of a refusal."""

    def __init__(self, limit: int, what: str) -> None:
        self._limit, self._cause = limit, f"it has reached its limit of {limit:,} {what}"
        self.used = 0
        self._by_visit: dict[Visit, int] = {}
        self._by_caller: Counter[str] = Counter()

    def has_room(self, amount: int) -> bool:
        """Whether the amount fits without pushing anyone out."""
        return self.used + amount <= self._limit

    def take(self, visit: Visit, amount: int = 1) -> None:
        """Add to what a call holds, pushing others out if that is fair. Raises `Refusal` otherwise.

        A call that is alone may pass the limit, or a request larger than the whole could never be served.
        """
        while not self.has_room(amount) and self.used > self._by_visit.get(visit, 0):
            [(greediest, most)] = self._by_caller.most_common(1)
            if most <= self._by_caller[visit.caller] + amount:
                raise Refusal.overloaded(self._cause)
            newest = next(each for each in reversed(self._by_visit) if each.caller == greediest)
            newest.end(Refusal.overloaded(f"{self._cause}, and another caller needs its share"))
            self.give_back(newest)
        self._add(visit, amount)

    def give_back(self, visit: Visit, amount: int | None = None) -> None:
        """Take an amount off what a call holds; by default, all of it."""
        if held := self._by_visit.get(visit):
            self._add(visit, -held if amount is None else -min(amount, held))

    def _add(self, visit: Visit, amount: int) -> None:
        self.used += amount
        self._by_visit[visit] = self._by_visit.get(visit, 0) + amount
        self._by_caller[visit.caller] += amount
        if not self._by_visit[visit]:
            del self._by_visit[visit]
        if not self._by_caller[visit.caller]:
            del self._by_caller[visit.caller]


class Shares:
    """The `visits` under way, oldest first, and the quotas that they hold."""

    def __init__(self, settings: Settings) -> None:
        self.calls = Quota(settings.max_calls, "calls at once")
        self.streams = Quota(settings.max_streams, "batches at once")
        self.queue = Quota(settings.queue_bytes, "bytes of unanswered requests")
        self.visits: dict[Visit, None] = {}
        self.memory_is_short = False
        self._allowed_bytes = settings.queue_bytes + settings.cache_bytes + settings.max_message_bytes

    @asynccontextmanager
    async def visit(self, caller: str, context: Any) -> AsyncIterator[Visit]:
        """Run a call in this block. What it holds is given back, however it ends."""
        end = asyncio.timeout(None)
        visit = Visit(caller, context, end)
        self.visits[visit] = None
        try:
            async with end:
                yield visit
        except TimeoutError as timeout:
            raise visit.refusal or timeout from None
        finally:
            del self.visits[visit]
            for quota in (self.calls, self.streams, self.queue):
                quota.give_back(visit)

    async def only_request(self, visit: Visit) -> bytes:
        """Read the one request of a call, and count it in the queue."""
        request = await visit.read()
        if request is None:
            raise InputError("no request arrived")
        visit.receiving = False
        self.queue.take(visit, len(request))
        return request

    async def watch_memory(self) -> None:
        """Keep this process's growth within the queue, the cache and one message, until cancelled.

        gRPC does not say how long a request is until all of it has arrived, so no quota can count it sooner.
        When too much is arriving at once, calls that are still receiving are told to try again.
        """
        gc.freeze()  # collections are then quick
        memory = psutil.Process().memory_info
        start = collected = memory().rss
        ceiling, due = start + self._allowed_bytes, 0.0
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            resident = memory().rss
            if resident > min(ceiling, _GARBAGE_BYTES + (start if time.monotonic() > due else collected)):
                _free_garbage()
                collected = resident = memory().rss
                due = time.monotonic() + _GARBAGE_SECONDS
            self.memory_is_short = resident > ceiling
            if self.memory_is_short:
                self._shed()

    def _shed(self) -> None:
        """End half of the calls that are receiving: the newest of the callers that have most."""
        counts: Counter[str] = Counter()
        ranked: list[tuple[int, int, Visit]] = []
        for visit in self.visits:
            if visit.receiving and visit.refusal is None:
                counts[visit.caller] += 1
                ranked.append((counts[visit.caller], len(ranked), visit))
        if shed := sorted(ranked)[(len(ranked) + 1) // 2 :]:
            log("memory_short", level="warning", calls_ended=len(shed))
        for *_, visit in shed:
            visit.end(Refusal.overloaded("too many large requests are arriving at once"))


def _free_garbage() -> None:
    """Free the requests of failed calls, which their tracebacks hold in cycles, and return the memory."""
    gc.collect()
    with suppress(AttributeError):  # only glibc keeps freed memory until it is asked for it
        ctypes.CDLL(None).malloc_trim(0)
