"""What crosses a worker's socket: its process id, and then each job and its result, as a length and a pickle.

Only the program's own values are pickled; what a server's callers send stays bytes.
"""

import pickle
import struct

from oracle.errors import OracleError

NUMBER = struct.Struct("<Q")


class Crashed(OracleError):
    """A worker died, or met a fault in the code, which `trace` then locates."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace


def framed(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return NUMBER.pack(len(data)) + data
