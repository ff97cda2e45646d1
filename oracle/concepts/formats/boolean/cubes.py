"""Builds concepts from lists of cubes. A cube has one of the characters 0, 1 and - for each variable.

`on` cubes are positive and `off` cubes negative. If either is None, it is everything that the other is not.
`free` cubes are unlabelled, whatever else covers them.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from oracle.base.arithmetic.integers import Bools
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.concepts.formats.formula.circuit import Circuit
from oracle.concepts.formula import Formula, Op
from oracle.concepts.truth_table import TruthTable

Cubes: TypeAlias = NDArray[np.uint8]

_ZERO, _ONE, _ANY = b"01-"
_WORD_VARIABLES = 6  # the lowest variables share a 64-bit word, so a cube is painted 64 points at a time
_WORD_MASKS = [sum(1 << point for point in range(64) if point >> i & 1) for i in range(_WORD_VARIABLES)]


def from_cubes(
    on: Cubes | None,
    off: Cubes | None,
    free: Cubes,
    variables: tuple[str, ...],
    name: str,
    notes: tuple[str, ...],
) -> TruthTable | Formula:
    """A truth table, if there are few enough variables; else a formula."""
    if len(variables) > TRUTH_TABLE_VARIABLES:
        return _as_formula(on, off, free, variables, name, notes)
    positive = _covered(on) if on is not None else ~_covered(free[:0] if off is None else off)
    negative = ~positive if off is None else _covered(off)
    if len(free):
        labelled = ~_covered(free)
        positive, negative = positive & labelled, negative & labelled
    conflicts = () if on is None or off is None else tuple(np.flatnonzero(positive & negative).tolist())
    return TruthTable(positive.view(np.int8) - negative.view(np.int8), variables, name, conflicts, notes)


def _as_formula(
    on: Cubes | None,
    off: Cubes | None,
    free: Cubes,
    variables: tuple[str, ...],
    name: str,
    notes: tuple[str, ...],
) -> Formula:
    circuit = Circuit()
    nodes = np.array([circuit.variable(variable) for variable in variables])

    def union(cubes: Cubes) -> int:
        products = (np.where(cube == _ONE, nodes, ~nodes)[cube != _ANY].tolist() for cube in cubes)
        return circuit.combine(Op.OR, [circuit.combine(Op.AND, literals) for literals in products])

    if on is None:
        positive, negative = ~union(free[:0] if off is None else off), None
    else:
        positive, negative = union(on), None if off is None else union(off)
    if len(free):
        labelled = ~union(free)
        negative = circuit.combine(Op.AND, [~positive if negative is None else negative, labelled])
        positive = circuit.combine(Op.AND, [positive, labelled])
    return circuit.formula(positive, negative, name=name, notes=notes)


def _covered(cubes: Cubes) -> Bools:
    """For each point, whether some cube holds it."""
    n = cubes.shape[1]
    masks = np.full(len(cubes), 2**64 - 1, np.uint64)
    for marks, ones in zip(cubes.T, _WORD_MASKS, strict=False):
        masks[marks == _ONE] &= np.uint64(ones)
        masks[marks == _ZERO] &= ~np.uint64(ones)
    high = cubes[:, _WORD_VARIABLES:]
    words = np.zeros(1 << high.shape[1], "<u8")
    single = (high != _ANY).all(axis=1)
    np.bitwise_or.at(words, (high[single] == _ONE) @ (1 << np.arange(high.shape[1])), masks[single])
    grid = words.reshape((2,) * high.shape[1])
    index: dict[int, int | slice] = {_ZERO: 0, _ONE: 1, _ANY: slice(None)}
    for marks, mask in zip(high[~single, ::-1], masks[~single], strict=True):
        grid[tuple(index[mark] for mark in marks.tolist())] |= mask
    return np.unpackbits(words.view(np.uint8), count=1 << n, bitorder="little").view(bool)
