"""Smaller concepts inside a truth table, whose witnesses lift to witnesses for the whole.

A face fixes one variable. A difference keeps the edges along one variable on which the label flips:
there a separator's difference has the sign of the label, and one degree less.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from oracle.arithmetic.integers import Floats, Ints
from oracle.arithmetic.transforms import halves
from oracle.proof.witness import Witness
from oracle.separate.cube.peeling import Xor
from oracle.separate.grid.grid import Grid
from oracle.separate.grid.search import heaviest_faces, lifted


@dataclass(frozen=True, slots=True)
class Face:
    grid: Grid
    variable: int
    value: int
    gain: int = 0

    @property
    def rest(self) -> Ints:
        return self.grid.fixed(self.variable, self.value).labels

    def lift_witness(self, witness: Witness) -> Witness:
        return lifted(witness, self.grid, self.variable, self.value)


Minor: TypeAlias = Face | Xor


def faces(labels: Ints, rough: Floats) -> list[Minor]:
    """Those that hold most of a rough witness first."""
    grid = Grid.cube(labels)
    return [Face(grid, variable, value) for variable, value in heaviest_faces(grid, rough)]


def differences(labels: Ints, rough: Floats) -> list[Minor]:
    """Those that hold most of a rough witness first."""
    found: list[tuple[float, Minor]] = []
    for variable in range(len(labels).bit_length() - 1):
        low, high = halves(labels, variable)
        rest = (low * (low == -high)).ravel()
        weights = np.minimum(*halves(rough, variable)).ravel()
        found.append((min(weights @ (rest > 0), weights @ (rest < 0)), Xor(rest, variable)))
    return [minor for _, minor in sorted(found, key=lambda entry: -entry[0])]
