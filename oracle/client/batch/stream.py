"""A batch from the caller's side: items go in, answers come out, and only a window of them is held.

Nothing here waits, so the blocking and the asyncio client both drive it. The caller's items are drawn
in the caller's own thread.
"""

import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import TypeAlias

from oracle.answers.answer import Answer
from oracle.answers.proto.bulk_concepts import ConceptWriter
from oracle.base.errors import InputError, ServiceError
from oracle.client.asking import SolveSettings, from_server
from oracle.client.batch.ledger import Ledger, Result
from oracle.client.batch.links import Links
from oracle.client.batch.replies import Reply
from oracle.concepts.formats.as_concept import Item, as_concept, name_of
from oracle.concepts.kinds import Concept

Progress: TypeAlias = Callable[[int], object]

WINDOW_ITEMS = 16_384
_WINDOW_BYTES = 64 << 20
FEED_ITEMS, _FEED_SECONDS = 2048, 0.05


class Batch:
    """One batch under way. The `ledger` gives notice when `answers` may have more to give."""

    def __init__(
        self, ledger: Ledger, links: Links, settings: SolveSettings, ordered: bool, progress: Progress | None
    ) -> None:
        self._ledger, self._links = ledger, links
        self._settings, self._ordered, self._progress = settings, ordered, progress
        self._write = ConceptWriter().write
        self._sent: dict[int, tuple[str, int, Concept | None]] = {}
        self._ready: dict[int, Result | Answer] = {}
        self._taken = self._given = self._bytes = 0
        self._started = self._ended = False
        self._fault: BaseException | None = None

    @property
    def wants_items(self) -> bool:
        """Whether a whole `feed` fits in the window. Waiting for that keeps messages large."""
        roomy = self._taken - self._given <= WINDOW_ITEMS - FEED_ITEMS and self._bytes < _WINDOW_BYTES
        return roomy and not self._ended

    def feed(self, items: Iterator[Item]) -> bool:
        """Takes some items, and says whether they ran out.

        If the iterator raises, `finished` raises that once the earlier items have been answered.
        """
        fresh: dict[int, bytes] = {}
        first, until = self._taken, time.monotonic() + _FEED_SECONDS
        try:
            for item in islice(items, FEED_ITEMS):
                self._take(item, fresh)
                if self._bytes >= _WINDOW_BYTES or time.monotonic() > until:
                    return False
            return self._taken - first < FEED_ITEMS
        except Exception as fault:
            self.end(fault)
            return True
        finally:
            self._ledger.add(fresh.items())
            if fresh and not self._started:
                self._started = True
                self._links.start()

    def _take(self, item: Item, fresh: dict[int, bytes]) -> None:
        try:
            concept = as_concept(item)
            data = self._write(concept)
        except InputError as fault:
            self._ready[self._taken] = Answer.error(name_of(item), str(fault))
        else:
            self._sent[self._taken] = concept.name, len(data), concept if self._settings.verify else None
            self._bytes += len(data)
            fresh[self._taken] = data
        self._taken += 1

    def end(self, fault: BaseException | None = None) -> None:
        """Note that there are no more items."""
        self._ended, self._fault = True, self._fault or fault

    def finished(self) -> bool:
        if not self._ended or self._given < self._taken:
            return False
        if self._fault is not None:
            raise self._fault
        self._links.end()
        return self._links.ended()

    def answers(self) -> Iterator[Answer]:
        """Yield the answers that can be given now."""
        results = self._ledger.collect()
        self._ready.update(results)
        self._bytes += sum([result.bytes_per_row for result in results.values() if isinstance(result, Reply)])
        for number in count(self._given) if self._ordered else list(self._ready):
            if (result := self._ready.pop(number, None)) is None:
                return
            answer = self._unpack(number, result)
            self._given += 1
            if self._progress is not None:
                self._progress(self._given)
            yield answer

    def _unpack(self, number: int, result: Result | Answer) -> Answer:
        if isinstance(result, Answer):
            return result
        name, size, concept = self._sent.pop(number)
        self._bytes -= size
        if isinstance(result, InputError):
            return Answer.error(name, str(result))
        self._bytes -= result.bytes_per_row
        answer = from_server(name, result.answer, number, name)
        if concept is None:
            return answer

        def concept_of(other: int) -> Concept | None:
            return concept if other == number else self._sent.get(other, ("", 0, None))[2]

        return self._settings.checked(answer, concept, result.is_accepted(number, concept_of))

    def close(self) -> None:
        self._ledger.fail(ServiceError("the client is closed"))
        self._links.close()
