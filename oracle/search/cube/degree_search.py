"""Which degrees to try on a cube that no reduction shrinks, and in what order."""

import math
from contextlib import suppress

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.arithmetic.transforms import degrees_of_masks, halves, walsh_sums
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.search.bounds import Bounds
from oracle.search.cube.one_degree import Trial, settle, try_quickly
from oracle.search.decision_list import Sets, search_decision_list

_MANY_POINTS = 1 << 17


def search_degrees(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    """Go up to a degree that has a polynomial, then down to one that has a witness."""
    if bounds.asked is not None:
        bounds.record(settle(Trial(labels, bounds.asked, budget)))
        return
    degree = first = max(bounds.lower, _likely_degree(labels))
    unsettled: dict[int, Trial] = {}  # only the latest, as each holds several copies of the cube
    while degree < _known_upper(bounds):
        trial = Trial(labels, degree, budget)
        if proof := try_quickly(trial):
            bounds.record(proof)
        else:
            unsettled = {degree: trial}
        if degree == first and _known_upper(bounds) == math.inf and _may_be_a_list(labels):
            search_decision_list(_as_bit_sets(labels), bounds, min(2.0, 2e-6 * len(labels)), budget)
        degree += 1
    while not bounds.settled:
        degree = int(_known_upper(bounds)) - 1
        try:
            bounds.record(
                settle(unsettled.pop(degree) if degree in unsettled else Trial(labels, degree, budget))
            )
        except LimitError:
            _raise_lower_bound(labels, degree, bounds, budget)
            if not bounds.settled:
                raise


def _known_upper(bounds: Bounds) -> float:
    return min(bounds.ceiling, math.inf if bounds.upper is None else bounds.upper)


def _may_be_a_list(labels: Ints) -> bool:
    """Whether the cube is so large that a thin margin would be slow, and few edges join the two classes."""
    n = len(labels).bit_length() - 1
    crossing = (np.count_nonzero(np.not_equal(*halves(labels, variable))) for variable in range(n))
    return len(labels) >= _MANY_POINTS and int(sum(crossing)) < n * len(labels) / 10


def _as_bit_sets(labels: Ints) -> Sets[int]:
    """Bit i of a set says whether it has point i."""
    n, points = len(labels).bit_length() - 1, np.arange(len(labels), dtype=np.uint32)

    def as_set(members: Bools) -> int:
        return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")

    def example(members: int) -> dict[int, bool] | None:
        return {v: bool(members.bit_length() - 1 >> v & 1) for v in range(n)} if members else None

    literals = {literal: as_set(points >> literal // 2 & 1 == literal % 2) for literal in range(2 * n)}
    return Sets((as_set(labels < 0), as_set(labels > 0)), literals, example, 1e-6 + 2e-11 * len(labels))


def _raise_lower_bound(labels: Ints, ceiling: int, bounds: Bounds, budget: Budget) -> None:
    """A degree may be given up because it is expected to pass a limit. That leaves time for those below it."""
    with suppress(LimitError):
        while bounds.lower < ceiling and not bounds.settled:
            budget.check()
            bounds.record(settle(Trial(labels, bounds.lower, budget)))


def _likely_degree(labels: Ints) -> int:
    """The spectrum's median degree, less what unlabelled points save. Only the running time depends on it."""
    n = len(labels).bit_length() - 1
    if n <= 8:
        return 0
    weights = np.cumsum(np.bincount(degrees_of_masks(n), np.square(walsh_sums(labels.astype(np.float32)))))
    return int(np.searchsorted(weights, 0.45 * weights[-1] * np.count_nonzero(labels) / len(labels)))
