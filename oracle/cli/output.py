"""What the commands print: JSON or reports on stdout, and messages on stderr.

What the command's exit status says. Scripts rely on these.
"""

import logging
import os
import shutil
import sys
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import TextIO

from oracle.base.wording import printable
from oracle.report.terminal.layout import Screen, Section

_NARROWEST_PAGE = 40


class Exit(IntEnum):
    OK = 0
    PROOF_FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141  # as a shell reports for any filter whose reader has left


def exit_for(statuses: Container[str]) -> Exit:
    """From the statuses of a run's answers. Bad input outranks an undecided answer."""
    from oracle.answers.answer import Status  # it loads NumPy, which help does not need

    if Status.ERROR in statuses:
        return Exit.BAD_INPUT
    return Exit.UNDECIDED if Status.UNDECIDED in statuses else Exit.OK


def write_bytes(text: bytes) -> None:
    """JSON is UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(text)
    sys.stdout.buffer.flush()


def print_json(line: str) -> None:
    write_bytes(f"{line}\n".encode())


def screen_for(stream: TextIO) -> Screen:
    if not stream.isatty():
        return Screen()
    width = max(_NARROWEST_PAGE, shutil.get_terminal_size().columns)
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Screen(min(width, Screen().width), width, colour)


def print_sections(sections: Sequence[Section]) -> None:
    print(screen_for(sys.stdout).text(sections), flush=True)


def say(message: str) -> None:
    """One line on stderr."""
    print(printable(message), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    say(f"oracle: error: {message}")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"oracle: {record.getMessage()}")


@contextmanager
def log_shown() -> Iterator[None]:
    """What the library logs as a warning becomes a message on stderr."""
    logger, handler = logging.getLogger("oracle"), _Messages(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
