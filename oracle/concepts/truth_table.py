"""Lists a Boolean concept point by point, and finds its irrelevant and interchangeable variables.

Variable i is bit i of a point's index. When variables are compared, "unlabelled" counts as a third value that
must match: agreement on the labelled pairs alone is not enough.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.arithmetic.transforms import halves, walsh_sums
from oracle.base.errors import InputError
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.concepts.space import BOOLEAN_CLASSES, Classes, Group, Space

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


def same(first: Ints, second: Ints, sign: int = 1) -> bool:
    """Whether first = sign · second. Most pairs differ somewhere in a thin sample, so that is tried first."""
    if first.size > 4096:
        sample = slice(None, None, first.size // 331 | 1)  # a step far from any power of two
        if not np.array_equal(first.flat[sample], sign * second.flat[sample]):
            return False
    return np.array_equal(first, second if sign == 1 else -second)


def relevant_variables(labels: Ints) -> list[int]:
    return [i for i in range(len(labels).bit_length() - 1) if not same(*halves(labels, i))]


def interchangeable(labels: Ints, variables: Iterable[int]) -> tuple[Group, ...]:
    """The variables in groups within which any two can be swapped, once the negated members are flipped."""
    groups: list[Group] = []
    # Each variable's correlation with the label. Variables that can be swapped have the same, up to its sign.
    leanings = np.abs(walsh_sums(labels.astype(np.float32))[1 << np.arange(len(labels).bit_length() - 1)])
    for variable in sorted(variables):
        for index, group in enumerate(groups):
            if leanings[first := group.members[0]] != leanings[variable]:
                continue
            quarters = labels.reshape(-1, 2, 1 << (variable - first - 1), 2, 1 << first)
            if same(quarters[:, 0, :, 1], quarters[:, 1, :, 0]):
                groups[index] = Group((*group.members, variable), group.negated)
                break
            if same(quarters[:, 0, :, 0], quarters[:, 1, :, 1]):
                groups[index] = Group((*group.members, variable), (*group.negated, variable))
                break
        else:
            groups.append(Group((variable,)))
    return tuple(groups)
