"""The search on a cube that no reduction shrinks.

The spectral search settles most degrees outright. Where it stalls, its rough witness says which smaller
concepts inside the cube to try instead, and only what is still open goes to a linear program.
"""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import compress

import numpy as np

from oracle.arithmetic.integers import FLOAT_EXACT, Ints
from oracle.arithmetic.transforms import degrees_of_masks, walsh_sums
from oracle.errors import LimitError
from oracle.limits import Budget
from oracle.proof.finder import Finder
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.bounds import Bounds
from oracle.separate.cube.minors import Minor, differences, faces
from oracle.separate.cube.spectral import Reflections, real_polynomials, rounding_scale, whole_witnesses
from oracle.separate.cube.witness_repair import MOST_ZEROS, witness_with_zeros
from oracle.separate.grid.grid import Grid, GridSystem
from oracle.separate.grid.search import is_narrow, made_exact, probe, program_bytes
from oracle.separate.linear.rounding import rounded, simplified

_PATIENCE = 400
"""Steps of the spectral search before other means are tried. Thin margins commonly take 200 to 400."""
_DOUBT = 0.03
"""Below this, `Reflections.doubts` is taken to mean that there is no polynomial."""
_MINORS = 6
_CHEAP_WIDTH, _DEAR_WIDTH = 1200, 4000
"""Numbers of terms at which a linear program takes about a second, and about ten."""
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
        if (proof := attempt.begin() or attempt.resolve_thin_margin()) is None:
            unsettled = {degree: attempt}
        else:
            bounds.record(proof)
        degree += 1
    while not bounds.settled:
        degree = (bounds.upper or 0) - 1
        try:
            bounds.record((unsettled.pop(degree, None) or _Attempt(labels, degree, budget)).settle())
        except LimitError:  # if the last step was only foreseen to pass a limit, there is time for lower ones
            with suppress(LimitError):
                while bounds.lower < degree and not bounds.settled:
                    budget.check()
                    bounds.record(_Attempt(labels, bounds.lower, budget).settle())
            if not bounds.settled:
                raise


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
        if is_narrow(self.width, len(self.labels)):
            return self._by_linear_program()
        for steps in range(24, _PATIENCE + 1, 8):
            proof = self._advance(steps)
            if proof is not None or self.reflections.doubts()[0] < _DOUBT:
                break
        return proof

    def resolve_thin_margin(self) -> Polynomial | Witness | None:
        """If neither proof is in sight, higher degrees will be as slow; so a cheap linear program decides."""
        if self.width > _CHEAP_WIDTH or self.reflections.doubts()[0] < _DOUBT:
            return None
        return self._by_linear_program()

    def settle(self) -> Polynomial | Witness:
        proof = None if self.reflections.steps else self.begin()
        if proof is None and self.width > _DEAR_WIDTH:  # a minor's witness is smaller, but may be dear too
            proof = self._witness_with_zeros()
        if (proof := proof or self._on_a_minor()) is not None:
            return proof
        # Further steps get about the time that the linear program would take.
        affordable = program_bytes(self.width) <= self.budget.memory
        allowed = self.width**3 / 400 / (len(self.labels) + 4000) if affordable else math.inf
        while self.reflections.steps < allowed:
            until = min(allowed, max(_PATIENCE, 2 * self.reflections.steps))
            if (proof := self._advance(until) or self._witness_with_zeros()) is not None:
                return proof
        return self._by_linear_program()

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
        kinds = differences(self.labels, rough), faces(self.labels, rough)
        size = max(2, min(_MINORS, (1 << 17) // len(self.labels)))
        # Where a witness is forming that no linear program could make exact, every minor gets its turn.
        thorough = self.width > _DEAR_WIDTH and self.reflections.doubts()[0] < _DOUBT
        for start in range(0, len(self.grid.sizes) if thorough else 1, size):
            for minors in kinds:
                if (minor := self._most_promising(minors[start : start + size])) is not None:
                    proof = _Attempt(minor.rest, self.degree - minor.gain, self.budget).settle()
                    if isinstance(proof, Witness):
                        return replace(minor.lift_witness(proof), method=proof.method)
        return None

    def _most_promising(self, minors: list[Minor]) -> Minor | None:
        """Race them, dropping each that turns out to be separable."""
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
        return Polynomial.sparse(system.terms, weights, Finder.SPECTRAL)

    def _witness_with_zeros(self) -> Witness | None:
        """Fix the rough witness at 0 where it has all but vanished, and let it settle on the rest."""
        if self.reflections.doubts()[0] > _DOUBT / 10:
            return None
        dual = self.reflections.dual[0]
        labels = self.labels * (dual > 1e-3 * dual.mean())
        zeros = np.flatnonzero(labels == 0)
        if len(zeros) > max(min(MOST_ZEROS, self.width // 2), len(labels) // 32):
            return None
        rest = Reflections(labels[None], self.degree)
        for _ in range(max(self.reflections.steps, _PATIENCE)):
            self.budget.check()
            rest.step()
            dual = rest.dual[0]
            if np.min(dual, where=labels != 0, initial=1) > 50 * np.abs(dual[zeros]).max(initial=0):
                return witness_with_zeros(labels, self.degree, dual, zeros, self.budget)
        return None

    def _witness(self) -> Witness | None:
        weights = whole_witnesses(self.reflections.dual, self.labels[None], self.degree)[0]
        if weights.min() < 1 or weights.max() * len(weights) ** 0.5 >= FLOAT_EXACT:
            return None
        return Witness(self.degree, np.arange(len(weights)), weights.astype(np.int64), method=Finder.SPECTRAL)
