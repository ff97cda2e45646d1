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

from oracle.workers.protocol import NUMBER, Crashed, framed
from oracle.workers.tuning import blas_environment

START_FAULTS = (OSError, EOFError, psutil.Error)


class DiedIdle(Crashed):
    """The worker died before it had read the job, which is therefore not to blame."""


class Worker:
    def __init__(self, pid: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._process, self._reader, self._writer = psutil.Process(pid), reader, writer
        self._memory_at_start = self._memory()

    @property
    def alive(self) -> bool:
        return not (self._reader.at_eof() or self._writer.is_closing())

    def memory_growth(self) -> int:
        return self._memory() - self._memory_at_start

    def _memory(self) -> int:
        """Libraries are mapped once for all workers, so they do not count."""
        with suppress(psutil.Error):
            info = self._process.memory_info()
            return int(info.rss - getattr(info, "shared", 0))
        return 0

    async def run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """The function's result, or the exception that it raised. Raises `Crashed` if the worker dies."""
        try:
            self._writer.write(framed((function, arguments)))
            (length,) = NUMBER.unpack(await self._reader.readexactly(NUMBER.size))
            return pickle.loads(await self._reader.readexactly(length))
        except EOFError:
            raise Crashed("the worker process crashed on this request") from None
        except OSError:  # a socket is reset, not just closed, if what was sent lay unread
            raise DiedIdle("no worker process lived to read this request") from None

    def kill(self) -> None:
        """With any solver that it started as a program of its own."""
        if not self._writer.is_closing():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._writer.transport.abort()


class ForkServer:
    """A process that has imported the modules to `preload`, so that its forks are ready at once."""

    def __init__(self, preload: Sequence[str]) -> None:
        self._preload = preload
        self._launch()

    def _launch(self) -> None:
        # -P and the path keep a stray numpy.py in the user's folder from being imported.
        command = [sys.executable, "-P", "-m", "oracle.workers.child", *self._preload]
        environment = os.environ | blas_environment(1) | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._requests, theirs = socket.socketpair()
        with theirs:  # Some solvers print, so stdout is stderr. A group of its own keeps Ctrl-C from it.
            self._process = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=2, env=environment, process_group=0
            )

    async def new_worker(self) -> Worker:
        """Raises one of `START_FAULTS` if the machine will not run another process."""
        if self._process.poll() is not None:
            self._requests.close()
            self._launch()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._requests, [b"!"], [theirs.fileno()])
        reader, writer = await asyncio.open_connection(sock=ours, limit=1 << 22)
        try:
            (pid,) = NUMBER.unpack(await reader.readexactly(NUMBER.size))
            return Worker(pid, reader, writer)
        except BaseException:
            writer.transport.abort()  # a process that did start sees this, and ends
            raise

    def close(self) -> None:
        self._requests.close()
        with suppress(subprocess.TimeoutExpired):  # it ends by itself, unless it is still importing
            self._process.wait(0.1)
        self._process.kill()
        self._process.wait()
