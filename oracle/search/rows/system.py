"""Write out the inequalities of labelled rows over a family of terms, and decide them exactly.

This serves any number of classes. It is quick while the system is small, and certain at any size.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from functools import cached_property, partial

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Method
from oracle.base.arithmetic.integers import (
    FLOAT_EXACT,
    Floats,
    Ints,
    holding,
    integers,
    largest,
    primitive,
    product,
    total,
)
from oracle.base.limits import Budget
from oracle.concepts.terms import Term, Terms
from oracle.search.linear.proposals import SIMPLEX_CELLS
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import Dependency, Separator, spread, worst
from oracle.search.rows.centring import centred, translated
from oracle.search.rows.data import Family, Rows
from oracle.search.steps import Steps, in_rations

_BLOCK_CELLS = 1 << 20


class RowSystem:
    """Each row's own class must outscore each rival.

    The first class scores 0, and each other has a block of unknowns. With K classes, key r·K + c stands
    for row r against class c.
    """

    def __init__(self, rows: Rows, terms: Iterable[Term], budget: Budget) -> None:
        self.data, self.terms = rows, Terms(terms)
        budget.reserve(24 * len(rows.points) * rows.classes, "the scores of the classes")
        self.design = _design(rows, self.terms, budget)
        self.width = (rows.classes - 1) * len(self.terms)

    def keys(self) -> Ints:
        return np.flatnonzero(self.data.labels[:, None] != np.arange(self.data.classes))

    def seeds(self) -> list[int]:
        return spread(self.keys(), self.width)

    def rows(self, keys: list[int]) -> Ints:
        rows, rivals = np.divmod(np.array(keys, np.int64), self.data.classes)
        others = np.arange(1, self.data.classes)
        signs = (self.data.labels[rows, None] == others).astype(np.int64) - (rivals[:, None] == others)
        return np.asarray(signs[:, :, None] * self.design[rows][:, None, :]).reshape(len(keys), self.width)

    def violated(self, weights: Ints, most: int) -> list[int]:
        blocks = weights.reshape(-1, len(self.terms)).T
        if self._peak < 1e100 and largest(weights) < 1e100:
            # Floats find the clear failures, and decide outright when every sum is below 2^53.
            leads = self._leads(self._floats @ blocks.astype(float))
            size = 2 * self._peak * total(weights)
            if size < FLOAT_EXACT:
                return worst(leads, most)
            suspects = np.unique(np.array(worst(leads, most), np.int64) // self.data.classes)
            if found := self._violated_among(suspects, blocks, most):
                return found
        return self._violated_among(np.arange(len(self.design)), blocks, most)

    def _violated_among(self, rows: Ints, blocks: Ints, most: int) -> list[int]:
        found = np.array(worst(self._leads(product(self.design[rows], blocks), rows), most), np.int64)
        return list((rows[found // self.data.classes] * self.data.classes + found % self.data.classes).tolist())

    def _leads(self, scores: Ints, rows: Ints | slice = slice(None)) -> Ints:
        """By how much each row's class beats each class, as a flat array; 1 against itself."""
        scores = np.hstack([np.zeros((len(scores), 1), scores.dtype), scores])
        own = np.arange(len(scores)), self.data.labels[rows]
        leads = scores[own][:, None] - scores
        leads[own] = 1
        return np.asarray(leads.ravel())

    @cached_property
    def _peak(self) -> int:
        return max(1, largest(self.design))

    @cached_property
    def _floats(self) -> Floats:
        return self.design.astype(float)

    def polynomial(self, separator: Separator) -> Polynomial:
        units = integers(map(self.data.space.denominator, self.terms))
        weights = holding(separator.weights, largest(separator.weights) * largest(units))
        blocks = primitive(weights.reshape(-1, len(self.terms)) * units)
        weights = blocks[0] if len(blocks) == 1 else np.vstack([0 * blocks[0], blocks])
        return Polynomial.sparse(self.terms, weights, separator.method)

    def witness(self, dependency: Dependency, degree: int | None) -> Witness:
        order = np.argsort(dependency.keys)
        rows, rivals = np.divmod(np.array(dependency.keys)[order], self.data.classes)
        named = rivals if self.data.classes > 2 else None
        return Witness(degree, self.data.names[rows], dependency.weights[order], named, dependency.method)


def _design(rows: Rows, terms: Terms, budget: Budget) -> Ints:
    """The terms' values, in blocks: beyond int64 each is slow to work out, and takes memory of its own."""
    size = 24 * len(rows.points) * len(terms)
    budget.reserve(size, "the values of the terms")
    if len(rows.points) * len(terms) <= _BLOCK_CELLS:
        return rows.space.design(rows.points, terms)
    tall = len(rows.points) >= len(terms)
    short, long = sorted((len(rows.points), len(terms)))
    step, blocks = max(1, _BLOCK_CELLS // short), []
    for start in range(0, long, step):
        budget.check()
        part = slice(start, start + step)
        block = (
            rows.space.design(rows.points[part], terms) if tall else rows.space.design(rows.points, terms[part])
        )
        if block.dtype == object:
            size += int(np.count_nonzero(block)) * sys.getsizeof(largest(block))
            budget.reserve(size, "the values of the terms")
        blocks.append(block)
    return np.concatenate(blocks, axis=0 if tall else 1)


def is_small(rows: Rows, family: Family) -> bool:
    """Whether OR-Tools settles the whole program about as fast as a fit would."""
    return math.prod(_program_shape(rows, family)) <= SIMPLEX_CELLS


def written_out_in_turn(rows: Rows, family: Family, budget: Budget) -> Steps[Polynomial | Witness]:
    """`written_out` as steps of a search."""
    return in_rations(partial(written_out, rows, family), written_out_cost(rows, family), budget)


def written_out_cost(rows: Rows, family: Family) -> float:
    height, width = _program_shape(rows, family)
    return 1e-3 + 1e-9 * min(height * width * min(height, width), 1 << 100)


def _program_shape(rows: Rows, family: Family) -> tuple[int, int]:
    """The numbers of inequalities and of unknowns."""
    return len(rows) * (rows.classes - 1), family.size(rows.space) * (rows.classes - 1)


def written_out(
    rows: Rows, family: Family, budget: Budget, method: Method = Method.AUTO
) -> Polynomial | Witness:
    budget.reserve(24 * len(rows) * family.size(rows.space), f"degree {family.degree}")
    moved, origins = centred(rows, family)
    system = RowSystem(moved, family.listed or rows.space.terms_up_to(family.degree), budget)
    result = decide(system, budget, once=True, method=method)
    if isinstance(result, Dependency):
        return system.witness(result, family.witness_degree)
    return translated(system.polynomial(result), rows.space, origins)
