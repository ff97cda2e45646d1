"""An exact witness on a large cube, from a rough one that must be 0 at a few points.

Such points are unlabelled, or lie where a polynomial can be positive and nowhere wrong. Rounding the high
part of the spectrum leaves small errors there. Two exact corrections remove them, both orthogonal to every
low term: a parity on a subcube of one dimension more than the degree, which clears an isolated point;
and, for the others, the least-squares combination of the points' own high parts.
"""

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Floats, Ints, primitive
from oracle.base.arithmetic.transforms import butterflies, degrees_of_masks, on_each_variable
from oracle.base.limits import Budget
from oracle.search.cube.spectral import PATIENCE, SpectralSearch
from oracle.search.linear.repair import lifted_solution

_MOST_ZEROS = 4000
_MOST_DIRECTIONS = 4000
_HADAMARD = ((1, 1), (1, -1))
_SCALE = 2.0**26


def repaired_witness(labels: Ints, degree: int, search: SpectralSearch, budget: Budget) -> Witness | None:
    """Fix a search's rough witness at 0 where it has all but vanished, and search again on the other points."""
    dual, width = (
        search.dual[0],
        int(np.count_nonzero(degrees_of_masks(len(labels).bit_length() - 1) <= degree)),
    )
    labels = labels * (dual > 1e-3 * dual.mean())
    zeros = np.flatnonzero(labels == 0)
    if len(zeros) > max(min(_MOST_ZEROS, width // 2), len(labels) // 32):
        return None
    rest = SpectralSearch(labels[None], degree)
    for _ in range(max(search.steps, PATIENCE)):
        budget.check()
        rest.step()
        dual = rest.dual[0]
        if np.min(dual, where=labels != 0, initial=1) > 50 * np.abs(dual[zeros]).max(initial=0):
            return witness_with_zeros(labels, degree, dual, zeros, budget)
    return None


def witness_with_zeros(labels: Ints, degree: int, rough: Floats, zeros: Ints, budget: Budget) -> Witness | None:
    """`rough` must be nearly 0 at `zeros`, the unlabelled points among them, and well above 0 elsewhere."""
    n = len(labels).bit_length() - 1
    high = degrees_of_masks(n) > degree
    spectrum = on_each_variable(rough.astype(float) * labels, _HADAMARD) * high
    signed = on_each_variable(np.rint(spectrum * (_SCALE / len(labels) / rough.max())), _HADAMARD).astype(
        np.int64
    )
    isolated, others = _isolate(zeros, n, degree + 1, budget)
    if len(others) > _MOST_ZEROS or (exact := _cleared(signed, others, high, budget)) is None:
        return None
    for point, directions in isolated:
        offsets = np.flatnonzero(np.arange(directions + 1) & ~directions == 0)
        exact[point ^ offsets] -= exact[point] * (1 - 2 * (np.bitwise_count(offsets) & 1).astype(exact.dtype))
    points = np.flatnonzero(exact)
    weights = exact[points] * labels[points]
    return (
        Witness(degree, points, primitive(weights), method=Finder.SPECTRAL)
        if len(points) and weights.min() > 0
        else None
    )


def _isolate(zeros: Ints, n: int, dimension: int, budget: Budget) -> tuple[list[tuple[int, int]], Ints]:
    """The zeros that are alone in some subcube of this dimension, each with its directions; and the others."""
    candidates = np.random.default_rng(0).permutation(np.flatnonzero(degrees_of_masks(n) == dimension))
    found = np.zeros(len(zeros), np.int64)
    for directions in candidates[:_MOST_DIRECTIONS].tolist():
        budget.check()
        _, cubes, sizes = np.unique(zeros & ~directions, return_inverse=True, return_counts=True)
        found[sizes[cubes] == 1] = directions
        if found.all():
            break
    return list(zip(zeros[found > 0].tolist(), found[found > 0].tolist(), strict=True)), zeros[found == 0]


def _cleared(signed: Ints, zeros: Ints, high: Ints, budget: Budget) -> Ints | None:
    """A multiple of `signed` − f, where f has only high terms and agrees with `signed` at `zeros`."""
    from scipy.linalg import cho_solve
    from scipy.linalg.lapack import dpstrf

    if not signed[zeros].any():
        return signed
    kernel = on_each_variable(high.astype(float), _HADAMARD)
    factor, order, rank, _ = dpstrf(kernel[zeros[:, None] ^ zeros], tol=1e-9 * kernel[0], lower=1)
    basis, factor = zeros[order[:rank] - 1], np.asfortranarray(factor[:rank, :rank])
    solution = lifted_solution(
        kernel[basis[:, None] ^ basis],
        signed[basis].astype(float),
        lambda target: cho_solve((factor, True), target, check_finite=False),
        budget,
    )
    if solution is None:
        return None
    budget.reserve(len(signed) * (100 + solution[1].bit_length()), "the witness")
    correction = np.zeros(len(signed), object)
    correction[basis] = solution[0]
    return np.asarray(signed.astype(object) * solution[1] - _hadamard(_hadamard(correction) * high))


def _hadamard(table: Ints) -> Ints:
    for low, high in butterflies(table):
        low[...], high[...] = low + high, low - high
    return table
