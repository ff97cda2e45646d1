"""Many copies of a frozen record that differ in a field or two, as a batch of small tables needs them."""

from collections.abc import Callable
from dataclasses import fields, make_dataclass
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

_Record = TypeVar("_Record")


def variants(model: _Record, *names: str) -> Callable[..., _Record]:
    """`dataclasses.replace` for the fields of these names, several times faster, and with no validation.

    A frozen dataclass is slow to construct. So each copy is built as an unfrozen class with the same slots,
    and then has its `__class__` set.
    The model's class must have slots.
    """
    kind: Any = type(model)
    twin, kept = _twin(kind, names)
    rest = kept(model)

    def variant(*values: object) -> _Record:
        copy: _Record = twin(*values, *rest)
        copy.__class__ = kind
        return copy

    return variant


@cache
def _twin(kind: Any, first: tuple[str, ...]) -> tuple[type, Callable[[Any], tuple[Any, ...]]]:
    """The unfrozen class, and what reads the other fields of a model. There must be two or more of those."""
    kept = [field.name for field in fields(kind) if field.name not in first]
    return make_dataclass("Twin", [*first, *kept], bases=kind.__bases__, slots=True), attrgetter(*kept)
