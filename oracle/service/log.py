"""The server's log: a JSON object to a line, on standard error. Of what callers send, it has only ids."""

import json
import logging
from datetime import UTC, datetime

LEVELS = ("debug", "info", "warning", "error")

_LOGGER = logging.getLogger("oracle.service")


def log(event: str, level: str = "info", **facts: object) -> None:
    _LOGGER.log(logging.getLevelNamesMapping()[level.upper()], event, extra={"facts": facts})


def start_logging(level: str) -> None:
    """Libraries' warnings take the same form."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    _LOGGER.setLevel(level.upper())


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "event": str(record.msg)}
        if record.exc_info and record.exc_info[0]:
            line["exception"] = record.exc_info[0].__name__
        return json.dumps(line | getattr(record, "facts", {"logger": record.name}))
