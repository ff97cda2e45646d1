"""What crosses a worker's socket: its process id, and then messages, each a length and a pickle.

The parent sends a job. The worker sends any number of `Report`s, and then the result.
Only the program's own values are pickled; what a server's callers send stays bytes.
"""

import pickle
import socket
import struct
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from oracle.base.errors import OracleError

NUMBER = struct.Struct("<Q")


class Crashed(OracleError):
    """A worker died, or met a fault in the code, which `trace` then locates."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace


@dataclass(frozen=True, slots=True)
class Report:
    """News of a running job.

    Attributes:
        value: what it has so far, or None if that has not changed.
        seconds: how long it may yet take. After that it is stopped, with `overdue` as the reason.
    """

    value: Any
    seconds: float
    overdue: str


class Parent:
    """How a job reaches its parent. Outside a worker there is no `connection`, and reports go nowhere."""

    connection: socket.socket | None = None

    @classmethod
    def report(cls, news: Report) -> None:
        cls.send(news)

    @classmethod
    def send(cls, message: object) -> None:
        if cls.connection is not None:
            for piece in framed(message):
                cls.connection.sendall(piece)


def framed(value: object) -> list[bytes]:
    """Return a message in pieces. A long `bytes` in the value is a piece of its own, and is not copied."""
    pieces: list[bytes] = []
    pickle.dump(value, SimpleNamespace(write=pieces.append), pickle.HIGHEST_PROTOCOL)
    pieces = [piece if isinstance(piece, bytes) else memoryview(piece).tobytes("A") for piece in pieces]
    return [NUMBER.pack(sum(map(len, pieces))) + pieces[0], *pieces[1:]]
