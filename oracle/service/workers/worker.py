"""One worker process, from both sides. It runs a function at a time, and can be killed without harm to others.

Jobs and results cross a socket as pickles of the server's own values; what callers send stays bytes.
"""

from __future__ import annotations

import asyncio
import multiprocessing
import multiprocessing.forkserver
import os
import pickle
import signal
import socket
import struct
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from oracle.batch.process import blas_environment
from oracle.errors import InputError, LimitError
from oracle.limits import limit_reason
from oracle.service.refusal import Crashed, Refusal, Stopped

START_FAULTS = (OSError, EOFError, psutil.Error)
_LENGTH = struct.Struct("<Q")


class DiedIdle(Crashed):
    """The worker died before it had read the job, which is therefore not to blame."""


def start_fork_server() -> None:
    """Workers are forked from a process that has loaded the solvers, so a new one is ready at once.

    Call this before gRPC starts its threads.
    """
    os.environ.update(blas_environment(1))
    multiprocessing.set_forkserver_preload(["oracle.service.workers.preload"])
    multiprocessing.forkserver.ensure_running()


class Worker:
    def __init__(
        self, process: BaseProcess, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._process, self._reader, self._writer = process, reader, writer
        self._status = psutil.Process(process.pid)
        self._memory_at_start = self._memory()

    @classmethod
    async def start(cls) -> Worker:
        """Raises one of `START_FAULTS` if the machine will not run another process."""
        ours, theirs = socket.socketpair()
        process = multiprocessing.get_context("forkserver").Process(target=_work, args=(theirs,), daemon=True)
        reader, writer = await asyncio.open_connection(sock=ours, limit=1 << 22)
        try:
            await asyncio.to_thread(_launch, process, theirs)
            await reader.readexactly(1)
            return cls(process, reader, writer)
        except BaseException:
            writer.transport.abort()  # a process that did start sees this, and ends
            raise

    @property
    def alive(self) -> bool:
        return not (self._reader.at_eof() or self._writer.is_closing())

    def memory_growth(self) -> int:
        return self._memory() - self._memory_at_start

    def _memory(self) -> int:
        """Libraries are mapped once for all workers, so they do not count."""
        with suppress(psutil.Error):
            info = self._status.memory_info()
            return int(info.rss - getattr(info, "shared", 0))
        return 0

    async def run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """The function's result, or the `Refusal` that stands for its exception. Raises if the worker dies."""
        job = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        try:
            self._writer.writelines((_LENGTH.pack(len(job)), job))
            (length,) = _LENGTH.unpack(await self._reader.readexactly(_LENGTH.size))
            return pickle.loads(await self._reader.readexactly(length))
        except EOFError:
            raise Crashed("the worker process crashed on this request") from None
        except OSError:  # a socket is reset, not just closed, if what was sent lay unread
            raise DiedIdle("no worker process lived to read this request") from None

    def kill(self) -> None:
        """With any solver that it started as a program of its own."""
        if self._process.pid and not self._writer.is_closing():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._writer.transport.abort()


def _launch(process: BaseProcess, its_socket: socket.socket) -> None:
    with its_socket:
        process.start()


def _work(connection: socket.socket) -> None:
    os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the server decides when its work is over
    threading.Thread(target=_follow_server, daemon=True).start()
    with suppress(OSError), connection.makefile("rwb") as stream:
        connection.sendall(b"!")
        while header := stream.read(_LENGTH.size):
            reply = _attempt(stream.read(*_LENGTH.unpack(header)))
            stream.writelines((_LENGTH.pack(len(reply)), reply))
            stream.flush()
            del reply


def _follow_server() -> None:
    """A server that is killed outright leaves no worker behind."""
    if server := multiprocessing.parent_process():
        server.join()
        os.killpg(0, signal.SIGKILL)


def _attempt(job: bytes) -> bytes:
    function, arguments = pickle.loads(job)
    try:
        result = function(*arguments)
    except Refusal as refusal:
        result = refusal
    except InputError as fault:
        result = Refusal.invalid(fault)
    except (LimitError, MemoryError) as limit:
        result = Stopped(limit_reason(limit))
    except Exception as fault:  # its message may quote the caller's data, so the log gets only the frames
        trace = "".join(traceback.format_tb(fault.__traceback__)) + type(fault).__name__
        result = Crashed(f"internal fault, please report it: {fault!r}", trace)
    return pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
