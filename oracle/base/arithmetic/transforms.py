"""Transforms between a polynomial's coefficients and its values, on the cube and on grids.

On the cube, bit i of an index is variable i. On a grid, axis 0 likewise varies fastest.
Every function acts on the last dimension, so a stack of tables is transformed at once.
"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oracle.base.arithmetic.integers import Floats, Ints

Step: TypeAlias = tuple[tuple[int, int], tuple[int, int]]

VALUES: Step = ((1, 0), (1, 1))
"""`subset_sums`, as a step for `on_each_variable`."""
WEIGHTS: Step = ((1, 0), (-1, 1))
"""The inverse of `VALUES`."""
MOMENTS: Step = ((1, 1), (0, 1))
"""`superset_sums`, likewise."""

_LARGE = 1024
"""From so many cells, a table is transformed by one matrix product for each axis."""
_BLOCK = 32
"""Axes are merged into Kronecker blocks of about this size, which BLAS multiplies at full speed."""


def halves(table: NDArray[Any], variable: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Views of a contiguous table where the variable is 0, and where it is 1."""
    pairs = table.reshape(*table.shape[:-1], -1, 2, 1 << variable)
    return pairs[..., 0, :], pairs[..., 1, :]


def butterflies(table: NDArray[Any]) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """`halves` for each variable in turn, cut into strided lanes where NumPy is slow on short runs."""
    for variable in range(table.shape[-1].bit_length() - 1):
        low, high = halves(table, variable)
        if variable in (1, 2) and table.size > 4096:
            yield from ((low[..., lane], high[..., lane]) for lane in range(1 << variable))
        else:
            yield low, high


def subset_sums(table: NDArray[Any]) -> NDArray[Any]:
    """In place: weights on products of 0/1 variables become the polynomial's values."""
    for low, high in butterflies(table):
        high += low
    return table


def superset_sums(table: NDArray[Any]) -> NDArray[Any]:
    """In place: weights on points become the weighted sum of each product of 0/1 variables."""
    for low, high in butterflies(table):
        low += high
    return table


@cache
def degrees_of_masks(n: int) -> Ints:
    return np.asarray(np.bitwise_count(np.arange(1 << n, dtype=np.uint32)))


@cache
def masks_by_degree(n: int) -> Ints:
    """All bit masks of a small cube, lower degrees first."""
    return np.argsort(degrees_of_masks(n), kind="stable")


def merge_axes(matrices: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
    """The same transform in fewer, larger steps."""
    runs: list[list[NDArray[Any]]] = []
    size = _BLOCK + 1
    for matrix in matrices:
        size *= max(matrix.shape)
        if size > _BLOCK:
            runs.append([])
            size = max(matrix.shape)
        runs[-1].append(matrix)
    return [reduce(_kronecker, run) for run in runs]


def _kronecker(fast: NDArray[Any], slow: NDArray[Any]) -> NDArray[Any]:
    """`np.kron(slow, fast)`, which takes ten times as long on such small matrices."""
    return np.asarray(slow[:, None, :, None] * fast[:, None]).reshape(len(slow) * len(fast), -1)


def along_axes(table: NDArray[Any], matrices: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Multiply by `matrices[a]` along each axis a."""
    stack, large, inner = table.shape[:-1], table.shape[-1] >= _LARGE, 1
    for matrix in matrices:
        rows, columns = matrix.shape
        if large:  # one product for each table, which BLAS can share among cores; the axes take turns in front
            table = (matrix @ table.reshape(*stack, -1, columns).mT).reshape(*stack, -1)
        elif inner == 1:
            table = table.reshape(-1, columns) @ matrix.T
        else:
            table = matrix @ table.reshape(-1, columns, inner)
        inner *= rows
    return table.reshape(*stack, inner)


@cache
def _blocks(step: Step, n: int, kind: np.dtype[Any]) -> list[Floats]:
    count = -(-n // 4) if n > 6 else 1
    widths = [(n + i) // count for i in reversed(range(count))]
    return [reduce(np.kron, [np.array(step, kind)] * width, np.ones((1, 1), kind)) for width in widths]


def on_each_variable(table: Floats, step: Step) -> Floats:
    """Multiply by one 2 × 2 matrix along every variable of the cube, in floating point."""
    blocks = _blocks(step, table.shape[-1].bit_length() - 1, table.dtype)
    return table @ blocks[0].T if len(blocks) == 1 else along_axes(table, blocks)


def walsh_values(coefficients: Floats) -> Floats:
    """The values of Σ c_I Π_{i∈I} (2x_i − 1)."""
    return on_each_variable(coefficients, ((1, -1), (1, 1)))


def walsh_sums(values: Floats) -> Floats:
    """The transpose of `walsh_values`, which is also 2^n times its inverse."""
    return on_each_variable(values, ((1, 1), (-1, 1)))
