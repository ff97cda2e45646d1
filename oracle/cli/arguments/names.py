"""Names that are unique within a run, in constant memory.

Most names count upwards (`f.hex:1`, `f.hex:2`, …), so what is remembered is ranges of numbers after a
prefix. The range that is growing is held here; the others lie in a temporary database on disk.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from oracle.concepts.kinds import Concept, Unreadable

_NUMBERED = re.compile(r"(.*?)([1-9][0-9]{0,14})?\Z", re.DOTALL)
_NUMBERS = 10**15


def uniquely_named(items: Iterable[Concept | Unreadable]) -> Iterator[Concept | Unreadable]:
    """A name that was used before gets the concept's position in the run: `and`, `and #2`."""
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        names = _Names(database)
        for position, item in enumerate(items, 1):
            while not names.claim(item.name):
                item = replace(item, name=f"{item.name} #{position}")
            yield item


def without_position(name: str) -> str:
    """The name as it was before `uniquely_named` added to it."""
    return re.sub(r" #[0-9]+$", "", name)


class _Names:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE used (prefix, first, last, PRIMARY KEY (prefix, first)) WITHOUT ROWID")
        # The growing range is first ≤ number < next. It may grow until it meets another, at `ceiling`.
        self._prefix, self._first, self._next, self._ceiling = "", 0, 0, 0

    def claim(self, name: str) -> bool:
        """Take the name, if it is free."""
        if self._next < self._ceiling and name == f"{self._prefix}{self._next}":
            self._next += 1
            return True
        if self._next > self._first:
            row = (_key(self._prefix), self._first, self._next - 1)
            self._database.execute("INSERT INTO used VALUES (?, ?, ?)", row)
            self._first = self._next = self._ceiling = 0
        prefix, digits = _NUMBERED.findall(name)[0]
        number = int(digits or 0)
        last_below, first_above = self._database.execute(
            "SELECT (SELECT last FROM used WHERE prefix = ?1 AND first <= ?2 ORDER BY first DESC),"
            " (SELECT first FROM used WHERE prefix = ?1 AND first > ?2 ORDER BY first)",
            (_key(prefix), number),
        ).fetchone()
        if last_below is not None and last_below >= number:
            return False
        self._prefix, self._first, self._next = prefix, number, number + 1
        self._ceiling = (first_above or _NUMBERS) if digits else 0
        return True


def _key(prefix: str) -> bytes:
    return prefix.encode(errors="backslashreplace")
