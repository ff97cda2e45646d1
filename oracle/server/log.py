"""The server's log: a JSON object to a line, on standard error. Of what callers send, it has only ids."""

import json
import logging
import sys
from contextlib import suppress
from datetime import UTC, datetime

LEVELS = ("debug", "info", "warning", "error")

_shown = set(LEVELS)


def log(event: str, level: str = "info", **facts: object) -> None:
    """Write one line. It bypasses `logging`, whose records would cost a small call more than its line does."""
    if level in _shown:
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        with suppress(OSError):  # a full disk must not stop the service
            sys.stderr.write(json.dumps({"time": time, "level": level, "event": event, **facts}) + "\n")


def start_logging(level: str) -> None:
    """Show events from this level up, and write libraries' warnings in the same form."""
    _shown.difference_update(LEVELS[: LEVELS.index(level)])
    logging.basicConfig(level=logging.WARNING, handlers=[_FromLibraries()])


class _FromLibraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fault = {"exception": record.exc_info[0].__name__} if record.exc_info and record.exc_info[0] else {}
        level = "error" if record.levelno >= logging.ERROR else "warning"
        log(str(record.msg), level, logger=record.name, **fault)
