"""The structure of a table: what each column does to the classes' shares, with the others held fixed."""

import math
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from oracle.answers.proof.examples import rows_of_lines
from oracle.base.arithmetic.integers import Ints, total
from oracle.base.limits import Budget
from oracle.concepts.kinds import class_sizes
from oracle.concepts.missing import missing_cells
from oracle.concepts.space import Group
from oracle.concepts.table import Table
from oracle.studies.explain.components import row_components
from oracle.studies.explain.draft import Draft
from oracle.studies.explain.geodesics import row_detour
from oracle.studies.explain.result import Part, Region, Step, Trend, Unateness
from oracle.studies.explain.table.dependence import dependences
from oracle.studies.explain.table.examples import Examples, paired, varies

_BYTES_PER_STEP = 1000
"""What a step between two levels takes, with its place in the graph and room for all else."""


def add_table(draft: Draft, table: Table) -> None:
    """Add the structure of a table to the draft, cheapest parts first."""
    draft.add(general=general_columns(table), regions=tuple(map(Region, class_sizes(table).tolist())))
    if len(table.classes) > 2:
        draft.omit("it needs two classes; choose one as the positive class", Part.UNATENESS)
    if not table.space.finite:
        draft.omit("every column must be categorical", Part.COMPONENTS, Part.GEODETIC)
    with draft.attempt(Part.DEPENDENCE):
        draft.add(dependences=dependences(table, draft.budget))
    with draft.attempt(Part.SYMMETRY, Part.UNATENESS, Part.COMPONENTS, Part.GEODETIC):
        _add_comparisons(draft, Examples.of(table, draft.budget))


def _add_comparisons(draft: Draft, examples: Examples) -> None:
    table, budget = examples.table, draft.budget
    if len(table.classes) <= 2:
        with draft.attempt(Part.UNATENESS):
            draft.add(unateness=column_unateness(examples, budget))
    with draft.attempt(Part.SYMMETRY):
        irrelevant = irrelevant_columns(examples, budget)
        candidates = sorted({*range(len(table.columns))} - {*irrelevant, *examples.indicated})
        groups = interchangeable_columns(examples, candidates, budget)
        draft.add(irrelevant=irrelevant, interchangeable=tuple(g for g in groups if len(g.members) > 1))
    if not table.space.finite:
        return
    draft.add(unlabelled=math.prod(table.space.sizes) - len(examples.values))
    if (examples.first_lines != examples.last_lines).any():
        draft.omit("the classes overlap, as equal rows have different labels", Part.COMPONENTS, Part.GEODETIC)
        return
    labels = table.labels[rows_of_lines(table, examples.first_lines)]
    for label in range(len(table.classes)):
        _add_region(draft, examples, label, np.flatnonzero(labels == label))


def _add_region(draft: Draft, examples: Examples, label: int, rows: Ints) -> None:
    with draft.attempt(Part.COMPONENTS, Part.GEODETIC):
        draft.add_components(label, row_components(examples.contexts[rows], draft.budget))
    if draft.explanation.regions[label].components == 1:
        with draft.attempt(Part.GEODETIC):
            pair = row_detour(examples.values[rows], examples.contexts[rows], draft.budget)
            lines = pair and tuple(int(examples.first_lines[rows[row]]) for row in pair)
            draft.amend_region(label, geodetic=pair is None, detour=lines)


def irrelevant_columns(examples: Examples, budget: Budget) -> tuple[int, ...]:
    """Find the columns that never change the classes' shares, when the others are held fixed."""
    return tuple(j for j in range(len(examples.table.columns)) if _is_irrelevant(examples, j, budget))


def _is_irrelevant(examples: Examples, j: int, budget: Budget) -> bool:
    """Whether every row is seen with each of the column's two or more values, and always the same shares."""
    budget.check()
    points, values, contexts = examples.along(j)
    if not len(points) or not varies(values, contexts).all() or varies(examples.shares[points], contexts).any():
        return False
    choices = len(examples.table.columns[j].levels) or len(np.unique(values))
    return bool((np.bincount(contexts)[contexts] >= choices).all())


def interchangeable_columns(examples: Examples, candidates: list[int], budget: Budget) -> tuple[Group, ...]:
    """Find groups of columns with the same values that can be swapped; those of two levels perhaps reversed."""
    rows = _row_set(examples.values, examples.shares)
    kinds: dict[object, list[Group]] = {}
    for j in candidates:
        groups = kinds.setdefault(_kind(examples, j), [])
        flips = (False, True) if len(examples.table.columns[j].levels) == 2 else (False,)
        for index, flip in ((index, flip) for index in range(len(groups)) for flip in flips):
            budget.check()
            group = groups[index]
            if _swap_keeps(examples, rows, group.members[0], j, flip):
                groups[index] = Group((*group.members, j), (*group.negated, j) if flip else group.negated)
                break
        else:
            groups.append(Group((j,)))
    return tuple(sorted((group for groups in kinds.values() for group in groups), key=lambda g: g.members))


def _kind(examples: Examples, j: int) -> object:
    """Equal for any two columns that can be swapped, and seldom otherwise."""
    column = examples.table.columns[j]
    tally = np.sort(np.bincount(paired(examples.values[:, j], examples.shares))).tobytes()
    if column.numeric:
        return tally, column.places, tuple(np.unique(examples.table.values[:, j]).tolist())
    return tally, len(column.levels) == 2 or column.levels


def _row_set(values: Ints, shares: Ints) -> Ints:
    rows = np.ascontiguousarray(np.column_stack([values, shares]), np.int32)
    return np.sort(rows.view(f"V{4 * rows.shape[1]}").ravel())


def _swap_keeps(examples: Examples, rows: Ints, first: int, second: int, flip: bool) -> bool:
    """A swap that changes no row, as of a column with its copy, shows nothing and does not count."""
    if np.array_equal(examples.values[:, first], examples.values[:, second] ^ flip):
        return False
    swapped = examples.values.copy()
    swapped[:, [first, second]] = examples.values[:, [second, first]] ^ flip
    return np.array_equal(rows, _row_set(swapped, examples.shares))


def general_columns(table: Table) -> tuple[int, ...]:
    """The columns in which every class has at least two values. A missing number is no value."""
    general = np.full(len(table.columns), len(table.classes) > 1)
    for label in range(len(table.classes)):
        rows = table.values[table.labels == label]
        if not len(rows):
            return ()
        known = ~missing_cells(table.columns, rows)
        general &= (known & (rows != rows[known.argmax(axis=0), np.arange(len(general))])).any(axis=0)
    return tuple(np.flatnonzero(general).tolist())


def column_unateness(examples: Examples, budget: Budget) -> tuple[Unateness, ...]:
    """Each column's trend, in a table of at most two classes."""
    found = []
    for j, column in enumerate(examples.table.columns):
        budget.check()
        points, values, contexts = examples.along(j)
        compared = varies(values, contexts)
        points, values, contexts = points[compared], values[compared], contexts[compared]
        if not varies(examples.shares[points], contexts).any():
            entry = Unateness(Trend.FLAT if _is_irrelevant(examples, j, budget) else Trend.UNKNOWN)
        elif len(column.levels) > 2:
            entry = _by_levels(examples, points, j, budget)
        else:
            entry = _by_size(examples, points, values, contexts)
        found.append(replace(entry, compared=total(examples.sizes[points])))
    return tuple(found)


def _step(examples: Examples, low: int, high: int) -> Step:
    """The point with the lower share has a negative row, and the other a positive one."""
    return Step(int(examples.first_lines[low]), int(examples.last_lines[high]))


def _by_size(examples: Examples, points: Ints, values: Ints, contexts: Ints) -> Unateness:
    """For a column whose values have an order of their own: numbers, or two levels."""
    shares, steps = examples.shares[points], []
    for signed in (values, -values):
        order = np.lexsort((-shares, signed, contexts))
        rises = np.flatnonzero((np.diff(contexts[order]) == 0) & (np.diff(shares[order]) > 0))
        steps.append([_step(examples, *points[order[at : at + 2]]) for at in rises[:1]])
    up, down = steps
    if up and down:
        return Unateness(Trend.BINATE, (*up, *down))
    return Unateness(Trend.INCREASING if up else Trend.DECREASING)


def _by_levels(examples: Examples, points: Ints, j: int, budget: Budget) -> Unateness:
    """Each step says that one level lies below another. The column is unate if those form no cycle."""
    values, contexts, shares = examples.values[:, j], examples.contexts[:, j], examples.shares
    points = points[varies(shares[points], contexts[points])]
    steps: dict[tuple[int, int], Step] = {}
    for level in np.unique(values[points]).tolist():
        budget.check()
        budget.reserve(_BYTES_PER_STEP * len(steps), "comparing every two levels")
        lows = points[values[points] == level]
        lows = lows[np.argsort(contexts[lows])]
        highs = points[np.isin(contexts[points], contexts[lows])]
        lows = lows[np.searchsorted(contexts[lows], contexts[highs])]
        rises = np.flatnonzero(shares[lows] < shares[highs])
        for at in rises[np.unique(values[highs[rises]], return_index=True)[1]]:
            steps[level, int(values[highs[at]])] = _step(examples, lows[at], highs[at])
    if opposed := next(((a, b) for a, b in steps if (b, a) in steps), None):
        return Unateness(Trend.BINATE, (steps[opposed], steps[opposed[1], opposed[0]]))
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for lower, upper in steps:
        sorter.add(upper, lower)
    try:
        order = tuple(examples.table.columns[j].levels[level] for level in sorter.static_order())
    except CycleError as cycle:
        return Unateness(Trend.BINATE, tuple(steps[pair] for pair in pairwise(cycle.args[1])))
    return Unateness(Trend.ORDERED, order=order)
