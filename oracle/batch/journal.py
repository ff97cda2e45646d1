"""The file beside a job's output, which says what the job is. The output itself says how far it got.

It is only ever appended to. Each line is an object that updates the job's state, or, for input that
cannot be read twice, `#` and a checksum of the next concept. It is locked while the job runs.
"""

import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from oracle.answers.json.values import json_line
from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.errors import InputError
from oracle.concepts.formula import Formula
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable
from oracle.report.lines import Item, drop_torn_line

CAN_LOCK = sys.platform != "win32"

_FORMAT = 1
_OPENING = b'{"format":'


class Journal:
    """An open, locked journal. `state` is the sum of its updates."""

    def __init__(self, path: Path) -> None:
        self.state: dict[str, Any] = {}
        self._path, self._checksums = path, 0
        self._file = path.open("ab")
        lock(self._file, path.with_suffix(""))

    def begin(self, **state: object) -> None:
        self._file.truncate(0)
        self.update(format=_FORMAT, **state)

    def load(self) -> None:
        drop_torn_line(self._path)
        with self._path.open("rb") as file:
            for line in file:
                if line.startswith(b"#"):
                    self._checksums += 1
                    continue
                try:
                    self.state |= orjson.loads(line)
                except (ValueError, TypeError):
                    self.state = {}
                    break
        if self.state.get("format") != _FORMAT:
            cause = "it is damaged or from a newer version; start again with --overwrite"
            raise InputError(cause, str(self._path))

    def update(self, **changes: object) -> None:
        """Record a change of state, and wait until it is on the disk."""
        line = json_line(changes)
        self.state |= orjson.loads(line)
        self._file.write(f"{line}\n".encode())
        self._file.flush()
        os.fsync(self._file.fileno())

    def watched(self, items: Iterable[Item]) -> Iterator[Item]:
        """Yield the items, and compare each with what an earlier run saw in its place, or else record it."""
        with self._path.open("rb") as file:
            recorded = islice((line for line in file if line.startswith(b"#")), self._checksums)
            for item in items:
                line = b"#%08x\n" % _checksum(item)
                if (earlier := next(recorded, None)) is None:
                    self._file.write(line)
                elif earlier != line:
                    raise InputError(f"cannot resume: the input has changed, at {item.name!r}")
                yield item

    def flush(self) -> None:
        """Write out the checksums, which must reach the file before their answers do."""
        self._file.flush()

    def close(self) -> None:
        self._file.close()


def lock(file: BinaryIO, output: Path) -> None:
    """Hold the file for this job until it is closed. If another job has it, close it and refuse."""
    if CAN_LOCK:
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise InputError("another job is writing to it", str(output)) from None


def is_journal(path: Path) -> bool:
    """Whether the file opens as a journal does, as far as it goes."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _OPENING.startswith(file.read(len(_OPENING)))


def _checksum(item: Item) -> int:
    """Return a checksum of plain values, which outlasts changes to the classes and to NumPy."""
    if isinstance(item, TruthTable):
        return zlib.crc32(item.labels.tobytes(), zlib.crc32(ascii((item.variables, item.conflicts)).encode()))
    if isinstance(item, Table):
        columns = [(column.name, column.levels, column.places) for column in item.columns]
        total = zlib.crc32(json_line([columns, item.classes]).encode())
        cells = item.values
        arrays = [cells.starts, cells.columns, cells.entries] if isinstance(cells, SparseValues) else [cells]
        for values in (*arrays, item.labels, item.lines, *([] if item.counts is None else [item.counts])):
            exact = values.dtype == object
            data = json_line(values.tolist()).encode() if exact else values.astype("<i8", copy=False).tobytes()
            total = zlib.crc32(data, total)
        return total
    if isinstance(item, Formula):
        gates = [(gate.op.value, gate.inputs, gate.weights, gate.threshold) for gate in item.gates]
        return zlib.crc32(json_line([item.variables, gates, item.positive, item.negative]).encode())
    return zlib.crc32(ascii(item if isinstance(item, str) else item.name).encode())
