"""What crosses a worker's socket: its process id, and then messages, each a length and a pickle.

The parent sends a job. The worker sends any number of `Report`s, and then the result.
Only the program's own values are pickled; what a server's callers send stays bytes.
"""

import pickle
import socket
import struct
from dataclasses import dataclass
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
        if cls.connection is not None:
            cls.connection.sendall(framed(news))


def framed(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return NUMBER.pack(len(data)) + data
