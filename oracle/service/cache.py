"""Responses to recent requests, bounded in bytes. The least recently used go first."""

from collections import OrderedDict

_ENTRY_BYTES = 200
"""What an entry costs beyond its response: the key, and Python's bookkeeping."""


class Cache:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        self._entries: OrderedDict[bytes, bytes] = OrderedDict()

    def get(self, key: bytes) -> bytes | None:
        if key in self._entries:
            self._entries.move_to_end(key)
        return self._entries.get(key)

    def put(self, key: bytes, response: bytes) -> None:
        """One response may take at most half of the room."""
        cost = len(response) + _ENTRY_BYTES
        if key in self._entries or cost > self.capacity / 2:
            return
        self._entries[key] = response
        self.size += cost
        while self.size > self.capacity:
            self.size -= len(self._entries.popitem(last=False)[1]) + _ENTRY_BYTES
