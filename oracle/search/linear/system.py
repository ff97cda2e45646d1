"""Systems of inequalities A·w > 0, to which every question comes down, and their two kinds of answer.

Either some w satisfies them all, or by Gordan's theorem some positive combination of the rows of A is zero.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from oracle.base.arithmetic.integers import Ints, product


@dataclass(frozen=True, slots=True)
class Separator:
    """Integer weights with A·w > 0."""

    weights: Ints
    method: str | None = None


@dataclass(frozen=True, slots=True)
class Dependency:
    """Positive integer weights under which the rows with these keys sum to zero."""

    keys: list[int]
    weights: Ints
    method: str | None = None


class System(Protocol):
    """The rows of A, named by integer keys. There may be far too many to list."""

    @property
    def width(self) -> int:
        """The number of unknowns."""

    def seeds(self) -> list[int]:
        """The rows to start from: all of them, if they are few."""

    def rows(self, keys: list[int]) -> Ints:
        """Those rows, exactly."""

    def violated(self, weights: Ints, most: int) -> list[int]:
        """Up to `most` rows with a·w ≤ 0, the worst ones. Empty only if there is none, in exact arithmetic."""


@dataclass(frozen=True, slots=True)
class MatrixSystem:
    """A system that is written out; the keys are row numbers."""

    matrix: Ints

    @property
    def width(self) -> int:
        return int(self.matrix.shape[1])

    def seeds(self) -> list[int]:
        return spread(np.arange(len(self.matrix)), self.width)

    def rows(self, keys: list[int]) -> Ints:
        return self.matrix[keys]

    def violated(self, weights: Ints, most: int) -> list[int]:
        return worst(product(self.matrix, weights), most)


def separates(matrix: Ints, weights: Ints) -> bool:
    return bool((product(matrix, weights) > 0).all())


def spread(keys: Ints, width: int) -> list[int]:
    """A first working set: a repeatable sample of the keys, some multiple of the number of unknowns."""
    size = max(6 * width, 400)
    if len(keys) > 2 * size:
        keys = np.sort(np.random.default_rng(0).choice(keys, size, replace=False))
    return list(keys.tolist())


def worst(margins: Ints, most: int) -> list[int]:
    """Indices of up to `most` margins that are not positive: the lowest half, and a spread of the others."""
    failing = np.flatnonzero(margins <= 0)
    if len(failing) > most:
        failing = failing[np.argsort(margins[failing])]
        lowest = (most + 1) // 2
        others = np.linspace(lowest, len(failing) - 1, most - lowest).astype(int)
        failing = np.concatenate([failing[:lowest], failing[others]])
    return list(failing.tolist())
