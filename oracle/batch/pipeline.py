"""Sends any number of concepts through a pool, in order and in constant memory.

One thread reads and hands out chunks while the caller's thread collects them, so an input that stalls
holds up no finished answer.
"""

import threading
from collections import deque
from collections.abc import Generator, Iterable
from typing import Generic, NamedTuple

from oracle.answers.answer import Answer
from oracle.answers.question import Options
from oracle.batch.chunking import CHUNK_COST, cost_of
from oracle.batch.following import is_quick
from oracle.batch.pool import Pending, Pool
from oracle.batch.task import Output, Task
from oracle.concepts.kinds import Concept
from oracle.report.lines import Item, Render

_FILL_SECONDS = 0.03
"""Seconds that a chunk may wait to be filled while there is nothing else to do."""

_FEWEST_AHEAD, _MOST_AHEAD, _BYTES_AHEAD = 2, 32, 2 << 20
"""How many chunks, and bytes, may be under way for each worker. Reading far ahead keeps the other workers
busy while one hard concept holds up the order."""


class Resumed(NamedTuple):
    """A concept whose search is to start from the bounds of an earlier answer."""

    concept: Concept
    earlier: Answer


def run_batch(
    items: Iterable[Item | Resumed], options: Options, render: Render[Output], pool: Pool
) -> Generator[Output, None, None]:
    """Answer the items on the pool, and yield what `render` makes of each chunk and its answers."""
    chunks = _ChunkQueue(options, render, pool)
    threading.Thread(target=chunks.feed, args=(items,), name="reader", daemon=True).start()
    try:
        while (pending := chunks.take()) is not None:
            yield from pending.outputs()
    finally:
        chunks.stop()


class _ChunkQueue(Generic[Output]):
    """The chunk that is being filled, and the queue of those that have been started."""

    def __init__(self, options: Options, render: Render[Output], pool: Pool) -> None:
        self._options, self._render, self._pool = options, render, pool
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._chunk: list[Item] = []
        self._cost = 0.0
        self._earlier: Answer | None = None
        self._started: deque[Pending[Output]] = deque()
        self._ended = False
        self._fault: BaseException | None = None

    def feed(self, items: Iterable[Item | Resumed]) -> None:
        item_cost, question = cost_of(self._options), self._options.question
        try:
            for given in items:
                item, earlier = given if isinstance(given, Resumed) else (given, None)
                cost = item_cost(item)
                if earlier or not is_quick(item, question):  # it travels alone, so that it can be stopped alone
                    cost = max(cost, CHUNK_COST)
                with self._lock:
                    if self._cost + cost > CHUNK_COST and self._chunk and not self._ended:
                        self._start_chunk()
                        self._changed.wait_for(self._has_room)
                    if self._ended:
                        return
                    self._chunk.append(item)
                    self._cost, self._earlier = self._cost + cost, earlier
        except BaseException as fault:  # `take` raises it, after all that was read before it
            self._fault = fault
        self.stop()

    def take(self) -> Pending[Output] | None:
        """The oldest chunk, or None when the input is used up."""
        with self._lock:
            while not (self._started or self._ended):
                begun = bool(self._chunk)
                if not self._changed.wait_for(lambda: self._started or self._ended, _FILL_SECONDS) and begun:
                    self._start_chunk()
            if self._ended and self._chunk:
                self._start_chunk()
            if self._started:
                self._changed.notify_all()
                return self._started.popleft()
        if self._fault is not None:
            raise self._fault
        return None

    def stop(self) -> None:
        with self._lock:
            self._ended = True
            self._changed.notify_all()

    def _start_chunk(self) -> None:
        task = Task(self._chunk, self._options, self._render, self._cost, self._earlier)
        self._chunk, self._cost = [], 0.0
        self._started.append(self._pool.submit(task, last=self._ended))
        self._changed.notify_all()

    def _has_room(self) -> bool:
        workers = self._pool.workers
        if self._ended or len(self._started) < _FEWEST_AHEAD * workers:
            return True
        held = sum(pending.size for pending in self._started)
        return len(self._started) < _MOST_AHEAD * workers and held < _BYTES_AHEAD * workers
