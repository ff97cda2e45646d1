"""Sums of exp(log-linear function) over a whole space, as a classifier's normaliser needs them.

Two axes interact if some term holds both. The sum is a product over the connected components of that graph, so
each component is listed on its own, as a `Block`. A *cell* is one combination of values of a component's axes.
An axis is *pinned* if it is held at one value, which keeps a component small enough to list.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints, binomials, integers
from oracle.base.arithmetic.transforms import along_axes, merge_axes, walsh_values
from oracle.concepts.space import Space
from oracle.concepts.terms import Term, Terms

LISTED_CELLS = 1 << 20
"""A component with more cells than this has axes pinned rather than summed over."""
MOST_CELLS = 1 << 24
"""The same for counts, where pinning needs large parameters; and the most that is ever summed."""


@dataclass(frozen=True, slots=True)
class Block:
    """Functions (rows) at every cell (columns) of some axes, the first varying fastest."""

    axes: tuple[int, ...]
    values: Floats


def log_cell_sizes(space: Space, axes: Iterable[int]) -> Floats:
    """The logarithm of how many points each cell of these axes stands for. Without groups, a single 0."""
    if not space.grouped:
        return np.zeros(1)
    return outer_sum([np.zeros(1), *(log_multiplicities(space, axis) for axis in axes)])


def cube_values(n: int, terms: Terms, coefficients: Floats) -> Floats:
    """Each row of coefficients on products of ±1 variables, at every point of the cube."""
    masks = terms.masks()
    return walsh_values(np.array([np.bincount(masks, row, 1 << n) for row in coefficients], float))


def outer_sum(vectors: Sequence[Floats]) -> Floats:
    """The sum of one function of each axis, at every cell."""
    return reduce(lambda fast, slow: np.add.outer(slow, fast).ravel(), vectors)


def log_multiplicities(space: Space, axis: int) -> Floats:
    """The logarithm of how many settings of its variables each value of the axis stands for."""
    if not space.grouped:
        return np.zeros(space.sizes[axis])
    return np.array([math.log(count) for count in binomials(space.sizes[axis] - 1)])


def log_irrelevant(space: Space) -> float:
    """The logarithm of the number of settings of the variables that are in no group."""
    if space.groups is None:
        return 0.0
    return math.log(2) * (len(space.variables) - sum(len(group.members) for group in space.groups))


def orders(space: Space, term: Term) -> dict[int, int]:
    """For each axis of the term, which column of `axis_basis` it takes."""
    found: dict[int, int] = {}
    for factor in term:
        axis, level = space.factors[factor]
        found[axis] = level or found.get(axis, 0) + 1
    return found


def axis_function(space: Space, axis: int, j: int) -> Ints:
    """Column j of `axis_basis`, for j from 1."""
    size = space.sizes[axis]
    if space.boolean:
        return np.array([-1, 1])
    if space.grouped:
        return integers(math.comb(c, j) for c in range(size))
    return np.asarray(np.arange(size) == j, np.int64)


def axis_basis(space: Space, axis: int, order: int) -> Ints:
    """The functions of one axis (columns; the first is 1) at each value, for classifiers of this order."""
    functions = (axis_function(space, axis, j) for j in range(1, _basis_width(space, axis, order)))
    return np.column_stack([np.ones(space.sizes[axis], np.int64), *functions])


def _basis_width(space: Space, axis: int, order: int) -> int:
    return min(order + 1, space.sizes[axis]) if space.grouped else space.sizes[axis]


def components(axes: Iterable[int], links: Iterable[Iterable[int]]) -> list[tuple[int, ...]]:
    """The connected components of the axes, where each link joins some of them."""
    owner = {axis: [axis] for axis in axes}
    for link in links:
        parts = sorted({id(owner[axis]): owner[axis] for axis in link}.values(), key=len)
        for part in parts[:-1]:
            parts[-1].extend(part)
            owner.update(dict.fromkeys(part, parts[-1]))
    return [tuple(sorted(part)) for part in {id(part): part for part in owner.values()}.values()]


def oversized_axes(space: Space, terms: Terms) -> list[int]:
    """The axes of the components that are too large to list."""
    if space.listable:
        return []
    most = MOST_CELLS if space.grouped else LISTED_CELLS
    return [
        axis for part, cells in _cells_by_component(space, terms, {}).items() if cells > most for axis in part
    ]


def listed_cells(space: Space, terms: Terms, pinned: Mapping[int, int]) -> list[int]:
    """How many cells each of `split`'s blocks has."""
    if space.listable:
        return [1 << len(space.variables)]
    return list(_cells_by_component(space, terms, pinned).values())


def _cells_by_component(space: Space, terms: Terms, pinned: Mapping[int, int]) -> dict[tuple[int, ...], int]:
    free = [axis for axis in range(len(space.sizes)) if axis not in pinned]
    parts = components(free, ([axis for axis in space.axes_of(term) if axis not in pinned] for term in terms))
    return {part: math.prod(space.sizes[axis] for axis in part) for part in parts}


def split(
    space: Space, terms: Terms, coefficients: Floats, pinned: Mapping[int, int]
) -> tuple[Floats, list[Block]]:
    """Each row of coefficients as a constant plus independent blocks, with the pinned axes held fixed.

    The coefficients may be decimals, and then the results are too.
    """
    if space.listable and space.variables and coefficients.dtype != object:
        n = len(space.variables)
        return np.zeros(len(coefficients)), [Block(tuple(range(n)), cube_values(n, terms, coefficients))]
    order, kind = terms.degree, coefficients.dtype
    held = {axis: _basis_at(space, axis, order, value).astype(kind) for axis, value in pinned.items()}
    shapes = [orders(space, term) for term in terms]
    free = [{axis: j for axis, j in shape.items() if axis not in pinned} for shape in shapes]
    parts = components((axis for axis in range(len(space.sizes)) if axis not in pinned), free)
    constants, tables, places = [np.zeros(len(coefficients), kind)], [], {}
    for part in parts:
        strides = np.cumprod([1] + [_basis_width(space, axis, order) for axis in part])
        tables.append(np.zeros((len(coefficients), strides[-1]), kind))
        places.update({axis: (tables[-1], stride) for axis, stride in zip(part, strides[:-1], strict=True)})
    for shape, rest, column in zip(shapes, free, coefficients.T, strict=True):
        column = column * math.prod(held[axis][j] for axis, j in shape.items() if axis in pinned)
        if rest:
            places[min(rest)][0][:, sum(places[axis][1] * j for axis, j in rest.items())] += column
        else:
            constants.append(column)
    # Thousands of pinned terms nearly cancel, and a running sum of floats would lose too many digits.
    add = sum if kind == np.dtype(object) else math.fsum
    constant = np.array([add(row) for row in np.transpose(constants).tolist()], kind)
    return constant, [
        Block(part, _at_cells(space, part, order, table)) for part, table in zip(parts, tables, strict=True)
    ]


def _basis_at(space: Space, axis: int, order: int, value: int) -> Ints:
    """One row of `axis_basis`."""
    if space.tabular:
        return np.isin(np.arange(space.sizes[axis]), (0, value)).astype(np.int64)
    return np.asarray(axis_basis(space, axis, order)[value])


def _at_cells(space: Space, axes: Sequence[int], order: int, table: Floats) -> Floats:
    """The values at every cell, from a coefficient for each product of the axes' functions."""
    if not space.tabular:
        return along_axes(table, merge_axes([axis_basis(space, a, order).astype(table.dtype) for a in axes]))
    inner = 1
    for axis in axes:  # a column may have thousands of levels, so its basis is never written out
        by_level = table.reshape(-1, space.sizes[axis], inner)
        by_level[:, 1:] += by_level[:, :1]
        inner *= space.sizes[axis]
    return table
