"""Refusing a guess that could change the answer."""

from oracle.base.errors import InputError
from oracle.concepts.reading import DOUBT


def refuse_guess(
    lenient: bool, problem: str, advice: str, line: int | None = None, column: int | None = None
) -> str:
    """Raise an `InputError`, or with `lenient` return a note that states the guess."""
    if not lenient:
        raise InputError(f"{problem}; {advice}", None, line, column)
    return f"{DOUBT}{problem}; {advice}"
