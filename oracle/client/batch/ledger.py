"""Where each item of a batch is: waiting to be sent, with one replica, or answered. Threads share it.

An item leaves a replica's hands by being answered or by going back to wait, never both. So however
streams break, each is answered exactly once.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice

from oracle.client.batch.replies import Reply
from oracle.errors import InputError

_MESSAGE_ITEMS = 2048
_MESSAGE_BYTES = 512 << 10

Result = Reply | InputError
"""The reply that answers an item, or why the item was not sent."""


class Hand:
    """The serialised items that one stream has been given and has not answered, by id."""

    def __init__(self) -> None:
        self.items: dict[int, bytes] = {}
        self.open = True


class Ledger:
    """`notify` is called, from any thread, when there is something new to `collect`."""

    def __init__(self, notify: Callable[[], object]) -> None:
        self.notify = notify
        self._changed = threading.Condition()
        self._waiting: deque[tuple[int, bytes]] = deque()
        self._hands: list[Hand] = []
        self._results: dict[int, Result] = {}
        self._failure: BaseException | None = None

    def add(self, items: Iterable[tuple[int, bytes]]) -> None:
        with self._changed:
            self._waiting += items
            self._changed.notify_all()

    def new_hand(self) -> Hand:
        with self._changed:
            self._hands.append(Hand())
            return self._hands[-1]

    def deal(self, hand: Hand, largest: int) -> dict[int, bytes] | None:
        """Waits for a message's worth of items of up to `largest` bytes. None once the hand is closed."""
        with self._changed:
            self._changed.wait_for(lambda: not hand.open or (self._waiting and self._room(hand) > 0))
            if not hand.open:
                return None
            dealt: dict[int, bytes] = {}
            size, most = 0, min(_MESSAGE_BYTES, largest // 2)
            for number, data in islice(self._waiting, min(self._room(hand), _MESSAGE_ITEMS)):
                size += len(data)
                if dealt and size > most:
                    break
                dealt[number] = data
            for _ in dealt:
                self._waiting.popleft()
            if len(dealt) == 1 and len(data := dealt[number := next(iter(dealt))]) > largest:
                cause = f"it takes {len(data):,} bytes, and the server accepts {largest:,} in a message"
                self._finish({number: InputError(cause)})
                return {}
            hand.items |= dealt
            return dealt

    def _room(self, hand: Hand) -> int:
        """Each stream holds at most an equal share, so a faster replica comes back for more sooner."""
        unanswered = len(self._waiting) + sum(len(each.items) for each in self._hands)
        return -(-unanswered // len(self._hands)) - len(hand.items)

    def answered(self, hand: Hand, reply: Reply) -> None:
        """Ids that the hand does not hold are ignored."""
        with self._changed:
            take = hand.items.pop
            self._finish({number: reply for number in reply.rows if take(number, None) is not None})
            self._changed.notify_all()

    def _finish(self, results: dict[int, Result]) -> None:
        self._results |= results
        self.notify()

    def close(self, hand: Hand) -> None:
        """Its items go to the front of the queue."""
        with self._changed:
            if hand.open:
                hand.open = False
                self._hands.remove(hand)
                self._waiting.extendleft(reversed(hand.items.items()))
                hand.items = {}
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
