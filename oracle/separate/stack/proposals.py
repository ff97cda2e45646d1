"""Proposed proofs for many small truth tables of one size at once, with no Python loop over the tables."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from oracle.arithmetic.integers import FLOAT_EXACT, Floats, Ints, largest
from oracle.arithmetic.transforms import MOMENTS, VALUES, degrees_of_masks, on_each_variable
from oracle.check.stack import NO_UPPER_BOUND, StackProofs
from oracle.errors import LimitError
from oracle.limits import Budget
from oracle.proof.finder import Finder
from oracle.separate.cube.parity import find_parities
from oracle.separate.cube.spectral import SpectralSearch, real_polynomials, rounding_scale, whole_witnesses
from oracle.separate.grid.grid import Grid
from oracle.separate.grid.system import GridSystem
from oracle.separate.linear.row_generation import decide
from oracle.separate.linear.system import MatrixSystem, Separator

_LINEAR_PROGRAM_POINTS = 128
"""Up to this size, a table on which the iteration stalls gets a small LP and stays in the stack."""
_AVERAGED_STEPS = 24
_TOP_WEIGHTS = (1, 2, 3, 4, 6)
"""The largest weight, in each attempt to round a mean of rough witnesses."""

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


def search_stack(labels: Ints, asked: int | None, tidy: bool, budget: Budget) -> ProposedProofs:
    """Bounds on each table's degree, or on whether it is at most `asked`. A few tables are left unsettled.

    `tidy` spends some time on making the weights small.
    """
    count, size = labels.shape
    n = size.bit_length() - 1
    parities = find_parities(labels, None if asked is None else asked + 1)
    proofs = ProposedProofs(
        lower=parities.lower,
        upper=np.full(count, NO_UPPER_BOUND),
        polynomials=np.zeros((count, size)),
        witnesses=parities.indicators(size).astype(np.float64),
        finders=np.full((count, 2), FINDERS.index(Finder.STRUCTURE)),
    )
    constant = np.flatnonzero(proofs.lower == 0)
    proofs.upper[constant] = 0
    proofs.polynomials[constant, 0] = np.where(labels[constant].max(axis=1) > 0, 1, -1)
    for degree in range(1, n + 1) if asked is None else [min(asked, n)]:
        due = proofs.lower == degree if asked is None else (proofs.lower > 0) & (proofs.lower <= degree)
        if due.any():
            stalled = _try_degree(labels, np.flatnonzero(due), degree, proofs, tidy)
            if size <= _LINEAR_PROGRAM_POINTS:
                with suppress(LimitError):
                    _solve_stalled(labels, stalled, degree, proofs, budget)
    return proofs


def _try_degree(labels: Ints, rows: Ints, degree: int, proofs: ProposedProofs, tidy: bool) -> Ints:
    """Record what the spectral search finds, and return the rows on which it stalls."""
    spectral = SpectralSearch(labels[rows], degree)
    primals, duals = [], []
    while len(rows) and spectral.steps < max(16, labels.shape[1] // 2):
        separated, refuted = spectral.step()
        if separated.any():
            primals.append((rows[separated], spectral.primal[separated]))
        if refuted.any():
            duals.append((rows[refuted], spectral.dual[refuted]))
        if len(going := np.flatnonzero(~(separated | refuted))) < len(rows):
            spectral.keep(going)
            rows = rows[going]
    if primals:
        done, primal = map(np.concatenate, zip(*primals, strict=True))
        real = real_polynomials(primal, labels[done], degree)
        proofs.record_polynomials(
            done, _whole_polynomials(real, labels[done], degree, tidy), degree, Finder.SPECTRAL
        )
    if duals:
        done, dual = map(np.concatenate, zip(*duals, strict=True))
        proofs.record_witnesses(done, whole_witnesses(dual, labels[done], degree), degree, Finder.SPECTRAL)
    return _round_duals(labels, rows, spectral, degree, proofs) if len(rows) else rows


def _round_duals(
    labels: Ints, rows: Ints, spectral: SpectralSearch, degree: int, proofs: ProposedProofs
) -> Ints:
    """Record the witnesses that rounding the mean of some more steps gives, and return the other rows.

    Where the iteration stalls, it often circles round a witness that has a few small weights.
    """
    centre = np.zeros((len(rows), labels.shape[1]))
    for _ in range(_AVERAGED_STEPS):
        spectral.step()
        centre += spectral.dual
    centre /= np.maximum(centre.max(axis=1, keepdims=True), 1e-9)
    low = degrees_of_masks(labels.shape[1].bit_length() - 1) <= degree
    for top in _TOP_WEIGHTS:
        weights = np.rint(np.maximum(centre, 0) * top) * (labels[rows] != 0)
        found = weights.any(axis=1) & ~(on_each_variable(weights * labels[rows], MOMENTS) * low).any(axis=1)
        proofs.record_witnesses(rows[found], weights[found], degree, Finder.SPECTRAL)
        rows, centre = rows[~found], centre[~found]
        if not len(rows):
            break
    return rows


def _solve_stalled(labels: Ints, rows: Ints, degree: int, proofs: ProposedProofs, budget: Budget) -> None:
    """Decide each of these rows by a small linear program."""
    if not len(rows):
        return
    size = labels.shape[1]
    everywhere = GridSystem(Grid.cube(np.ones(size, np.int8)), degree)
    design = everywhere.rows(list(range(size)))
    for row in rows.tolist():
        points = labels[row].nonzero()[0]
        result = decide(MatrixSystem(design[points] * labels[row, points, None]), budget)
        if largest(result.weights) * size >= FLOAT_EXACT:
            continue
        if isinstance(result, Separator):
            weights = np.bincount(everywhere.places, result.weights, size)
            proofs.record_polynomials(row, weights, degree, result.method)
        else:
            weights = np.bincount(points[result.keys], result.weights, size)
            proofs.record_witnesses(row, weights, degree, result.method)


def _whole_polynomials(real: Floats, labels: Ints, degree: int, tidy: bool) -> Floats:
    """Integer weights. With `tidy`, each row gets the coarsest rounding that still separates."""
    safe = rounding_scale(int((degrees_of_masks(real.shape[1].bit_length() - 1) <= degree).sum()))
    whole = np.rint(real * safe)
    if tidy:
        rows, tops, top = np.arange(len(real)), np.abs(real).max(axis=1), 1
        while len(rows := rows[top < safe * tops[rows]]):
            coarse = np.rint(real[rows] * (top / tops[rows, None]))
            right = ((on_each_variable(coarse, VALUES) * labels[rows] > 0) | (labels[rows] == 0)).all(axis=1)
            whole[rows[right]] = coarse[right]
            rows, top = rows[~right], top + 1 + top // 2
    return np.asarray(whole)
