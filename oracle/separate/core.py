"""The search on a cube that no reduction shrinks.

The spectral search settles most degrees outright. Where it stalls, its rough witness says which faces of
the cube to try instead, and only what is still open goes to a linear program.
"""

import math
import os
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from oracle.concept.integers import Ints
from oracle.concept.transforms import degrees_of_masks, walsh_sums
from oracle.limits import Budget
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.bounds import Bounds
from oracle.separate.grid import Grid, GridSystem
from oracle.separate.grid_search import NARROW, made_exact, probe
from oracle.separate.minors import Minor, differences, faces
from oracle.separate.rounding import rounded, simplified
from oracle.separate.spectral import Reflections, real_polynomials, rounding_scale, whole_witnesses

_STEPS = int(os.environ.get("S", 400))
_DOUBT = float(os.environ.get("D", 0.03))
_MINORS = int(os.environ.get("M", 6))
_TIDY_POINTS = 1 << 14


def search_core(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    if bounds.asked is not None:
        bounds.record(_Degree(labels, bounds.asked, budget).settle())
        return
    open_degrees: dict[int, _Degree] = {}
    degree = max(bounds.lower, _likely_degree(labels))
    while bounds.upper is None:
        attempt = open_degrees[degree] = _Degree(labels, degree, budget)
        if (proof := attempt.advance()) is not None:
            bounds.record(proof)
        open_degrees.pop(degree - 2, None)
        degree += 1
    while not bounds.settled:
        degree = (bounds.upper or 0) - 1
        bounds.record((open_degrees.pop(degree, None) or _Degree(labels, degree, budget)).settle())


def _likely_degree(labels: Ints) -> int:
    """The median degree of the spectrum, less what unlabelled points save. Only the running time depends on it."""
    n = len(labels).bit_length() - 1
    if n <= 8:
        return 0
    weights = np.bincount(degrees_of_masks(n), np.square(walsh_sums(labels.astype(np.float32))))
    return int(
        np.searchsorted(np.cumsum(weights), 0.45 * weights.sum() * np.count_nonzero(labels) / len(labels))
    )


@dataclass
class _Degree:
    """The question of one degree on one cube. Every proof that it returns has been checked exactly."""

    labels: Ints
    degree: int
    budget: Budget
    _reflections: Reflections = field(init=False)

    def __post_init__(self) -> None:
        self._reflections = Reflections(self.labels[None], self.degree)
        self.grid = Grid.cube(self.labels)
        self.width = np.count_nonzero(degrees_of_masks(len(self.grid.sizes)) <= self.degree)

    def advance(self, until: float = _STEPS) -> Polynomial | Witness | None:
        """Run the spectral search up to this many steps in all, or until a witness seems to be forming."""
        if self.width <= NARROW and len(self.labels) <= 128:
            return self._by_linear_program()
        reflections = self._reflections
        while reflections.steps < until:
            self.budget.check()
            separated, refuted = reflections.step()
            if (
                proof := self._polynomial() if separated[0] else self._witness() if refuted[0] else None
            ) is not None:
                return proof
            if (
                until == _STEPS
                and reflections.steps % 8 == 0
                and reflections.steps >= 24
                and reflections.doubts()[0] < _DOUBT
            ):
                break
        return None

    def settle(self) -> Polynomial | Witness:
        if (proof := (None if self._reflections.steps else self.advance()) or self._on_a_minor()) is not None:
            return proof
        # Spend on further steps about what the linear program would cost.
        affordable = 24 * self.width**2 <= self.budget.memory
        steps = self.width**3 / 400 / (len(self.labels) + 4000) if affordable else math.inf
        return self.advance(steps if self.labels.all() or not affordable else 0) or self._by_linear_program()

    def _on_a_minor(self) -> Witness | None:
        """A witness from a smaller concept inside this one, on which there seems to be no polynomial either."""
        if self.width <= NARROW:
            return None
        rough = np.square(np.maximum(self._reflections.dual[0], 0))
        for minors in (differences(self.labels, rough), faces(self.labels, rough)):
            if (minor := self._most_promising(minors)) is not None:
                proof = _Degree(minor.rest, self.degree - minor.gain, self.budget).settle()
                if isinstance(proof, Witness):
                    return minor.lift_witness(proof)
        return None

    def _most_promising(self, minors: list[Minor]) -> Minor | None:
        minors = minors[: max(2, min(_MINORS, (1 << 17) // len(self.labels)))]
        reflections = Reflections(np.stack([minor.rest for minor in minors]), self.degree - minors[0].gain)
        while minors:
            self.budget.check()
            separated, refuted = reflections.step()
            if refuted.any():
                return minors[refuted.argmax()]
            if separated.any():
                reflections.keep(np.flatnonzero(~separated))
                minors = list(compress(minors, ~separated))
            elif reflections.steps % 8 == 0:
                doubts = reflections.doubts()
                if doubts.min() < _DOUBT or reflections.steps >= _STEPS:
                    return minors[doubts.argmin()]
        return None

    def _by_linear_program(self) -> Polynomial | Witness:
        found = probe(self.grid, self.degree, self.budget)
        return (
            found
            if isinstance(found, Polynomial | Witness)
            else made_exact(self.grid, self.degree, found, self.budget)
        )

    def _polynomial(self) -> Polynomial | None:
        system = GridSystem(self.grid, self.degree)
        weights = rounded(
            real_polynomials(self._reflections.primal, self.labels[None], self.degree)[0, system.places]
            * rounding_scale(system.width)
        )
        if system.violated(weights, 1):
            return None
        if len(self.labels) <= _TIDY_POINTS:
            weights = simplified(weights, lambda coarse: not system.violated(coarse, 1), self.budget)
        return Polynomial.sparse(system.terms, weights)

    def _witness(self) -> Witness | None:
        weights = whole_witnesses(self._reflections.dual, self.labels[None], self.degree)[0]
        if weights.min() < 1 or weights.max() * len(weights) > 2**52:
            return None
        return Witness(self.degree, np.arange(len(weights)), weights.astype(np.int64))
