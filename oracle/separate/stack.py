"""Proposed proofs for many small truth tables of one size at once, with no Python loop over the tables."""

import numpy as np

from oracle.concept.integers import Floats, Ints
from oracle.concept.transforms import VALUES, degrees_of_masks, on_each_variable
from oracle.proof.check_stack import NO_UPPER_BOUND, StackProofs
from oracle.separate.parity import find_parities
from oracle.separate.spectral import Reflections, real_polynomials, rounding_scale, whole_witnesses

_MOST_STEPS = 200


def search_stack(labels: Ints, asked: int | None, tidy: bool) -> StackProofs:
    """Bounds on each table's degree, or on whether it is at most `asked`. A few tables are left unsettled.

    `tidy` spends some time on making the weights small.
    """
    count, size = labels.shape
    n = size.bit_length() - 1
    parities = find_parities(labels, None if asked is None else asked + 1)
    witnesses = parities.indicators(size).astype(np.float64)
    proofs = StackProofs(parities.lower, np.full(count, NO_UPPER_BOUND), np.zeros((count, size)), witnesses)
    constant = np.flatnonzero(proofs.lower == 0)
    proofs.upper[constant] = 0
    proofs.polynomials[constant, 0] = np.where(labels[constant].max(axis=1) > 0, 1, -1)
    for degree in range(1, n + 1) if asked is None else [min(asked, n)]:
        due = proofs.lower == degree if asked is None else (proofs.lower > 0) & (proofs.lower <= degree)
        if due.any():
            _try_degree(labels, np.flatnonzero(due), degree, proofs, tidy)
    return proofs


def _try_degree(labels: Ints, rows: Ints, degree: int, proofs: StackProofs, tidy: bool) -> None:
    reflections = Reflections(labels[rows], degree)
    primals, duals = [], []
    while len(rows) and reflections.steps < _MOST_STEPS:
        separated, refuted = reflections.step()
        if separated.any():
            primals.append((rows[separated], reflections.primal[separated]))
        if refuted.any():
            duals.append((rows[refuted], reflections.dual[refuted]))
        if len(going := np.flatnonzero(~(separated | refuted))) < len(rows):
            reflections.keep(going)
            rows = rows[going]
    if primals:
        rows, primal = map(np.concatenate, zip(*primals, strict=True))
        real = real_polynomials(primal, labels[rows], degree)
        proofs.polynomials[rows] = _whole_polynomials(real, labels[rows], degree, tidy)
        proofs.upper[rows] = degree
    if duals:
        rows, dual = map(np.concatenate, zip(*duals, strict=True))
        proofs.witnesses[rows] = whole_witnesses(dual, labels[rows], degree)
        proofs.lower[rows] = degree + 1


def _whole_polynomials(real: Floats, labels: Ints, degree: int, tidy: bool) -> Floats:
    safe = rounding_scale(np.count_nonzero(degrees_of_masks(real.shape[1].bit_length() - 1) <= degree))
    whole = np.rint(real * safe)
    if tidy:
        rows, tops, top = np.arange(len(real)), np.abs(real).max(axis=1), 1
        while len(rows := rows[top < safe * tops[rows]]):
            coarse = np.rint(real[rows] * (top / tops[rows, None]))
            right = ((on_each_variable(coarse, VALUES) * labels[rows] > 0) | (labels[rows] == 0)).all(axis=1)
            whole[rows[right]] = coarse[right]
            rows, top = rows[~right], top + 1 + top // 2
    return np.asarray(whole)
