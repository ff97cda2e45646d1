"""Proposed proofs for many small truth tables of one size at once, with no Python loop over the tables.

The lower bound of `cube/parity.py` for a stack of small tables, from the differences on all their subcubes.

The d-th difference of the labels on a subcube is ±2^d exactly where they are a parity on it. A small cube has
few subcubes, so each dimension takes the same handful of array operations for one table as for thousands.

Small whole numbers for a stack's proofs.

Each proof is scaled and rounded, at one scale after another, until it is a proof again. Only the work depends
on how many scales are tried at once; every table gets the first that serves. No sum of the rounded numbers
reaches 2^24, so float32 is exact.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.stack import StackCertificates
from oracle.base.arithmetic.integers import Bools, Floats, Ints, largest
from oracle.base.arithmetic.transforms import (
    MOMENTS,
    VALUES,
    WEIGHTS,
    degrees_of_masks,
    on_each_variable,
    walsh_sums,
    walsh_values,
)
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.check.stack import NO_UPPER_BOUND, StackProofs
from oracle.search.cube.spectral import SpectralSearch
from oracle.search.grid.grid import Grid
from oracle.search.grid.system import GridSystem
from oracle.search.linear.dense import GrowingSolver
from oracle.search.linear.system import Separator
from oracle.search.short.listed_trades import NO_TRADE, smallest_trades
from oracle.search.stack.simplex import Relaxations, relax

_MOST_DIMENSIONS = 6
"""A higher difference would not fit in a byte."""

_LINEAR_PROGRAM_POINTS = 128
"""Up to this size, a table on which the iteration stalls gets a small LP and stays in the stack."""
_LARGEST_WEIGHT = 1 << 32
"""With larger ones the stack's check would not be exact."""
_FEWEST_STEPS, _MOST_STEPS = 12, 256
"""Within these, the iteration counts as stalled after one step for every two points."""

_Found: TypeAlias = tuple[Ints, Floats]
"""Some rows of the stack, and for each a function on the cube, times the labels if it is a witness."""

FINDERS: tuple[str, ...] = tuple(Finder)

_Completion: TypeAlias = Callable[[Floats, Ints], tuple[Floats, Bools]]
"""From rounded numbers by row, scale and point, and those rows' indices: the proofs, and which of them hold."""

# The largest number in each attempt.
_WEIGHT_SCALES = np.array([1, 2, 3, 4, 6, 9, 14, 20, 30, 45, 70, 100, 200, 400, 1000, 8000], np.float32)
_SPECTRUM_SCALES = np.array([1, 2, 4, 16, 64, 256, 1024, 8192], np.float32)
_POINT_SCALES = np.array([1, 2, 3, 4, 6, 8], np.float32)
_POINTS_AT_ONCE = 1024
"""Fewer points take about as long as this many."""
_FAR = np.float32(2**30)


class _Subcubes(NamedTuple):
    """All those of one dimension, by corner and then by set of directions.

    `low` and `high` are the flat indices of each one's two halves among those of the dimension below.
    """

    points: Ints
    low: Ints
    high: Ints


def parity_bounds(labels: Ints, most: int) -> tuple[Ints, Floats]:
    """Each table's lower bound, up to `most`, and its witness as a weight at every point."""
    count, size = labels.shape
    n = size.bit_length() - 1
    differences = np.ascontiguousarray(labels.T)[:, None]
    levels = []
    for dimension in range(min(n, most, _MOST_DIMENSIONS + 1)):
        subcubes = _subcubes(n, dimension)
        if dimension:
            flat = differences.reshape(-1, count)
            differences = flat.take(subcubes.low, axis=0)
            differences -= flat.take(subcubes.high, axis=0)
        paired = (differences.max(axis=0) - differences.min(axis=0)).view(np.uint8) == 2 << dimension
        if not np.count_nonzero(paired):
            break
        levels.append((differences, paired, subcubes.points))

    lower, witnesses = np.zeros(count, np.int64), np.zeros((count, size))
    while levels and np.count_nonzero(lower) < count:
        differences, paired, points = levels.pop()
        (tables,) = (paired.any(axis=0) > lower).nonzero()
        directions = paired.take(tables, axis=1).argmax(axis=0)
        parallel = differences.reshape(len(points), -1).take(directions * count + tables, axis=1)
        corners = [parallel.argmax(axis=0), parallel.argmin(axis=0)]
        lower[tables], witnesses[tables[:, None], points[corners, directions]] = len(levels) + 1, 1
    return lower, witnesses


@cache
def _subcubes(n: int, dimension: int) -> _Subcubes:
    everywhere = np.arange(1 << n)
    sets = np.flatnonzero(degrees_of_masks(n) == dimension)[:, None]
    corners = np.nonzero(everywhere & sets == 0)[1].reshape(len(sets), -1).T
    offsets = np.nonzero(everywhere & ~sets == 0)[1].reshape(len(sets), -1)
    points = corners[:, :, None] | offsets
    if not dimension:
        return _Subcubes(points, corners, corners)
    # A subcube is known by its first and its last point. Its halves are its first and its last points.
    below, half = _subcubes(n, dimension - 1).points.reshape(-1, 1 << dimension - 1), 1 << dimension - 1
    keys = below[:, 0] << n | below[:, -1]
    order = np.argsort(keys)
    low, high = (
        order[np.searchsorted(keys, points[..., first] << n | points[..., first + half - 1], sorter=order)]
        for first in (0, half)
    )
    return _Subcubes(points, low, high)


@dataclass(frozen=True, slots=True)
class ProposedProofs(StackProofs):
    """`finders` has, for each table, the index in `FINDERS` of what found its polynomial and its witness."""

    finders: Ints
    relaxed: list[tuple[Ints, Relaxations]] = field(default_factory=list)

    def certificates(self) -> StackCertificates:
        """Of least weights, from the programs of the rows that were `relaxed`. All other rows are 0."""
        count, size = self.polynomials.shape
        n = size.bit_length() - 1
        shapes = (count, n), (count, n - 1 + size), count
        certificates = StackCertificates(*(np.zeros(shape, np.int64) for shape in shapes))
        for rows, relaxations in self.relaxed:
            for whole, part in zip(certificates, relaxations.certificates(), strict=True):
                whole[rows] = part
        return certificates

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
        if degree == 1 and len(due):
            due = _decide_unate(labels, due, proofs)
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


def _decide_unate(labels: Ints, rows: Ints, proofs: ProposedProofs) -> Ints:
    """Decide degree 1 for those of these rows that are fully labelled, and return the rows that are left.

    They have no parity witness against it, so they are unate.
    """
    whole = labels.take(rows, axis=0).all(axis=1)
    rows, partial = rows[whole], rows[~whole]
    if not len(rows):
        return partial
    relaxations = relax(labels.take(rows, axis=0))
    feasible = relaxations.feasible
    proofs.relaxed.append((rows, relaxations))
    proofs.record_polynomials(rows[feasible], relaxations.polynomials()[feasible], 1, Finder.SIMPLEX)
    return np.concatenate([partial, _record_trades(labels, rows[~feasible], proofs)])


def _record_trades(labels: Ints, rows: Ints, proofs: ProposedProofs) -> Ints:
    """Record a witness of two points against two for each of these rows that has one, and return the others."""
    if not len(rows):
        return rows
    trades = smallest_trades(labels[rows])
    found = trades[:, 0] != NO_TRADE
    weights = np.zeros((np.count_nonzero(found), labels.shape[1]))
    np.put_along_axis(weights, trades[found], 1, axis=1)
    proofs.record_witnesses(rows[found], weights, 1, Finder.TRADE)
    return np.asarray(rows[~found])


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


def small_weights(weights: Floats, labels: Ints) -> Floats:
    """For separators by bit mask. The constant is chosen last, midway between the two classes."""
    not_positive, not_negative = (labels <= 0)[:, None] * _FAR, (labels >= 0)[:, None] * _FAR

    def completed(rounded: Floats, rows: Ints) -> tuple[Floats, Bools]:
        values = on_each_variable(rounded, VALUES)
        least, most = (values + not_positive[rows]).min(axis=2), (values - not_negative[rows]).max(axis=2)
        factors = np.where(least - most == 1, np.float32(2), np.float32(1))  # a whole number must lie between
        rounded *= factors[..., None]
        rounded[..., 0] = (least + most) * factors // -2
        return rounded, least > most

    slopes = weights.copy()
    slopes[:, 0] = 0
    return _coarsest(slopes, _WEIGHT_SCALES, completed, weights)


def small_witnesses(witnesses: Floats, labels: Ints) -> Floats:
    """For witnesses that are positive everywhere. The spectrum is rounded, so that its low degrees stay 0."""

    def completed(rounded: Floats, rows: Ints) -> tuple[Floats, Bools]:
        weights = walsh_values(rounded) * labels[rows, None]
        return weights, weights.min(axis=2) >= 0

    return _coarsest(walsh_sums(witnesses * labels), _SPECTRUM_SCALES, completed, witnesses)


def nearby_witnesses(rough: Floats, labels: Ints, degree: int) -> Floats:
    """Witnesses with a few small weights, from rough ones that tend to them. Where none is near, zeros."""
    low = degrees_of_masks(labels.shape[1].bit_length() - 1) <= degree

    def completed(rounded: Floats, rows: Ints) -> tuple[Floats, Bools]:
        sums = on_each_variable(rounded * labels[rows, None], MOMENTS)
        return rounded, np.logical_not(sums[..., low].any(axis=2))

    return _coarsest(np.maximum(rough, 0) * (labels != 0), _POINT_SCALES, completed, np.zeros(rough.shape))


def _coarsest(numbers: Floats, scales: Floats, completed: _Completion, proofs: Floats) -> Floats:
    """`proofs`, with each row replaced by the first that holds among those from its rounded `numbers`."""
    rows = np.arange(len(numbers))
    numbers = (numbers / np.abs(numbers).max(axis=1, keepdims=True, initial=1)).astype(np.float32)[:, None]
    while len(rows) and len(scales):
        at_once = max(1, _POINTS_AT_ONCE // numbers.size)
        found, holds = completed(np.rint(numbers * scales[:at_once, None]), rows)
        served, scales = np.asarray(holds.any(axis=1)), scales[at_once:]
        if len(done := served.nonzero()[0]):
            proofs[rows[done]] = found[done, holds.argmax(axis=1)[done]]
            if len(done) == len(rows):
                break
            rows, numbers = rows[~served], numbers[~served]
    return proofs
