"""Bounds on what a server holds at once. Past one, a caller is told to try again."""

from collections.abc import Iterator
from contextlib import contextmanager

from oracle.server.refusal import Refusal


class Quota:
    def __init__(self, limit: int, what: str) -> None:
        self.limit, self._what = limit, what
        self.used = 0

    def has_room(self, amount: int) -> bool:
        """An empty quota takes anything, or a request larger than the whole could never be served."""
        return not self.used or self.used + amount <= self.limit

    def take(self, amount: int) -> None:
        if not self.has_room(amount):
            raise Refusal.overloaded(f"it has reached its limit of {self.limit:,} {self._what}")
        self.used += amount

    def give_back(self, amount: int) -> None:
        self.used -= amount

    @contextmanager
    def holding(self, amount: int = 1) -> Iterator[None]:
        self.take(amount)
        try:
            yield
        finally:
            self.give_back(amount)
