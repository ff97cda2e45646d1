"""Build a mixed naive Bayes model with a given linear posterior.

Gaussians with the means m + σ²·θ_class and one variance σ² add θ_class · x to the log-odds, and tables that
are proportional to exp(θ_class, level) add those. The priors absorb the constants. Any m and σ would do; they
are chosen so that the model lies near the rows and has about equal priors, which keeps its numbers small.
"""

import numpy as np

from oracle.answers.classifiers.mixed import Layout, MixedNaiveBayes
from oracle.answers.classifiers.mixed_parts import column_ranges, linear_parts, log_odds_at
from oracle.answers.classifiers.numbers import log_softmax
from oracle.answers.classifiers.posterior import PosteriorClassifier
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.sparse import SparseValues
from oracle.concepts.table import Table
from oracle.construct.posterior import evenly_spread

_SAMPLE_CELLS = 1 << 20
_MOST_STEPS = 16
_RIDGE = 1e-2
_EQUAL_ENOUGH = 1e-4


def construct_mixed(table: Table, posterior: PosteriorClassifier) -> MixedNaiveBayes:
    """It is unchecked. Raises `ArithmeticError` if a number is beyond the range of float64."""
    layout = Layout.of(table.space)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        slopes, levels = (part - part.mean(axis=0) for part in linear_parts(posterior, layout))
        centre, spread = _centre_and_spread(table, layout)
        # A steep column is narrowed, so that its classes' means stay within one spread of each other's mean.
        variances = spread**2 / np.maximum(1, spread * np.abs(slopes).max(axis=0))
        constants = log_odds_at(posterior, layout, centre)[1] - levels[:, layout.starts].sum(axis=1)
        constants += slopes**2 @ variances / 2
        shift, levels = _towards_equal_priors(layout, constants, slopes * spread, levels)
        totals = layout.log_totals(levels)
        logs = constants + slopes @ (spread * shift) + totals.sum(axis=1)
        logs -= logs.max()
        return MixedNaiveBayes(
            table.space,
            table.classes,
            log_softmax(logs),
            levels - np.repeat(totals, layout.sizes, axis=1),
            layout.in_user_units(centre) + (spread * shift + variances * slopes),
            variances,
        )


def _centre_and_spread(table: Table, layout: Layout) -> tuple[Ints, Floats]:
    """About the mean of each numeric column, encoded; and about its standard deviation, in the user's units."""
    values, rows = table.values, len(table.labels)
    lowest, highest = column_ranges(table, layout.numeric)
    widths = np.maximum(highest - lowest, 1)
    # Values are taken as fractions of their column's range, which float64 holds however far that is from 0.
    if isinstance(values, SparseValues):
        scales = np.ones(values.shape[1])
        scales[layout.numeric] = widths
        shares = values.entries.astype(float) / scales[values.columns]
        mean, square = (
            np.bincount(values.columns, shares**n, len(scales))[layout.numeric] / rows for n in (1, 2)
        )
        mean, deviation = mean - (lowest / widths).astype(float), np.sqrt(np.maximum(square - mean**2, 0))
    else:
        sample = values[evenly_spread(rows, 2 + _SAMPLE_CELLS // max(1, values.shape[1]))][:, layout.numeric]
        kind = object if values.dtype == object else float
        shares = ((sample.astype(kind) - lowest.astype(kind)) / widths.astype(kind)).astype(float)
        mean, deviation = shares.mean(axis=0), shares.std(axis=0)
    steps = (mean * 2**20).round().astype(np.int64).astype(object)
    centre = lowest + (widths * steps + 2**19) // 2**20
    return centre, np.maximum(deviation, 1 / np.sqrt(4 * rows)) * layout.in_user_units(widths)


def _towards_equal_priors(
    layout: Layout, constants: Floats, slopes: Floats, levels: Floats
) -> tuple[Floats, Floats]:
    """A shift of the means, in spreads, and new levels, under which the priors are as equal as can be.

    Whatever is added to all classes alike leaves the posterior as it is. These are Gauss–Newton steps on the
    logarithms of the priors, each short enough for the tables to respond about linearly.
    """
    shift = np.zeros(slopes.shape[1])
    for _ in range(_MOST_STEPS):
        totals = layout.log_totals(levels)
        logs = constants + slopes @ shift + totals.sum(axis=1)
        if np.ptp(logs) < _EQUAL_ENOUGH:
            break
        tables = np.exp(levels - np.repeat(totals, layout.sizes, axis=1))
        jacobian = np.hstack([slopes, tables - tables.mean(axis=0)])
        gram = jacobian @ jacobian.T + _RIDGE * np.eye(len(logs))
        step = jacobian.T @ np.linalg.lstsq(gram, logs.mean() - logs)[0]
        step /= max(1, np.abs(step).max(initial=0))
        shift, levels = shift + step[: len(shift)], levels + step[len(shift) :]
    return shift, levels
