"""Proposed proofs for many small truth tables of one size at once, with no Python loop over the tables."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.base.arithmetic.integers import Floats, Ints, largest
from oracle.base.arithmetic.transforms import WEIGHTS, degrees_of_masks, on_each_variable
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.check.stack import NO_UPPER_BOUND, StackProofs
from oracle.search.cube.spectral import SpectralSearch
from oracle.search.grid.grid import Grid
from oracle.search.grid.system import GridSystem
from oracle.search.linear.dense import GrowingSolver
from oracle.search.linear.system import Separator
from oracle.search.stack.parities import parity_bounds
from oracle.search.stack.rounding import nearby_witnesses, small_weights, small_witnesses

_LINEAR_PROGRAM_POINTS = 128
"""Up to this size, a table on which the iteration stalls gets a small LP and stays in the stack."""
_LARGEST_WEIGHT = 1 << 32
"""With larger ones the stack's check would not be exact."""
_FEWEST_STEPS, _MOST_STEPS = 12, 256
"""Within these, the iteration counts as stalled after one step for every two points."""

_Found: TypeAlias = tuple[Ints, Floats]
"""Some rows of the stack, and for each a function on the cube, times the labels if it is a witness."""

FINDERS: tuple[str, ...] = tuple(Finder)


@dataclass(frozen=True, slots=True)
class ProposedProofs(StackProofs):
    """`finders` has, for each table, the index in `FINDERS` of what found its polynomial and its witness."""

    finders: Ints

    def record_polynomials(self, rows: Ints | int, weights: Floats, degree: int, finder: str | None) -> None:
        self.polynomials[rows], self.upper[rows] = weights, degree
        self.finders[rows, 0] = FINDERS.index(finder)

    def record_witnesses(self, rows: Ints | int, weights: Floats, degree: int, finder: str | None) -> None:
        self.witnesses[rows], self.lower[rows] = weights, degree + 1
        self.finders[rows, 1] = FINDERS.index(finder)


def search_stack(labels: Ints, asked: int | None, highest: int, tidy: bool, budget: Budget) -> ProposedProofs:
    """Bounds on each table's degree, or on whether it is at most `asked`. A few tables are left unsettled.

    No degree above the `highest` is tried. `tidy` spends some time on making the weights small.
    """
    count, size = labels.shape
    n = size.bit_length() - 1
    lower, witnesses = parity_bounds(labels, highest + 1 if asked is None else asked + 1)
    upper, finders = np.full(count, NO_UPPER_BOUND), np.full((count, 2), FINDERS.index(Finder.STRUCTURE))
    proofs = ProposedProofs(lower, upper, np.zeros((count, size)), witnesses, finders)
    if not (least := int(lower.min())):
        (constant,) = (lower == 0).nonzero()
        upper[constant] = 0
        proofs.polynomials[constant, 0] = np.where(labels[constant].max(axis=1) > 0, 1, -1)
    for degree in range(max(least, 1), min(n, highest) + 1) if asked is None else [min(asked, n)]:
        (due,) = (lower == degree if asked is None else (lower > 0) & (lower <= degree)).nonzero()
        if len(due):
            stalled = _try_degree(labels, due, degree, proofs, tidy)
            if len(stalled) and size <= _LINEAR_PROGRAM_POINTS:
                with suppress(LimitError):
                    _solve_stalled(labels, stalled, degree, proofs, tidy, budget)
        if lower.max() <= degree:
            break
    if asked is not None:  # a polynomial may have turned out lower than was asked
        np.minimum(upper, ((proofs.polynomials != 0) * degrees_of_masks(n)).max(axis=1), out=upper)
    return proofs


def _try_degree(labels: Ints, rows: Ints, degree: int, proofs: ProposedProofs, tidy: bool) -> Ints:
    """Record what the spectral search finds, and return the rows that it leaves open."""
    primals, duals, stalled = _iterate(labels, rows, degree)
    if primals:
        done, values = _joined(primals)
        weights = on_each_variable(values, WEIGHTS)
        weights = small_weights(weights, labels[done]) if tidy else weights
        proofs.record_polynomials(done, weights, degree, Finder.SPECTRAL)
    if duals:
        done, weights = _joined(duals)
        weights *= (signs := labels[done])
        proofs.record_witnesses(
            done, small_witnesses(weights, signs) if tidy else weights, degree, Finder.SPECTRAL
        )
    if stalled is None:
        return rows[:0]
    rows, rough = stalled  # the iteration never reaches a witness that must be 0 somewhere, but it tends to one
    weights = nearby_witnesses(rough * labels[rows], labels[rows], degree)
    found = weights.any(axis=1)
    proofs.record_witnesses(rows[found], weights[found], degree, Finder.SPECTRAL)
    return np.asarray(rows[~found])


def _iterate(labels: Ints, rows: Ints, degree: int) -> tuple[list[_Found], list[_Found], _Found | None]:
    """The separators' values and the witnesses, as they were found; and the rough witnesses of the rest."""
    spectral = SpectralSearch(labels.take(rows, axis=0), degree, exact=True)
    primals: list[_Found] = []
    duals: list[_Found] = []
    while True:
        separated, refuted = spectral.step()
        (going,) = (separated == refuted).nonzero()
        if len(going) < len(rows):
            for found, done, sign in ((primals, separated.nonzero()[0], 1), (duals, refuted.nonzero()[0], -1)):
                if len(done):
                    found.append((rows[done], spectral.whole_parts(done, sign)))
        if not len(going):
            return primals, duals, None
        if spectral.steps >= min(max(_FEWEST_STEPS, labels.shape[1] // 2), _MOST_STEPS):
            return primals, duals, (rows[going], spectral.whole_parts(going, -1))
        if len(going) < len(rows):
            rows = rows[going]
            spectral.keep(going)


def _joined(found: list[_Found]) -> _Found:
    if len(found) == 1:
        return found[0]
    rows, values = zip(*found, strict=True)
    return np.concatenate(rows), np.concatenate(values)


def _solve_stalled(
    labels: Ints, rows: Ints, degree: int, proofs: ProposedProofs, tidy: bool, budget: Budget
) -> None:
    """Decide each of these rows by a small linear program."""
    size = labels.shape[1]
    everywhere = GridSystem(Grid.cube(np.ones(size, np.int8)), degree)
    design = everywhere.rows(list(range(size)))
    for row in rows.tolist():
        points = labels[row].nonzero()[0]
        result = GrowingSolver(budget).solve(design[points] * labels[row, points, None])
        if largest(result.weights) > _LARGEST_WEIGHT:
            continue
        if isinstance(result, Separator):
            weights = np.bincount(everywhere.places, result.weights, size)
            weights = small_weights(weights[None], labels[row, None])[0] if tidy else weights
            proofs.record_polynomials(row, weights, degree, result.method)
        else:
            weights = np.bincount(points[result.keys], result.weights, size)
            proofs.record_witnesses(row, weights, degree, result.method)
