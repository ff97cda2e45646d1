"""What callers may pass where a concept is expected."""

from typing import TypeAlias

from oracle.concept.kinds import Concept, Unreadable
from oracle.errors import InputError
from oracle.formats.formula.parser import from_formula

Item: TypeAlias = Concept | Unreadable | str


def as_concept(given: Item) -> Concept:
    """A concept as it is, or the text of a formula parsed."""
    if isinstance(given, Concept):
        return given
    if isinstance(given, str):
        return from_formula(given)
    if isinstance(given, Unreadable):
        raise InputError(given.message)
    raise InputError(
        f"expected a concept or the text of a formula, not {type(given).__name__}; "
        "make one with read, from_array, from_function, from_points or from_rows"
    )


def name_of(given: Item) -> str:
    """The name for an item's answer, even if the item is no concept at all."""
    return given if isinstance(given, str) else getattr(given, "name", "concept")
