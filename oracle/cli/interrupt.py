"""A prompt Ctrl-C. Python acts on a signal only between bytecodes, and a solver may run for minutes."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from oracle.cli.exit_codes import Exit

_GRACE = 0.7
"""Seconds that the main thread gets to stop in good order."""


@contextmanager
def prompt_interrupt() -> Iterator[None]:
    """Ends the process shortly after SIGINT, if the block has not been left by then."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    listener, sender = socket.socketpair()
    sender.setblocking(False)
    left = threading.Event()
    threading.Thread(target=_watch, args=(listener, left), daemon=True).start()
    before = signal.set_wakeup_fd(sender.fileno(), warn_on_full_buffer=False)
    try:
        yield
    finally:
        left.set()
        signal.set_wakeup_fd(before)
        sender.close()


def _watch(listener: socket.socket, left: threading.Event) -> None:
    with listener:
        while signals := listener.recv(64):
            if signal.SIGINT in signals and not left.wait(_GRACE):
                os._exit(Exit.INTERRUPTED)
