"""A prompt Ctrl-C. Python acts on a signal only between bytecodes, and a solver may run for minutes."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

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
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
        signal.signal(signal.SIGINT, _interrupt_once)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is _interrupt_once:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        left.set()
        signal.set_wakeup_fd(before)
        sender.close()


def _interrupt_once(*_: object) -> NoReturn:
    """A second Ctrl-C exits at once. Raised as an exception during shutdown, it would print a traceback."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(Exit.INTERRUPTED))
    raise KeyboardInterrupt


def _watch(listener: socket.socket, left: threading.Event) -> None:
    with listener:
        while signals := listener.recv(64):
            if signal.SIGINT in signals and not left.wait(_GRACE):
                os._exit(Exit.INTERRUPTED)
