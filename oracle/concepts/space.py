"""The space that a concept lives in, which gives points and terms their meaning.

A point has one integer per *axis*, and a term is a product of *factors*:

| space | axis | a point holds | factors | a repeated factor |
|---|---|---|---|---|
| Boolean | variable | 0 or 1 | the variable | not allowed |
| table | categorical column | the level's index | an indicator for each level but the first | not allowed |
| table | numeric column | the value × 10^places | the value | a power |
| groups | group | c, the count of true members | the count | j times means C(c, j) |

Factors are numbered in the order of their axes.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, combinations, groupby, islice, product
from typing import Any, TypeAlias

import numpy as np

from oracle.base.arithmetic.integers import INT64_SAFE, Bools, Ints, binomials, holding, integers, largest
from oracle.base.arithmetic.sparse import Points, SparseValues
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.concepts.reading import Reading, ReadingRules
from oracle.concepts.terms import Term

Classes: TypeAlias = tuple[int, ...] | tuple[str, ...]
BOOLEAN_CLASSES: Classes = (0, 1)
"""The classes of a truth table or a formula: negative, then positive. A table's classes have names."""

BINARY_LEVELS = ("0", "1")
"""A column with just these levels is a Boolean variable."""


@dataclass(frozen=True, slots=True)
class Column:
    """A table's column: categorical if it has `levels` (sorted); else numeric, with decimal `places`.

    A binary column that the reader added `indicates` a numeric one, by name: it is 1 in the rows where that
    column had no value, and was given 0.
    """

    name: str
    levels: tuple[str, ...] = ()
    places: int = 0
    indicates: str | None = None

    @property
    def numeric(self) -> bool:
        return not self.levels


@dataclass(frozen=True, slots=True)
class Group:
    """Interchangeable variables, by index. A member that is also in `negated` counts when it is false."""

    members: tuple[int, ...]
    negated: tuple[int, ...] = ()


def counts_of(groups: Sequence[Group], rows: Ints) -> Ints:
    """For each row of 0/1 variables, how many members of each group count as true."""
    if not groups:
        return np.zeros((len(rows), 0), np.int64)
    flips = np.zeros(rows.shape[1], np.int64)
    flips[[member for group in groups for member in group.negated]] = 1
    members = [member for group in groups for member in group.members]
    starts = np.cumsum([0, *(len(group.members) for group in groups[:-1])])
    return np.add.reduceat((rows ^ flips)[:, members], starts, axis=1)


@dataclass(frozen=True)
class Space:
    """Boolean `variables`; or a table's `columns`, which they name; or `groups` of those variables.

    A variable that is in no group is irrelevant to the concept. A table's `reading` says how cells become
    points. Exactly one of `boolean`, `tabular` and `grouped` is true.

    `rules` are worked out when a result is loaded, if its source needs unusual ones. They are never written.
    """

    variables: tuple[str, ...]
    columns: tuple[Column, ...] | None = None
    groups: tuple[Group, ...] | None = None
    reading: Reading | None = field(default=None, compare=False, repr=False)
    rules: ReadingRules | None = field(default=None, compare=False, repr=False)

    @property
    def boolean(self) -> bool:
        """Whether each axis is a 0/1 variable."""
        return self.columns is None and self.groups is None

    @property
    def tabular(self) -> bool:
        """Whether each axis is a table's column. Examples are then named by their lines, not as points."""
        return self.columns is not None

    @property
    def grouped(self) -> bool:
        """Whether each axis counts the true members of a group of variables."""
        return self.groups is not None

    @property
    def listable(self) -> bool:
        """Whether this is a Boolean space that is small enough for a truth table."""
        return self.boolean and len(self.variables) <= TRUTH_TABLE_VARIABLES

    @property
    def finite(self) -> bool:
        """Whether every axis has finitely many values, which is so unless some column is numeric."""
        return all(self.sizes)

    @property
    def all_numeric(self) -> bool:
        """Whether this is a table's space with no categorical column."""
        return self.tabular and not any(self.sizes)

    @property
    def ungrouped(self) -> "Space":
        """The space of the variables or columns themselves."""
        return Space(self.variables) if self.grouped else self

    @cached_property
    def numeric_axes(self) -> tuple[int, ...]:
        return tuple(axis for axis, size in enumerate(self.sizes) if not size)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The number of values on each axis; 0 on a numeric one."""
        if self.columns is not None:
            return tuple(len(column.levels) for column in self.columns)
        if self.groups is not None:
            return tuple(len(group.members) + 1 for group in self.groups)
        return (2,) * len(self.variables)

    @cached_property
    def factors(self) -> tuple[tuple[int, int | None], ...]:
        """Each factor's axis, and its level if it is an indicator."""
        return tuple(
            (axis, level)
            for axis, size in enumerate(self.sizes)
            for level in (range(1, size) if self.columns is not None and size else [None])
        )

    @cached_property
    def factors_by_axis(self) -> tuple[tuple[int, ...], ...]:
        found: list[list[int]] = [[] for _ in self.sizes]
        for factor, (axis, _) in enumerate(self.factors):
            found[axis].append(factor)
        return tuple(map(tuple, found))

    @property
    def all_columns(self) -> tuple[Column, ...]:
        """A column for each variable, whether or not this is a table's space."""
        return self.columns or tuple(Column(name, BINARY_LEVELS) for name in self.variables)

    def axes_of(self, term: Term) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.factors[factor][0] for factor in term))

    def top_degree(self, axis: int) -> float:
        """The most factors that a term can have on this axis."""
        if self.groups is not None:
            return self.sizes[axis] - 1
        return min(self.sizes[axis] - 1, 1) if self.sizes[axis] else math.inf

    def holds(self, term: Term) -> bool:
        """Whether this is a well-formed term here."""
        if list(term) != sorted(term) or not all(0 <= factor < len(self.factors) for factor in term):
            return False
        axes = [self.factors[factor][0] for factor in term]
        return all(len(list(run)) <= self.top_degree(axis) for axis, run in groupby(axes))

    def terms_up_to(self, degree: int, axes: Iterable[int] | None = None) -> Iterator[Term]:
        """Every term of at most this degree, lowest first; only on these axes, if they are given."""
        chosen = range(len(self.sizes)) if axes is None else sorted(axes)
        if self.boolean:
            for length in range(min(degree, len(chosen)) + 1):
                yield from combinations(chosen, length)
            return
        factors = [factor for axis in chosen for factor in self.factors_by_axis[axis]]
        layer: list[tuple[Term, int]] = [((), 0)]
        yield ()
        for _ in range(degree):
            below, layer = layer, []
            for term, start in below:
                for i in range(start, len(factors)):
                    if self._extends(term, factors[i]):
                        layer.append((longer := (*term, factors[i]), i))
                        yield longer
            if not layer:
                return

    def _extends(self, term: Term, factor: int) -> bool:
        axis = self.factors[factor][0]
        if not term or self.factors[term[-1]][0] != axis:
            return True
        return term[-1] == factor and term.count(factor) < self.top_degree(axis)

    def count_terms(self, degree: int) -> int:
        """The length of `terms_up_to(degree)`, without listing them."""
        if self.boolean:
            return sum(islice(binomials(len(self.variables)), degree + 1))
        counts, powers = [1], self.sizes.count(0)
        if self.columns is not None:
            for size, alike in Counter(filter(None, self.sizes)).items():
                ways = [n * (size - 1) ** d for d, n in enumerate(islice(binomials(alike), degree + 1))]
                counts = np.convolve(np.array(counts, object), np.array(ways, object))[: degree + 1].tolist()
        else:
            for size in self.sizes:
                counts += [0] * min(size - 1, degree + 1 - len(counts))
                sums = [0, *accumulate(counts)]
                counts = [sums[d + 1] - sums[max(0, d + 1 - size)] for d in range(len(counts))]
        return sum(n * math.comb(degree - d + powers, powers) for d, n in enumerate(counts))

    def terms_on(self, axes: Sequence[int]) -> Iterator[Term]:
        """Every term with one factor from each of these axes. A numeric axis may be repeated."""
        return product(*(self.factors_by_axis[axis] for axis in sorted(axes)))

    def denominator(self, term: Term) -> int:
        """What to divide `design`'s value of the term by, since points hold decimals as whole numbers."""
        if self.columns is None:
            return 1
        return math.prod(map(self._factor_denominators.__getitem__, term))

    @cached_property
    def _factor_denominators(self) -> tuple[int, ...]:
        return tuple(10 ** self.all_columns[axis].places for axis, _ in self.factors)

    def common_denominator(self, terms: Iterable[Term]) -> int:
        return 1 if self.columns is None else max(map(self.denominator, terms), default=1)

    def points_of(self, rows: Ints) -> Ints:
        """Rows with a value for each variable, as points. It undoes `representatives`."""
        return rows if self.groups is None else counts_of(self.groups, rows)

    def representatives(self, points: Ints) -> Ints:
        """Rows of 0/1 variables for Boolean or grouped points. A group's first members are the true ones."""
        if self.groups is None:
            return points
        rows = np.zeros((len(points), len(self.variables)), np.int8)
        for group, counts in zip(self.groups, points.T, strict=True):
            true = np.arange(len(group.members)) < counts[:, None]
            rows[:, list(group.members)] = true ^ np.isin(group.members, group.negated)
        return rows

    @cached_property
    def _first_factors(self) -> tuple[Ints, Bools]:
        """For each axis, the number of its first factor, and whether its factors are indicators."""
        sizes = np.array(self.sizes, np.int64)
        has_levels = (sizes > 0) & (self.columns is not None)
        return np.concatenate([[0], np.cumsum(np.where(has_levels, sizes - 1, 1))]), has_levels

    def factor_values(self, points: SparseValues) -> SparseValues:
        """The design of the linear terms, kept sparse: column f holds factor f."""
        firsts, has_levels = self._first_factors
        factors, entries, coded = firsts[points.columns], points.entries.copy(), has_levels[points.columns]
        factors[coded] += entries[coded].astype(np.int64) - 1
        entries[coded] = 1
        return SparseValues(points.starts, factors, entries, (len(points), int(firsts[-1])))

    def design(self, points: Points, terms: Iterable[Term]) -> Ints:
        """The exact value of each term (columns) at each point (rows)."""
        runs = [[(factor, len(list(run))) for factor, run in groupby(term)] for term in terms]
        values = {run: self._run_values(points, *run) for run in {run for term in runs for run in term}}
        peaks = {run: max(1, largest(value)) for run, value in values.items()}
        bound = max((math.prod(peaks[run] for run in term) for term in runs), default=1)
        kind = object if points.dtype == object else holding(np.empty(0), bound).dtype
        values = {run: value.astype(kind, copy=False) for run, value in values.items()}
        matrix = np.ones((len(runs), len(points)), kind)
        for row, term in zip(matrix, runs, strict=True):
            for run in term:
                row *= values[run]
        return matrix.T

    def _run_values(self, points: Points, factor: int, repeats: int) -> Ints:
        axis, level = self.factors[factor]
        values = np.ascontiguousarray(points[:, axis])
        if level is not None:
            return np.asarray(values == level).astype(np.int64)
        if repeats == 1:
            return values
        if self.groups is not None:
            counts, places = np.unique(values, return_inverse=True)
            return np.asarray(integers(math.comb(c, repeats) for c in counts.tolist())[places])
        short = values.dtype != object and largest(values) ** repeats < INT64_SAFE
        return np.asarray(values.astype(np.int64 if short else object) ** repeats)

    def describe(self, term: Term) -> str:
        """The term in the user's names, such as `a·b`, `[outlook=sunny]·temp^2` or `C(#{h1…h435}, 2)`."""
        return "·".join(self._describe_run(factor, len(list(run))) for factor, run in groupby(term)) or "1"

    def _describe_run(self, factor: int, repeats: int) -> str:
        axis, level = self.factors[factor]
        if self.groups is not None:
            group = self.groups[axis]
            names = ["!" * (i in group.negated) + self.variables[i] for i in group.members]
            listed = ", ".join(names) if len(names) <= 4 else f"{names[0]}…{names[-1]}"
            count = names[0] if len(names) == 1 else f"#{{{listed}}}"
            return count if repeats == 1 else f"C({count}, {repeats})"
        name = self.variables[axis]
        if self.columns is not None and level is not None and self.columns[axis].levels != BINARY_LEVELS:
            return f"[{name}={self.columns[axis].levels[level]}]"
        return name if repeats == 1 else f"{name}^{repeats}"


def own_labels(space: Space, classes: Classes) -> list[Any]:
    """For each class, the label that the caller gave for it; or else the class itself."""
    labels: dict[object, Any] = dict(space.reading.labels if space.reading else ())
    return [labels.get(name, name) for name in classes]
