"""Every exception that the library raises on purpose, and its one kind of warning."""

from importlib.util import find_spec


class OracleError(Exception):
    """The root of the library's exceptions."""


class InputError(OracleError, ValueError):
    """A concept, file or option cannot be used. The message names the place and the cause."""

    def __init__(
        self, cause: str, source: str | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(cause, source, line, column)
        self.cause, self.source, self.line, self.column = cause, source, line, column

    def __str__(self) -> str:
        line = None if self.cause.startswith(f"line {self.line} ") else self.line  # it is named once
        place = [self.source, line and f"line {line}", self.column and f"column {self.column}"]
        where = ", ".join(part for part in place if part)
        return f"{where}: {self.cause}" if where else self.cause


class InputWarning(UserWarning):
    """An answer rests on a guess about its input. The message says how to settle it."""


class ProofError(OracleError):
    """An answer does not prove what it claims."""


class ServiceError(OracleError):
    """A service could not be reached, or refused the call."""


class LimitError(OracleError):
    """The time limit or the memory budget ran out. `solve` reports this as an undecided answer."""


class TimeLimitError(LimitError):
    """The time limit ran out, or the next step would pass it."""


class ReadingLimitError(InputError, LimitError):
    """A source cannot be read within the time limit or the memory limit."""


class MissingExtraError(OracleError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(extra)
        self.extra = extra

    def __str__(self) -> str:
        # pip adds an extra to the installed package by its name, wherever that package came from.
        advice = f'run pip install "separability-oracle[{self.extra}]"'
        if find_spec("ortools") is None:  # the light client, which the full package must not be installed over
            advice = "run pip uninstall separability-oracle-client and then install the full package with it"
            if self.extra == "parquet":
                advice = 'run pip install "separability-oracle-client[parquet]"'
        return f'this needs the "{self.extra}" extra: {advice}'
