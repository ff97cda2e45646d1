"""The exclusive or of parts on disjoint variables, or on disjoint groups. Its degree is the sum of theirs.

The product of the parts' polynomials separates it. The product of their witnesses is a witness too, since a
term of lower degree than the sum falls short on one of the parts (O'Donnell and Servedio, 2010).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import chain, product

import numpy as np

from oracle.answers.classifiers.blocks import outer_sum
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Bools, Ints, holding, integers, total
from oracle.base.arithmetic.transforms import butterflies
from oracle.base.limits import Budget
from oracle.concepts.terms import Terms, bits_of
from oracle.search.bounds import Bounds
from oracle.search.grid.grid import Grid

_WORTH_SPLITTING = 1 << 11
"""A smaller concept is settled whole in less time than its parts would take."""


@dataclass(frozen=True, slots=True)
class Part:
    """The concept on some `axes`, where all others are 0. `cells` are its cells' indices in the whole."""

    grid: Grid
    axes: tuple[int, ...]
    cells: Ints

    @classmethod
    def of(cls, whole: Grid, axes: tuple[int, ...]) -> "Part":
        cells = outer_sum([np.arange(whole.sizes[axis]) * math.prod(whole.sizes[:axis]) for axis in axes])
        return cls(Grid(tuple(whole.sizes[axis] for axis in axes), whole.labels[cells]), axes, cells)


def search_parts(
    grid: Grid, bounds: Bounds, budget: Budget, search: Callable[[Grid, Bounds, Budget], None]
) -> None:
    """If the concept splits, `search` each part and record the products of their proofs."""
    if len(grid.labels) < _WORTH_SPLITTING or not (parts := xor_parts(grid)):
        return
    if bounds.asked is not None and max(len(part.cells) for part in parts) >= _WORTH_SPLITTING:
        return  # a large part's least degree may be harder than the question
    each = [Bounds() for _ in parts]
    try:
        for part, inner in zip(parts, each, strict=True):
            search(part.grid, inner, budget)
    finally:  # a part that has no proof yet is held at 0, which leaves a witness as it is
        if witnesses := [inner.witness for inner in each if inner.witness is not None]:
            bounds.record(_joined_witness(parts[: len(witnesses)], witnesses))
        if len(polynomials := [inner.polynomial for inner in each if inner.polynomial]) == len(parts):
            bounds.record(_joined_polynomial(grid, parts, polynomials))


def xor_parts(grid: Grid) -> list[Part]:
    """The finest such parts of a fully labelled concept, if there are several."""
    if not grid.labels.all():
        return []
    products, masks = np.flatnonzero(_joined_axes(grid)), []
    while len(products):
        mask, before = int(products[-1]), 0
        while mask != before:
            before, mask = mask, int(np.bitwise_or.reduce(products[products & mask != 0]))
        products = products[products & mask == 0]
        masks.append(mask)
    return [Part.of(grid, bits_of(mask)) for mask in sorted(masks)] if len(masks) > 1 else []


def _joined_axes(grid: Grid) -> Bools:
    """Over GF(2) the concept is a sum of products of indicators, and each product lies within one part.

    This says for each set of axes, by its bit mask, whether a product has just those.
    """
    used = np.asarray(grid.labels != grid.labels[0])
    if grid.is_cube:
        for low, high in butterflies(used):
            high ^= low
        return used
    for axis in range(len(grid.sizes)):
        along = grid.by_axis(used, axis)
        along[:, 1:] ^= along[:, :1]
    for axis in reversed(range(len(grid.sizes))):
        along = grid.by_axis(used, axis)
        used = np.stack([along[:, 0], along[:, 1:].any(axis=1)], axis=1)
    return used.ravel()


def _joined_polynomial(whole: Grid, parts: list[Part], polynomials: list[Polynomial]) -> Polynomial:
    """Each part has the whole's label at 0, so the product needs that sign once for each part but one."""
    weights = _products([p.weights for p in polynomials]) * int(whole.labels[0]) ** (len(parts) - 1)
    pairs = list(zip(parts, polynomials, strict=True))
    if whole.is_cube:  # there may be a million terms
        masks = outer_sum([part.cells[p.terms.masks()] for part, p in pairs])
        order = np.lexsort((masks, np.bitwise_count(masks)))
        return Polynomial(Terms.from_masks(masks[order]), integers(weights[order]))
    own = [[[part.axes[axis] for axis in term] for term in p.terms] for part, p in reversed(pairs)]
    terms = (tuple(sorted(chain(*factors))) for factors in product(*own))
    return Polynomial.of(dict(zip(terms, weights.tolist(), strict=True)))


def _joined_witness(parts: list[Part], witnesses: list[Witness]) -> Witness:
    cells = outer_sum([part.cells[w.points] for part, w in zip(parts, witnesses, strict=True)])
    order, degree = np.argsort(cells), sum((w.degree or 0) + 1 for w in witnesses) - 1
    return Witness(degree, cells[order], integers(_products([w.weights for w in witnesses])[order]))


def _products(lists: list[Ints]) -> Ints:
    """Every product of one number from each list, the first list varying fastest."""
    return reduce(lambda fast, slow: np.outer(slow, holding(fast, total(fast) * total(slow))).ravel(), lists)
