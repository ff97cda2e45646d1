"""Frozen records whose pickles, such as those inside a fitted estimator, outlast the addition of fields."""

from dataclasses import fields
from typing import Any, TypeVar

_Record = TypeVar("_Record")


def gains_fields(record: type[_Record]) -> type[_Record]:
    """Decorates a dataclass with slots. New fields must come last, and have plain defaults.

    Such a class is pickled as the list of its fields' values, so an older pickle is a shorter list.
    """

    def restore(self: Any, state: list[object]) -> None:
        for place, field in enumerate(fields(self)):
            object.__setattr__(self, field.name, state[place] if place < len(state) else field.default)

    setattr(record, "__setstate__", restore)  # noqa: B010 (mypy knows of no such attribute)
    return record
