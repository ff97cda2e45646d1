"""The search on a cube that no reduction shrinks.

The spectral search settles most degrees outright. Where it stalls, its rough witness says which smaller
concepts inside the cube to try instead, and only what is still open goes to a linear program.
"""

import math
from itertools import compress

import numpy as np

from oracle.concept.integers import FLOAT_EXACT, Ints
from oracle.concept.transforms import degrees_of_masks, walsh_sums
from oracle.limits import Budget
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.bounds import Bounds
from oracle.separate.grid import Grid, GridSystem
from oracle.separate.grid_search import NARROW, made_exact, probe, program_bytes
from oracle.separate.minors import Minor, differences, faces
from oracle.separate.rounding import rounded, simplified
from oracle.separate.spectral import Reflections, real_polynomials, rounding_scale, whole_witnesses

_PATIENCE = 400
"""Steps of the spectral search before other means are tried. Thin margins commonly take 200 to 400."""
_DOUBT = 0.03
"""Below this, `Reflections.doubts` is taken to mean that there is no polynomial."""
_MINORS = 6
_TIDY_POINTS = 1 << 16


def search_core(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    """Go up to a degree that has a polynomial, then down to one that has a witness."""
    if bounds.asked is not None:
        bounds.record(_Attempt(labels, bounds.asked, budget).settle())
        return
    degree = max(bounds.lower, _likely_degree(labels))
    unsettled: dict[int, _Attempt] = {}
    while bounds.upper is None:
        attempt = _Attempt(labels, degree, budget)
        if (proof := attempt.begin()) is None:
            unsettled = {degree: attempt}
        else:
            bounds.record(proof)
        degree += 1
    while not bounds.settled:
        degree = (bounds.upper or 0) - 1
        bounds.record((unsettled.pop(degree, None) or _Attempt(labels, degree, budget)).settle())


def _likely_degree(labels: Ints) -> int:
    """The spectrum's median degree, less what unlabelled points save. Only the running time depends on it."""
    n = len(labels).bit_length() - 1
    if n <= 8:
        return 0
    weights = np.cumsum(np.bincount(degrees_of_masks(n), np.square(walsh_sums(labels.astype(np.float32)))))
    return int(np.searchsorted(weights, 0.45 * weights[-1] * np.count_nonzero(labels) / len(labels)))


class _Attempt:
    """The question of one degree on one cube."""

    def __init__(self, labels: Ints, degree: int, budget: Budget) -> None:
        self.labels, self.degree, self.budget = labels, degree, budget
        self.grid = Grid.cube(labels)
        self.width = int(np.count_nonzero(degrees_of_masks(len(self.grid.sizes)) <= degree))
        self.reflections = Reflections(labels[None], degree)

    def begin(self) -> Polynomial | Witness | None:
        """What comes cheaply. This gives up early if a witness seems to be forming."""
        if self.width <= NARROW:
            return self._by_linear_program()
        for steps in range(24, _PATIENCE + 1, 8):
            proof = self._advance(steps)
            if proof is not None or self.reflections.doubts()[0] < _DOUBT:
                break
        return proof

    def settle(self) -> Polynomial | Witness:
        if (proof := (None if self.reflections.steps else self.begin()) or self._on_a_minor()) is not None:
            return proof
        if program_bytes(self.width) <= self.budget.memory:
            # Further steps get about the time that the linear program would take.
            steps = self.width**3 / 400 / (len(self.labels) + 4000)
        else:
            steps = math.inf
        return self._advance(steps) or self._by_linear_program()

    def _advance(self, until: float) -> Polynomial | Witness | None:
        while self.reflections.steps < until:
            self.budget.check()
            separated, refuted = self.reflections.step()
            proof = self._polynomial() if separated[0] else self._witness() if refuted[0] else None
            if proof is not None:
                return proof
        return None

    def _on_a_minor(self) -> Witness | None:
        """A witness from a smaller concept inside this one, on which there seems to be no polynomial either."""
        rough = np.square(np.maximum(self.reflections.dual[0], 0))
        for kind in (differences, faces):
            if (minor := self._most_promising(kind(self.labels, rough))) is not None:
                proof = _Attempt(minor.rest, self.degree - minor.gain, self.budget).settle()
                if isinstance(proof, Witness):
                    return minor.lift_witness(proof)
        return None

    def _most_promising(self, minors: list[Minor]) -> Minor | None:
        """Race the first few, dropping each that turns out to be separable."""
        minors = minors[: max(2, min(_MINORS, (1 << 17) // len(self.labels)))]
        race = Reflections(np.stack([minor.rest for minor in minors]), self.degree - minors[0].gain)
        while minors:
            self.budget.check()
            separated, refuted = race.step()
            if refuted.any():
                return minors[refuted.argmax()]
            if separated.any():
                race.keep(np.flatnonzero(~separated))
                minors = list(compress(minors, ~separated))
            elif race.steps % 8 == 0 and ((doubts := race.doubts()).min() < _DOUBT or race.steps >= _PATIENCE):
                return minors[doubts.argmin()]
        return None

    def _by_linear_program(self) -> Polynomial | Witness:
        found = probe(self.grid, self.degree, self.budget)
        if isinstance(found, Polynomial | Witness):
            return found
        return made_exact(self.grid, self.degree, found, self.budget)

    def _polynomial(self) -> Polynomial | None:
        system = GridSystem(self.grid, self.degree)
        real = real_polynomials(self.reflections.primal, self.labels[None], self.degree)[0, system.places]
        weights = rounded(real * rounding_scale(system.width))
        if system.violated(weights, 1):
            return None
        if len(self.labels) <= _TIDY_POINTS:
            weights = simplified(weights, lambda coarse: not system.violated(coarse, 1), self.budget)
        return Polynomial.sparse(system.terms, weights)

    def _witness(self) -> Witness | None:
        weights = whole_witnesses(self.reflections.dual, self.labels[None], self.degree)[0]
        if weights.min() < 1 or weights.max() * len(weights) ** 0.5 >= FLOAT_EXACT:
            return None
        return Witness(self.degree, np.arange(len(weights)), weights.astype(np.int64))
