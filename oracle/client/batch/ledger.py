"""Where each item of a batch is: waiting to be sent, assigned to one replica, or answered. Threads share it.

An assigned item is either answered or put back to wait, never both. So however streams break, each item is
answered exactly once.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice

from oracle.base.errors import InputError
from oracle.client.batch.replies import Reply

_MESSAGE_ITEMS = 2048
_MESSAGE_BYTES = 512 << 10

Result = Reply | InputError
"""The reply that answers an item, or why the item was not sent."""


class Assignment:
    """The serialised items that one stream has been sent and has not yet answered, by id."""

    def __init__(self) -> None:
        self.items: dict[int, bytes] = {}
        self.open = True


class Ledger:
    """Tracks the items of one batch. `notify` is called, from any thread, when there is more to `collect`."""

    def __init__(self, notify: Callable[[], object]) -> None:
        self.notify = notify
        self._changed = threading.Condition()
        self._waiting: deque[tuple[int, bytes]] = deque()
        self._assignments: list[Assignment] = []
        self._results: dict[int, Result] = {}
        self._failure: BaseException | None = None

    def add(self, items: Iterable[tuple[int, bytes]]) -> None:
        with self._changed:
            self._waiting += items
            self._changed.notify_all()

    def new_assignment(self) -> Assignment:
        with self._changed:
            self._assignments.append(Assignment())
            return self._assignments[-1]

    def assign(self, assignment: Assignment, largest: int) -> dict[int, bytes] | None:
        """Waits for items and assigns enough for one message, which may have `largest` bytes.

        Gives None once the assignment is closed, and no items if the next was too large to send.
        """
        with self._changed:
            self._changed.wait_for(
                lambda: not assignment.open or (self._waiting and self._room(assignment) > 0)
            )
            if not assignment.open:
                return None
            chosen: dict[int, bytes] = {}
            size, most = 0, min(_MESSAGE_BYTES, largest // 2)
            for number, data in islice(self._waiting, min(self._room(assignment), _MESSAGE_ITEMS)):
                size += len(data)
                if chosen and size > most:
                    break
                chosen[number] = data
            for _ in chosen:
                self._waiting.popleft()
            if len(chosen) == 1 and len(data := chosen[number := next(iter(chosen))]) > largest:
                cause = f"it takes {len(data):,} bytes, and the server accepts {largest:,} in a message"
                self._finish({number: InputError(cause)})
                return {}
            assignment.items |= chosen
            return chosen

    def _room(self, assignment: Assignment) -> int:
        """Count the items that a stream may yet take. Shares are equal, so a faster one comes back sooner."""
        unanswered = len(self._waiting) + sum(len(each.items) for each in self._assignments)
        return -(-unanswered // len(self._assignments)) - len(assignment.items)

    def answered(self, assignment: Assignment, reply: Reply) -> None:
        """Record a reply. Ids that the assignment does not hold are ignored."""
        with self._changed:
            take = assignment.items.pop
            self._finish({number: reply for number in reply.rows if take(number, None) is not None})
            self._changed.notify_all()

    def _finish(self, results: dict[int, Result]) -> None:
        self._results |= results
        self.notify()

    def close(self, assignment: Assignment) -> None:
        """Close an assignment, and put its unanswered items back at the front of the queue."""
        with self._changed:
            if assignment.open:
                assignment.open = False
                self._assignments.remove(assignment)
                self._waiting.extendleft(reversed(assignment.items.items()))
                assignment.items = {}
                self._changed.notify_all()

    def fail(self, failure: BaseException) -> None:
        with self._changed:
            self._failure = self._failure or failure
            self.notify()

    def collect(self) -> dict[int, Result]:
        """The new results. A failure is raised once there are none left."""
        with self._changed:
            results, self._results = self._results, {}
            if self._failure is not None and not results:
                raise self._failure
            if self._failure is not None:
                self.notify()
            return results
