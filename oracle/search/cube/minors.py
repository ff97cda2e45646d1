"""Minors: smaller concepts inside a truth table, whose witnesses lift to witnesses for the whole.

A *face* fixes one variable. A *difference* keeps the edges along one variable on which the label flips:
there a separator's difference has the sign of the label, and one degree less. Unlike a reduction, a minor may
be easier than the whole, so a polynomial for it proves nothing.
"""

from collections.abc import Sequence
from itertools import compress
from typing import TypeAlias

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.transforms import halves
from oracle.base.limits import Budget
from oracle.search.cube.peeling import Xor
from oracle.search.cube.spectral import SMALL_RESIDUAL, SpectralSearch
from oracle.search.grid.grid import Face

Minor: TypeAlias = Face | Xor

_RACE_STEPS = 80
"""After these, the minor that is ahead goes on alone."""


def heaviest_differences(labels: Ints, weights: Floats) -> list[Xor]:
    """The difference along each variable. Those that hold most of the points' weights come first."""
    found = []
    for variable in range(len(labels).bit_length() - 1):
        low, high = halves(labels, variable)
        rest = (low * (low == -high)).ravel()
        on_edges = np.minimum(*halves(weights, variable)).ravel()
        found.append((min(on_edges @ (rest > 0), on_edges @ (rest < 0)), Xor(rest, variable)))
    return [minor for _, minor in sorted(found, key=lambda entry: -entry[0])]


def most_promising(minors: Sequence[Minor], degree: int, budget: Budget) -> tuple[Minor, SpectralSearch] | None:
    """Of minors of one kind, the likeliest to give a witness against this degree; None if all are separable.

    The spectral search runs on all at once, and drops each for which it finds a polynomial. The winner
    comes with its search, which can go on from there.
    """
    race = SpectralSearch(np.stack([minor.rest for minor in minors]), degree - minors[0].gain)
    while minors:
        budget.check()
        separated, refuted = race.step()
        if refuted.any():
            return _winner(minors, race, int(refuted.argmax()))
        if separated.any():
            race.keep(np.flatnonzero(~separated))
            minors = list(compress(minors, ~separated))
        elif race.steps % 8 == 0:
            residuals = race.residuals()
            if residuals.min() < SMALL_RESIDUAL or race.steps >= _RACE_STEPS:
                return _winner(minors, race, int(residuals.argmin()))
    return None


def _winner(minors: Sequence[Minor], race: SpectralSearch, row: int) -> tuple[Minor, SpectralSearch]:
    race.keep(np.array([row]))
    race.step()
    return minors[row], race
