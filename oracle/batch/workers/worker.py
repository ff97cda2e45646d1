"""Worker processes as their parent sees them. Each runs a function at a time, and can be killed alone.

The standard library's process pool would fail every pending job when one worker is killed.
"""

import asyncio
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import psutil

from oracle.batch.workers.protocol import NUMBER, Crashed, Report, framed
from oracle.batch.workers.tuning import blas_environment

START_FAULTS = (OSError, EOFError, psutil.Error)
_SLICE_BYTES = 1 << 20


class DiedIdle(Crashed):
    """The worker died before it had read the job, which is therefore not to blame."""


class Worker:
    """One worker process. As last measured it has `resident` bytes, of which `growth` are new and its own."""

    def __init__(self, pid: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._process, self._reader, self._writer = psutil.Process(pid), reader, writer
        self.resident = self.growth = self._private_at_start = 0
        self.measure()
        self._private_at_start, self.growth = self.growth, 0

    @property
    def alive(self) -> bool:
        return not (self._reader.at_eof() or self._writer.is_closing())

    def measure(self) -> None:
        with suppress(psutil.Error):
            info = self._process.memory_info()
            self.resident, self.growth = (
                info.rss,
                info.rss - getattr(info, "shared", 0) - self._private_at_start,
            )

    async def run(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], hear: Callable[[Report], None]
    ) -> Any:
        """The function's result, or the exception that it raised. Raises `Crashed` if the worker dies."""
        try:
            for piece in framed((function, arguments)):
                for start in range(0, len(piece), _SLICE_BYTES):  # or the transport would copy it whole
                    self._writer.write(piece[start : start + _SLICE_BYTES])
                    await self._writer.drain()
            while True:
                (length,) = NUMBER.unpack(await self._reader.readexactly(NUMBER.size))
                if not isinstance(message := pickle.loads(await self._reader.readexactly(length)), Report):
                    return message
                hear(message)
        except EOFError:
            raise Crashed("the worker process crashed on this request") from None
        except OSError:  # a socket is reset, not just closed, if what was sent lay unread
            raise DiedIdle("no worker process lived to read this request") from None

    def kill(self) -> None:
        """Kill the worker, and any solver that it started as a program of its own."""
        if not self._writer.is_closing():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._writer.transport.abort()


class ForkServer:
    """A process that has imported the modules to `preload`, so that its forks are ready at once."""

    def __init__(self, preload: Sequence[str]) -> None:
        self._preload = preload
        self._starting: set[socket.socket] = set()
        self._has_forked = False
        # Nothing is ever written to this pipe. Workers read it, and so learn when this process has ended.
        self._lifeline = os.pipe()
        self._launch()

    def _launch(self) -> None:
        # -P and the path keep a stray numpy.py in the user's folder from being imported.
        command = [
            sys.executable,
            "-P",
            "-m",
            "oracle.batch.workers.child",
            str(self._lifeline[0]),
            *self._preload,
        ]
        environment = os.environ | blas_environment(1) | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._requests, theirs = socket.socketpair()
        with theirs:  # Some solvers print, so stdout is stderr. A group of its own keeps Ctrl-C from it.
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=2,
                env=environment,
                process_group=0,
                pass_fds=self._lifeline[:1],
            )

    async def new_worker(self) -> Worker:
        """Fork a worker. Raises one of `START_FAULTS` if the machine will not run another process."""
        if self._process.poll() is not None:
            self._requests.close()
            self._launch()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._requests, [b"!"], [theirs.fileno()])
        self._starting.add(ours)
        reader, writer = await asyncio.open_connection(sock=ours, limit=1 << 22)
        try:
            (pid,) = NUMBER.unpack(await reader.readexactly(NUMBER.size))
            self._has_forked = True
            return Worker(pid, reader, writer)
        except BaseException:
            writer.transport.abort()  # a process that did start sees this, and ends
            raise
        finally:
            self._starting.discard(ours)

    def close(self) -> None:
        """End the fork server, after its workers if it can, so that their time counts as this process's."""
        self._requests.close()
        for end in self._lifeline:
            os.close(end)
        for connection in self._starting:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5 if self._has_forked else 0)
        self._process.kill()
        self._process.wait()
