"""Refusing a guess that could change the answer."""

from oracle.base.errors import InputError
from oracle.migrations.readings import DOUBT


def refuse_guess(
    lenient: bool, problem: str, advice: str, line: int | None = None, column: int | None = None
) -> str:
    """Raise an `InputError`, or with `lenient` return the note with which release 1.1.0 would have answered."""
    if not lenient:
        raise InputError(f"{problem}; {advice}", None, line, column)
    return f"{DOUBT}{problem}; {advice}"
