"""Naive Bayes on categorical and numeric columns together."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oracle.answers.classifiers.base import Classifier, free_parameters, row_blocks
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.arithmetic.sparse import Points
from oracle.base.errors import InputError
from oracle.concepts.space import Space


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a table's columns are in the arrays of a `MixedNaiveBayes`.

    Attributes:
        numeric, categorical: the indices of the columns of each kind.
        units: for each numeric column, 10^places: what 1 is in an encoded point.
        sizes, starts: for each categorical column, its number of levels, and the place of the first of them.
    """

    numeric: Ints
    categorical: Ints
    units: Ints
    sizes: Ints
    starts: Ints

    @classmethod
    def of(cls, space: Space) -> "Layout":
        sizes = np.array(space.sizes, np.int64)
        units = np.array([10**column.places for column in space.columns or () if column.numeric], object)
        levels = sizes[sizes > 0]
        return cls(np.flatnonzero(sizes == 0), np.flatnonzero(sizes), units, levels, np.cumsum(levels) - levels)

    def in_user_units(self, values: Ints) -> Floats:
        """Encoded values of the numeric columns, which are the last axis. May raise `OverflowError`."""
        return np.asarray(values / (self.units if values.dtype == object else self.units.astype(float)), float)

    def log_totals(self, logs: Floats) -> Floats:
        """log Σ exp over the levels of each categorical column."""
        peaks = np.maximum.reduceat(logs, self.starts, axis=1)
        sums = np.add.reduceat(np.exp(logs - np.repeat(peaks, self.sizes, axis=1)), self.starts, axis=1)
        return np.asarray(np.log(sums) + peaks)


@dataclass(frozen=True, eq=False)
class MixedNaiveBayes(Classifier):
    """Within a class the columns are independent: a categorical one has a table and a numeric one a Gaussian.

    Attributes:
        log_probabilities: log P(level | class), with a row for each class. The levels of all the categorical
            columns follow one another; `tables` takes them apart.
        means: a row for each class, and a column for each numeric column.
        variances: one for each numeric column, which the classes share.
    """

    log_probabilities: Floats
    means: Floats
    variances: Floats

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.space)

    @property
    def log_tables(self) -> dict[str, Floats]:
        """For each categorical column, by name, log P(level | class) with a row for each class."""
        places = zip(self.layout.categorical, self.layout.starts, self.layout.sizes, strict=True)
        return {self.space.variables[i]: self.log_probabilities[:, at : at + size] for i, at, size in places}

    @property
    def tables(self) -> dict[str, Floats]:
        """The same as probabilities."""
        return {name: np.exp(logs) for name, logs in self.log_tables.items()}

    @property
    def gaussians(self) -> dict[str, tuple[Floats, float]]:
        """For each numeric column, by name, the mean of each class and the variance."""
        columns = zip(self.layout.numeric, self.means.T, self.variances.tolist(), strict=True)
        return {self.space.variables[i]: (means, variance) for i, means, variance in columns}

    @property
    def parameter_count(self) -> int:
        return free_parameters(len(self.classes), len(self.space.factors), shared=self.variances.size)

    def joint(self, points: Points) -> Floats:
        """log P(x, class) at encoded points."""
        return np.asarray(self._log_likelihoods(points) + self.log_priors)

    def _log_likelihoods(self, points: Points) -> Floats:
        """A block of rows at a time, so that sparse ones are never all written out."""
        blocks = row_blocks(points, len(self.classes) * len(self.space.variables))
        return np.concatenate([self._of_block(np.asarray(block)) for block in blocks])

    def _of_block(self, points: Ints) -> Floats:
        layout = self.layout
        try:
            with np.errstate(over="raise"):
                offsets = layout.in_user_units(points[:, layout.numeric])[:, None] - self.means
                distances = np.square(offsets / np.sqrt(self.variances)).sum(axis=2)
        except (OverflowError, FloatingPointError):
            raise InputError("a value is too large for a classifier in float64") from None
        levels = points[:, layout.categorical].astype(np.int64) + layout.starts
        volume = (math.log(math.tau) + np.log(self.variances)).sum()
        return np.asarray(self.log_probabilities[:, levels].sum(axis=2).T - (distances + volume) / 2)
