"""Whether each coefficient that has no finite estimate has the same sign in every direction.

One direction gives it some sign. Ask for another that gives it the opposite one: the system has a solution,
which shows that the coefficient is indeterminate, or a dependency, which proves the sign (Farkas's lemma).
"""

from dataclasses import dataclass, replace

import numpy as np

from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import Ints, integers, primitive, product
from oracle.base.limits import Budget
from oracle.search.linear.row_generation import decide
from oracle.search.linear.system import Separator
from oracle.studies.separation.overlap import Face, scaled_columns
from oracle.studies.separation.result import Estimate


class Signs:
    """What is known of each coefficient, by its place among the weights. It outlives a `LimitError`.

    `directions` gathers those that show some coefficients to be indeterminate. If `forms` are given, the
    coefficients are not the weights themselves, but these linear functions of them.
    """

    def __init__(self, face: Face, direction: Ints | None, forms: Ints | None = None) -> None:
        self._face, self._forms, self.directions = face, forms, list[Ints]()
        self._free = self._coefficients(face.free)
        self.estimates = [Estimate.UNDECIDED if row.any() else Estimate.FINITE for row in self._free]
        self.proofs: dict[int, Witness] = {}
        if direction is not None:
            self._add(direction)

    def settle(self, budget: Budget) -> None:
        """Where there is room to reverse signs, many are tried at once: twice as many after each success."""
        if not self._undecided():
            return
        face = replace(self._face, pairs=replace(self._face.pairs, budget=budget))
        signs, batch = np.sign(self._coefficients(self.directions[0])), 1
        leads = face.pairs.leads(self.directions[0], face.is_open)
        closest = face.open[np.argsort(leads, kind="stable")[: 4 * face.width + 20]].tolist()
        peaks = scaled_columns(face.rows(closest))[1]
        while chosen := self._undecided()[:batch]:
            reversals = integers(
                _in_scale(-int(signs[j]) * self._free[j].astype(object), peaks) for j in chosen
            )
            face.seen.clear()
            found = decide(_Reversed(face, reversals, closest), face.pairs.budget)
            if isinstance(found, Separator):
                self._add(face.weights(found.weights))
                batch, closest = 2 * batch, sorted(face.seen)
                continue
            keys, batch = np.array(found.keys), max(1, batch // 4)
            if len(used := keys[keys < 0]) == 1:
                j = chosen[used[0]]
                self.estimates[j] = Estimate.PLUS_INFINITY if signs[j] > 0 else Estimate.MINUS_INFINITY
                self.proofs[j] = face.pairs.witness(keys[keys >= 0], primitive(found.weights[keys >= 0]))

    def _coefficients(self, weights: Ints) -> Ints:
        return weights if self._forms is None else product(self._forms, weights)

    def _undecided(self) -> list[int]:
        return [j for j, estimate in enumerate(self.estimates) if estimate is Estimate.UNDECIDED]

    def _add(self, direction: Ints) -> None:
        self.directions.append(direction)
        first, latest = self._coefficients(self.directions[0]), self._coefficients(direction)
        for j in self._undecided():
            if int(latest[j]) * int(first[j]) <= 0:
                self.estimates[j] = Estimate.INDETERMINATE


def _in_scale(row: Ints, peaks: Ints) -> Ints:
    """Beside rows of long decimals, floating point would take a row of small numbers for 0."""
    return np.asarray(row << min(peaks[row != 0] // np.abs(row[row != 0])).bit_length())


@dataclass(frozen=True)
class _Reversed:
    """The face's `System` with more rows, whose keys are their negative indices in `reversals`."""

    face: Face
    reversals: Ints
    start: list[int]

    @property
    def width(self) -> int:
        return self.face.width

    def seeds(self) -> list[int]:
        return [*range(-len(self.reversals), 0), *self.start]

    def rows(self, keys: list[int]) -> Ints:
        own, others = [key for key in keys if key < 0], [key for key in keys if key >= 0]
        places = np.argsort(np.array(keys) >= 0, kind="stable").argsort()
        return np.asarray(np.vstack([self.reversals[own], self.face.rows(others)])[places])

    def violated(self, weights: Ints, most: int) -> list[int]:
        own = np.flatnonzero(product(self.reversals, weights) <= 0)[:most] - len(self.reversals)
        return list(own.tolist()) or self.face.violated(weights, most)
