"""The far side of the workers: the fork server, and the loop of each worker that it forks.

The fork server's first argument is a pipe that the parent holds open. It imports the modules that the others
name, so that no worker pays for loading a solver. Its standard input is a socket, and for each connection that
arrives there it forks a worker.
"""

import gc
import os
import pickle
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module

from oracle.base.errors import InputError, LimitError, ServiceError
from oracle.base.limits import limit_reason
from oracle.batch.workers.protocol import NUMBER, Crashed, Parent
from oracle.batch.workers.tuning import collect_rarely


def _fork_workers(lifeline: int, preload: list[str]) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the parent decides when the work is over
    signal.signal(signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    for name in preload:
        import_module(name)
    gc.freeze()  # a collection in a worker would otherwise walk, and so copy, all that it shares
    collect_rarely()
    requests = socket.socket(fileno=0)
    while descriptors := socket.recv_fds(requests, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as connection:
            if os.fork() == 0:
                _work(connection, lifeline)
    _reap(0)
    os._exit(0)


def _reap(flags: int) -> None:
    """Collect the workers that have ended, so that their processor time counts as the command's."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, flags)[0]:
            pass


def _work(connection: socket.socket, lifeline: int) -> None:
    os.setpgid(0, 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # PuLP waits for the solver that it starts
    Parent.connection = connection
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    try:
        connection.sendall(NUMBER.pack(os.getpid()))
        jobs = connection.makefile("rb")
        while header := jobs.read(NUMBER.size):
            Parent.send(_attempt(jobs.read(*NUMBER.unpack(header))))
    finally:
        os.killpg(0, signal.SIGKILL)


def _end_with_parent(lifeline: int) -> None:
    """Kill this worker when its parent ends, even in the middle of a job. Only then does the read return."""
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def _attempt(job: bytes) -> object:
    """The job's result, or the exception that the parent is to raise."""
    try:
        function, arguments = pickle.loads(job)
        return function(*arguments)
    except MemoryError as limit:
        return LimitError(limit_reason(limit))
    except (InputError, LimitError, ServiceError) as error:
        return error
    except Exception as fault:  # its message may quote a caller's data, so the log gets only the frames
        trace = "".join(traceback.format_tb(fault.__traceback__)) + type(fault).__name__
        return Crashed(f"internal fault, please report it: {fault!r}", trace)


if __name__ == "__main__":
    _fork_workers(int(sys.argv[1]), sys.argv[2:])
