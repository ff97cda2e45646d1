"""Text for a terminal: data on stdout, messages on stderr, and colour only where it is wanted."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from oracle.formats.wording import printable


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(message: str) -> None:
    """One line on stderr."""
    print(printable(message), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    say(f"oracle: error: {message}")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"oracle: {record.getMessage()}")


@contextmanager
def warnings_shown() -> Iterator[None]:
    """The library's warnings become messages."""
    logger, handler = logging.getLogger("oracle"), _Messages(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
