"""A Boolean concept listed point by point. Variable i is bit i of a point's index."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.errors import InputError
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.concepts.space import BOOLEAN_CLASSES, Classes, Space

POSITIVE, NEGATIVE, UNLABELLED = 1, -1, 0


@dataclass(frozen=True, eq=False, slots=True)
class TruthTable:
    """`labels[x]` is +1, −1, or 0 where x is unlabelled.

    `conflicts` lists the points that were given both labels; `labels` is 0 there.
    `notes` say how the input was read.
    """

    labels: NDArray[np.int8]
    variables: tuple[str, ...]
    name: str = "concept"
    conflicts: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        n = len(self.variables)
        check_listable(n)
        if self.labels.shape != (1 << n,) or self.labels.dtype != np.int8:
            raise InputError(
                f"{n} variables need {1 << n} int8 labels, not {self.labels.dtype} of shape {self.labels.shape}"
            )

    @property
    def space(self) -> Space:
        return Space(self.variables)

    @property
    def classes(self) -> Classes:
        return BOOLEAN_CLASSES


def check_listable(n: int) -> None:
    if n > TRUTH_TABLE_VARIABLES:
        raise InputError(f"a truth table may have {TRUTH_TABLE_VARIABLES} variables; this one has {n}")


@cache
def default_variables(n: int) -> tuple[str, ...]:
    return tuple(f"x{i}" for i in range(n))


def unpack_points(points: Ints, n: int) -> Ints:
    """Point indices as rows of n zeros and ones."""
    return np.asarray((points[:, None] >> np.arange(n).astype(points.dtype)) & 1).astype(np.int64)


def pack_points(rows: Ints) -> Ints:
    """The inverse of `unpack_points`."""
    if rows.shape[1] < 62:
        return np.asarray(rows.astype(np.int64) @ (1 << np.arange(rows.shape[1])))
    packed = np.packbits(rows.astype(np.uint8), axis=1, bitorder="little")
    return integers(int.from_bytes(row.tobytes(), "little") for row in packed)


def is_point_text(text: str, n: int) -> bool:
    return len(text) == n and not text.strip("01")


def point_text(point: int, n: int) -> str:
    """A point as people and JSON see it: character i is variable i."""
    return format(point, f"0{n}b")[::-1] if n else ""
