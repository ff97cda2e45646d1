"""The shift that makes two classes' normalisers agree: equations (14) and (17) of Jaeger (2003).

With P±(x) ∝ exp(−τ·d(x, z) ± p(x)/2), the log-odds are p exactly when both sums are equal. As τ grows
both distributions close in on z, so if p(z) opposes the imbalance at τ = 0, some τ ≥ 0 removes it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from oracle.answers.classifiers.blocks import Block, log_cell_sizes, outer_sum
from oracle.answers.classifiers.numbers import log_sum_exp
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.concepts.space import Space


@dataclass(frozen=True, slots=True)
class Shift:
    """−`rate` times the distance from the point that has the value `centre[a]` on axis a."""

    centre: dict[int, int]
    rate: float


def distances(space: Space, axis: int, centre: int) -> Ints:
    """The distance d of each value of an axis from its `centre`.

    It must be a polynomial in the axis's terms. So for a count it is linear if the centre is at either end,
    and otherwise quadratic.
    """
    offsets = np.abs(np.arange(space.sizes[axis]) - centre)
    if not space.grouped:
        return np.asarray(np.minimum(offsets, 1))
    return np.asarray(offsets if centre in (0, len(offsets) - 1) else offsets**2)


def balance(space: Space, constant: float, blocks: list[Block]) -> Shift:
    """The shift for p = constant + Σ blocks, which must take both signs."""
    halves = [block.values[0] * [[-0.5], [0.5]] + log_cell_sizes(space, block.axes) for block in blocks]
    imbalance = constant + sum(float(np.diff(log_sum_exp(half))[0]) for half in halves)
    if abs(imbalance) < 1e-13:
        return Shift({}, 0.0)
    centre: dict[int, int] = {}
    histograms = []
    for block, half in zip(blocks, halves, strict=True):
        cell = int(block.values.argmin() if imbalance > 0 else block.values.argmax())
        for axis in block.axes:
            cell, centre[axis] = divmod(cell, space.sizes[axis])
        away = outer_sum([distances(space, axis, centre[axis]) for axis in block.axes])
        histograms.append(_by_distance(half, away))
    lengths = [len(steps) for steps, _ in histograms]
    starts = np.cumsum([0, *lengths[:-1]])
    steps, masses = (np.concatenate(parts, axis=-1) for parts in zip(*histograms, strict=True))

    def remaining(rate: float) -> float:
        logs = masses - rate * steps
        logs -= np.repeat(np.maximum.reduceat(logs[0], starts), lengths)
        negative, positive = np.add.reduceat(np.exp(logs), starts, axis=1)
        return float(np.sign(imbalance) * (constant + np.log(positive / negative).sum()))

    return Shift(centre, _root(remaining))


def _by_distance(logs: Floats, away: Ints) -> tuple[Ints, Floats]:
    """The distances that occur, and the logarithm of each class's mass at each."""
    peaks = np.full(away.max() + 1, -np.inf)
    np.maximum.at(peaks, away, logs[0])
    steps = np.flatnonzero(peaks > -np.inf)
    masses = np.array([np.bincount(away, np.exp(row - peaks[away]))[steps] for row in logs])
    return steps, np.log(masses) + peaks[steps]


def _root(function: Callable[[float], float]) -> float:
    """A zero of a function that is positive at 0 and tends to a value of at most 0, by the Illinois rule."""
    low, at_low, high = 0.0, function(0.0), 1.0
    while (at_high := function(high)) > 1e-13 and high < 4096:
        low, at_low, high = high, at_high, 2 * high
    for _ in range(200):
        if abs(at_high) <= 1e-13 or at_low * at_high > 0 or math.isclose(low, high, rel_tol=1e-15):
            break
        guess = high - at_high * (high - low) / (at_high - at_low)
        at_guess = function(guess)
        low, at_low = (high, at_high) if at_guess * at_high < 0 else (low, at_low / 2)
        high, at_high = guess, at_guess
    return high
