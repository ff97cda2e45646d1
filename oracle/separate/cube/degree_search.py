"""Which degrees to try on a cube that no reduction shrinks, and in what order."""

from contextlib import suppress

import numpy as np

from oracle.arithmetic.integers import Ints
from oracle.arithmetic.transforms import degrees_of_masks, walsh_sums
from oracle.errors import LimitError
from oracle.limits import Budget
from oracle.separate.bounds import Bounds
from oracle.separate.cube.one_degree import Trial, settle, try_quickly


def search_degrees(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    """Go up to a degree that has a polynomial, then down to one that has a witness."""
    if bounds.asked is not None:
        bounds.record(settle(Trial(labels, bounds.asked, budget)))
        return
    degree = max(bounds.lower, _likely_degree(labels))
    unsettled: dict[int, Trial] = {}  # only the latest, as each holds several copies of the cube
    while bounds.upper is None:
        trial = Trial(labels, degree, budget)
        if proof := try_quickly(trial):
            bounds.record(proof)
        else:
            unsettled = {degree: trial}
        degree += 1
    while not bounds.settled:
        degree = bounds.upper - 1
        try:
            bounds.record(
                settle(unsettled.pop(degree) if degree in unsettled else Trial(labels, degree, budget))
            )
        except LimitError:
            _raise_lower_bound(labels, degree, bounds, budget)
            if not bounds.settled:
                raise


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
