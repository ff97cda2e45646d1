"""Small whole numbers for a stack's proofs.

Each proof is scaled and rounded, at one scale after another, until it is a proof again. Only the work depends
on how many scales are tried at once; every table gets the first that serves. No sum of the rounded numbers
reaches 2^24, so float32 is exact.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.arithmetic.transforms import (
    MOMENTS,
    VALUES,
    degrees_of_masks,
    on_each_variable,
    walsh_sums,
    walsh_values,
)

_Completion: TypeAlias = Callable[[Floats, Ints], tuple[Floats, Bools]]
"""From rounded numbers by row, scale and point, and those rows' indices: the proofs, and which of them hold."""

# The largest number in each attempt.
_WEIGHT_SCALES = np.array([1, 2, 3, 4, 6, 9, 14, 20, 30, 45, 70, 100, 200, 400, 1000, 8000], np.float32)
_SPECTRUM_SCALES = np.array([1, 2, 4, 16, 64, 256, 1024, 8192], np.float32)
_POINT_SCALES = np.array([1, 2, 3, 4, 6, 8], np.float32)
_POINTS_AT_ONCE = 1024
"""Fewer points take about as long as this many."""
_FAR = np.float32(2**30)


def small_weights(weights: Floats, labels: Ints) -> Floats:
    """For separators by bit mask. The constant is chosen last, midway between the two classes."""
    not_positive, not_negative = (labels <= 0)[:, None] * _FAR, (labels >= 0)[:, None] * _FAR

    def completed(rounded: Floats, rows: Ints) -> tuple[Floats, Bools]:
        values = on_each_variable(rounded, VALUES)
        least, most = (values + not_positive[rows]).min(axis=2), (values - not_negative[rows]).max(axis=2)
        factors = np.where(least - most == 1, np.float32(2), np.float32(1))  # a whole number must lie between
        rounded *= factors[..., None]
        rounded[..., 0] = (least + most) * factors // -2
        return rounded, least > most

    slopes = weights.copy()
    slopes[:, 0] = 0
    return _coarsest(slopes, _WEIGHT_SCALES, completed, weights)


def small_witnesses(witnesses: Floats, labels: Ints) -> Floats:
    """For witnesses that are positive everywhere. The spectrum is rounded, so that its low degrees stay 0."""

    def completed(rounded: Floats, rows: Ints) -> tuple[Floats, Bools]:
        weights = walsh_values(rounded) * labels[rows, None]
        return weights, weights.min(axis=2) >= 0

    return _coarsest(walsh_sums(witnesses * labels), _SPECTRUM_SCALES, completed, witnesses)


def nearby_witnesses(rough: Floats, labels: Ints, degree: int) -> Floats:
    """Witnesses with a few small weights, from rough ones that tend to them. Where none is near, zeros."""
    low = degrees_of_masks(labels.shape[1].bit_length() - 1) <= degree

    def completed(rounded: Floats, rows: Ints) -> tuple[Floats, Bools]:
        sums = on_each_variable(rounded * labels[rows, None], MOMENTS)
        return rounded, np.logical_not(sums[..., low].any(axis=2))

    return _coarsest(np.maximum(rough, 0) * (labels != 0), _POINT_SCALES, completed, np.zeros(rough.shape))


def _coarsest(numbers: Floats, scales: Floats, completed: _Completion, proofs: Floats) -> Floats:
    """`proofs`, with each row replaced by the first that holds among those from its rounded `numbers`."""
    rows = np.arange(len(numbers))
    numbers = (numbers / np.abs(numbers).max(axis=1, keepdims=True, initial=1)).astype(np.float32)[:, None]
    while len(rows) and len(scales):
        at_once = max(1, _POINTS_AT_ONCE // numbers.size)
        found, holds = completed(np.rint(numbers * scales[:at_once, None]), rows)
        served, scales = np.asarray(holds.any(axis=1)), scales[at_once:]
        if len(done := served.nonzero()[0]):
            proofs[rows[done]] = found[done, holds.argmax(axis=1)[done]]
            if len(done) == len(rows):
                break
            rows, numbers = rows[~served], numbers[~served]
    return proofs
