"""What callers may pass where a concept is expected."""

from typing import TypeAlias

from oracle.base.errors import InputError
from oracle.concepts.formats.formula.parser import read_formula
from oracle.concepts.kinds import Concept, Unreadable

Item: TypeAlias = Concept | Unreadable | str


def as_concept(given: Item, lenient: bool = False) -> Concept:
    """A concept as it is, or the text of a formula parsed.

    A check may be `lenient` about a name such as x1x2, since the answer's variables say how it was read.
    """
    if isinstance(given, Concept):
        return given
    if isinstance(given, str):
        return read_formula(given, lenient=lenient)
    if isinstance(given, Unreadable):
        raise InputError(given.message)
    raise InputError(
        f"expected a concept or the text of a formula, not {type(given).__name__}; "
        "make one with read, from_array, from_function, from_points or from_rows"
    )


def name_of(given: Item) -> str:
    """The name for an item's answer, even if the item is no concept at all."""
    return given if isinstance(given, str) else getattr(given, "name", "concept")
