"""The search on a cube that no reduction shrinks.

The spectral search settles most degrees outright. Where it stalls, its rough witness says which faces of
the cube to try instead, and only what is still open goes to a linear program.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from oracle.concept.integers import Floats, Ints
from oracle.concept.transforms import degrees_of_masks, walsh_sums
from oracle.limits import Budget
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.bounds import Bounds
from oracle.separate.grid import Grid, GridSystem
from oracle.separate.grid_search import NARROW, heaviest_faces, lifted, probe, refute
from oracle.separate.rounding import rounded, simplified
from oracle.separate.spectral import Reflections, rounding_scale

_FIRST_STEPS = 40
_FIRST = np.zeros(1, np.int64)
_TIDY_POINTS = 1 << 14


def search_core(labels: Ints, bounds: Bounds, budget: Budget) -> None:
    if bounds.asked is not None:
        bounds.record(_Degree(labels, bounds.asked, budget).settle())
        return
    open_degrees: dict[int, _Degree] = {}
    degree = max(bounds.lower, _likely_degree(labels))
    while bounds.upper is None:
        attempt = open_degrees[degree] = _Degree(labels, degree, budget)
        if (proof := attempt.advance(_FIRST_STEPS)) is not None:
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
        self.width = sum(
            math.comb(self._reflections.n, d) for d in range(min(self.degree, self._reflections.n) + 1)
        )

    def advance(self, until: float) -> Polynomial | Witness | None:
        """Run the spectral search up to this many steps in all."""
        if self.width <= NARROW and len(self.labels) <= 128:
            found = probe(self.grid, self.degree, self.budget)
            return found if isinstance(found, Polynomial | Witness) else None
        while self._reflections.steps < until:
            self.budget.check()
            separated, refuted = self._reflections.step()
            if (
                proof := self._polynomial() if separated[0] else self._witness() if refuted[0] else None
            ) is not None:
                return proof
        return None

    def settle(self) -> Polynomial | Witness:
        if (proof := self.advance(_FIRST_STEPS) or self._on_a_face()) is not None:
            return proof
        # Spend on further steps about what the linear program would cost.
        affordable = 24 * self.width**2 <= self.budget.memory
        if (
            proof := self.advance(self.width**3 / 200 / (len(self.labels) + 4000) if affordable else math.inf)
        ) is not None:
            return proof
        return self._by_linear_program()

    def _on_a_face(self) -> Witness | None:
        """Follow the heaviest faces down while they stay open, then try the smallest first."""
        if self.width <= 2 * NARROW:
            return None
        for axis, value in heaviest_faces(self.grid, self._rough_witness())[:2]:
            face = _Degree(self.grid.fixed(axis, value).labels, self.degree, self.budget)
            proof = face.advance(_FIRST_STEPS) or face._on_a_face()
            if proof is None and face.width <= 1200:
                proof = face._by_linear_program()
                if isinstance(proof, Polynomial):
                    return None
            if isinstance(proof, Witness):
                return lifted(proof, self.grid, axis, value)
            if proof is None:
                return None
        return None

    def _by_linear_program(self) -> Polynomial | Witness:
        found = probe(self.grid, self.degree, self.budget)
        return (
            found
            if isinstance(found, Polynomial | Witness)
            else refute(self.grid, self.degree, found, self.budget)
        )

    def _rough_witness(self) -> Floats:
        return np.square(np.maximum(self._reflections.dual[0], 0))

    def _polynomial(self) -> Polynomial | None:
        system = GridSystem(self.grid, self.degree)
        weights = rounded(
            self._reflections.polynomials(_FIRST)[0, system.places] * rounding_scale(system.width)
        )
        if system.violated(weights, 1):
            return None
        if len(self.labels) <= _TIDY_POINTS:
            weights = simplified(weights, lambda coarse: not system.violated(coarse, 1), self.budget)
        return Polynomial.sparse(system.terms, weights)

    def _witness(self) -> Witness | None:
        weights = self._reflections.witnesses(_FIRST)[0]
        if weights.min() < 1 or weights.max() * len(weights) > 2**52:
            return None
        return Witness(self.degree, np.arange(len(weights)), weights.astype(np.int64))
