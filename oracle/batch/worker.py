"""A worker process of the local pool. It reads tasks from stdin and writes their outputs to stdout."""

import os
import pickle
import queue
import signal
import sys
import threading

from oracle.batch.process import collect_rarely


def serve_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent decides
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # some solvers print
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(tasks,), daemon=True).start()

    from oracle.batch.task import run_packed  # slow, so it comes once the process can be ended cleanly

    collect_rarely()
    try:
        while True:
            pickle.dump(run_packed(tasks.get()), replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
    except BrokenPipeError:
        os._exit(0)


def _receive(tasks: queue.SimpleQueue[bytes]) -> None:
    """Listening goes on during a task, so the worker ends with its parent however that ends."""
    incoming = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
    try:
        while True:
            tasks.put(pickle.load(incoming))
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve_parent()
