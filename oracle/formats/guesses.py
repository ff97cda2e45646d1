"""Refusing a guess that could change the answer."""

from oracle.concept.notes import ReadingWarning
from oracle.errors import InputError


def refuse_guess(
    lenient: bool, problem: str, advice: str, line: int | None = None, column: int | None = None
) -> str:
    """Raise an `InputError`, or with `lenient` return the note with which release 1.1.0 would have answered."""
    warning = ReadingWarning(problem, advice)
    if not lenient:
        raise InputError(str(warning), None, line, column)
    return warning.note
