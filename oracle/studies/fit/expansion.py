"""Writes a fitted classifier out as explicit terms in the user's units, so that it needs no training row.

Each scaled column is a linear function of the factors. So 1 + x·z is one too, for each anchor z, and the
multinomial theorem gives the coefficients of its k-th power.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.sparse import csr_array

from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.concepts.space import Space
from oracle.studies.fit.features import Scorer
from oracle.studies.fit.layout import Layout, Matrix, dense_columns
from oracle.studies.fit.model import Factor, FittedModel, FittedTerm
from oracle.studies.fit.sample import Sample

MOST_TERMS, MOST_COEFFICIENTS = 60_000, 300_000
"""Products are written out only up to these numbers, which make about 10 MB of JSON."""

_FARTHEST_ORIGIN = 20
"""A column whose mean is more standard deviations than this from 0 is measured from near its mean."""
_LARGEST_EXPONENT = 20
_BLOCK_STEMS = 1000


@dataclass(frozen=True, eq=False)
class Expansion:
    """The factors of a sample, and how its scaled columns are made of them.

    Attributes:
        axes: for each scaled column, the column of the cells that it comes from.
        makeup: a row for each scaled column, with its coefficient on each factor and last on the constant.
        flags: for each factor, whether it is 0 or 1 and so equals its own square.
        rivals: for each factor, a number that it shares with those that are never 1 together with it.
    """

    factors: tuple[Factor, ...]
    classes: int
    axes: Ints
    makeup: csr_array
    flags: Bools
    rivals: Ints

    @classmethod
    def of(cls, space: Space, layout: Layout, cells: Matrix, sample: Sample) -> Expansion:
        """Find the factors. A categorical column has one for each level but the first, as in a `Space`."""
        scaling, factors, entries = sample.scaling, dict[Factor, int](), list[tuple[int, int, float]]()
        width = len(layout.axes)
        axes = layout.axes[np.append(np.arange(width), scaling.gapped)][scaling.varying]
        values = [value for own in layout.levels.values() for value in own.tolist()]
        spreads = np.sqrt(sample.rows.mean_squares(sample.shares)) * scaling.units
        is_flag = np.asarray((cells != 0).sum(axis=0) == (cells == 1).sum(axis=0))
        for j, (place, axis) in enumerate(zip(scaling.varying.tolist(), axes.tolist(), strict=True)):
            levels, constant = space.all_columns[axis].levels, 0.0
            if place >= width:
                parts = {Factor(axis, missing=True): 1.0}
            elif place < len(layout.numbers) and levels:
                parts = {Factor(axis, levels[1]): 1.0}
            elif place < len(layout.numbers):
                factor = _number(axis, float(scaling.fills[place]), float(spreads[j]))
                parts, constant = {factor: factor.unit}, factor.origin
            elif (value := int(values[place - len(layout.numbers)])) or not levels:
                parts = {Factor(axis, levels[value] if levels else str(value)): 1.0}
            else:
                parts, constant = {Factor(axis, level): -1.0 for level in levels[1:]}, 1.0
            entries += [
                (j, factors.setdefault(factor, len(factors)), weight / scaling.units[j])
                for factor, weight in parts.items()
            ]
            entries.append((j, -1, constant / scaling.units[j] - scaling.centre[j]))
        ordered = sorted(factors, key=lambda factor: factor.column)
        renumbered = np.append(np.argsort([factors[factor] for factor in ordered]), len(ordered)).astype(
            np.int64
        )
        rows, places, weights = np.reshape(entries, (-1, 3)).T
        makeup = csr_array(
            (weights, (rows.astype(np.int64), renumbered[places.astype(np.int64)])),
            (len(axes), len(ordered) + 1),
        )
        exclusive = [factor.missing or factor.level is not None for factor in ordered]
        flags = [own or (is_flag[f.column] and not f.origin) for own, f in zip(exclusive, ordered, strict=True)]
        rivals = [
            f.column if own else -1 - at for at, (own, f) in enumerate(zip(exclusive, ordered, strict=True))
        ]
        return cls(
            tuple(ordered), len(sample.counts), axes, makeup, np.array(flags, bool), np.array(rivals, np.int64)
        )

    @property
    def highest_order(self) -> int:
        """The order beyond which there is no new term, or a large number if some column has powers."""
        return len(set(self.rivals.tolist())) if self.flags.all() else 1 << 30

    def can_write(self, order: int, columns: Ints | None = None) -> bool:
        """Whether the products of an order are few enough to write out: of all scaled columns, or of some."""
        terms = math.comb(len(self._factors_in(columns)) + order, order)
        return terms <= MOST_TERMS and terms * (self.classes - 1) <= MOST_COEFFICIENTS

    def columns_of(self, sets: Iterable[tuple[int, ...]], order: int) -> Ints:
        """Return the scaled columns for as many of these sets of axes as can be written out at an order."""
        chosen = np.zeros(len(self.axes), bool)
        for axes in sets:
            if self.can_write(order, np.flatnonzero(more := chosen | np.isin(self.axes, axes))):
                chosen = more
        return np.flatnonzero(chosen)

    def _factors_in(self, columns: Ints | None) -> Ints:
        used = np.unique((self.makeup if columns is None else self.makeup[columns]).indices)
        return np.asarray(used[used < len(self.factors)])

    def model(self, scorer: Scorer) -> FittedModel:
        """Return the same classifier as explicit terms, lowest first."""
        width, constant = max(1, scorer.order), len(self.factors)
        weights = scorer.weights if scorer.anchors is None else scorer.linear
        linear = np.zeros((constant + 1, self.classes)) if weights is None else self.makeup.T @ weights
        linear[-1] += scorer.intercepts
        terms = np.full((constant + 1, width), constant)
        terms[:, 0] = np.arange(constant + 1)
        if scorer.anchors is not None:
            products, coefficients = self._powers(scorer)
            terms, linear = np.vstack([terms, products]), np.vstack([linear, coefficients])
        terms, places = np.unique(terms, axis=0, return_inverse=True)
        sums = np.zeros((len(terms), self.classes - 1))
        np.add.at(sums, places.ravel(), linear[:, 1:] - linear[:, :1])
        sizes = (terms < constant).sum(axis=1)
        kept = [at for at in np.argsort(sizes, kind="stable") if not sizes[at] or sums[at].any()]
        written = zip(terms[kept].tolist(), sizes[kept].tolist(), sums[kept].tolist(), strict=True)
        return FittedModel(
            self.factors if scorer.order else (),
            tuple(FittedTerm(tuple(term[:size]), tuple(own)) for term, size, own in written),
        )

    def _powers(self, scorer: Scorer) -> tuple[Ints, Floats]:
        """Multiply out the kernel. Each term is a sorted row of factors, padded with the constant's number."""
        assert scorer.anchors is not None
        columns, scale = scorer.focus or (None, 1)
        order, used = scorer.order, np.append(self._factors_in(columns), len(self.factors))
        makeup = (self.makeup if columns is None else self.makeup[columns])[:, used] * scale
        bases = (dense_columns(scorer.anchors.matrix, slice(None)) - scorer.anchors.offset) @ makeup / 2
        bases[:, -1] += 0.5
        stems = np.array(list(combinations_with_replacement(range(len(used)), order - 1)))
        terms, coefficients = [], []
        for block in np.array_split(stems, 1 + len(stems) // _BLOCK_STEMS):
            products = math.prod((bases[:, place] for place in block.T), start=np.ones((len(bases), 1)))
            sums = np.stack([products.T @ (bases * own[:, None]) for own in scorer.weights.T], axis=2)
            stem, last = np.nonzero(block[:, -1:] <= np.arange(len(used)))
            terms.append(used[np.column_stack([block[stem], last])])
            coefficients.append(sums[stem, last])
        return self._reduced(np.vstack(terms), np.vstack(coefficients))

    def _reduced(self, terms: Ints, coefficients: Floats) -> tuple[Ints, Floats]:
        """Count each term's orderings, drop products of two levels of a column, and unsquare the flags."""
        constant, order = len(self.factors), terms.shape[1]
        repeated, runs = np.zeros(terms.shape, bool), np.ones(terms.shape)
        repeated[:, 1:] = terms[:, 1:] == terms[:, :-1]
        for place in range(1, order):
            runs[:, place] += repeated[:, place] * runs[:, place - 1]
        coefficients = coefficients * (math.factorial(order) / runs.prod(axis=1))[:, None]
        rivals, possible = np.append(self.rivals, -1 - constant)[terms], np.ones(len(terms), bool)
        for a, b in combinations_with_replacement(range(order), 2):
            possible &= (rivals[:, a] != rivals[:, b]) | (terms[:, a] == terms[:, b])
        terms = np.where(repeated & np.append(self.flags, True)[terms], constant, terms)
        return np.sort(terms[possible], axis=1), coefficients[possible]


def _number(axis: int, mean: float, spread: float) -> Factor:
    exponent = math.floor(math.log10(spread)) if spread else 0
    origin = round(mean, -exponent) if abs(mean) > _FARTHEST_ORIGIN * spread else 0.0
    return Factor(
        axis, origin=origin, unit=10.0**exponent if abs(exponent) > _LARGEST_EXPONENT else 1.0, fill=mean
    )
