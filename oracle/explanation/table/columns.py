"""What each column of a table does. A combination of values that no row has counts as unlabelled."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from oracle.answer.explanation import Step, Trend, Unateness
from oracle.arithmetic.integers import Ints
from oracle.concept.space import Group
from oracle.concept.table import Table
from oracle.explanation.table.examples import Examples, paired
from oracle.limits import Budget


def irrelevant_columns(examples: Examples, budget: Budget) -> tuple[int, ...]:
    """The columns in which any row can take any value, and is then again a row of its class."""
    found = []
    for j, (values, contexts) in enumerate(zip(examples.values.T, examples.contexts.T, strict=True)):
        budget.check()
        choices = len(examples.table.columns[j].levels) or int(values.max()) + 1
        if (np.bincount(paired(contexts, examples.labels)) == choices).all():
            found.append(j)
    return tuple(found)


def interchangeable_columns(examples: Examples, candidates: list[int], budget: Budget) -> tuple[Group, ...]:
    """Groups of columns with the same values that can be swapped; those of two levels perhaps reversed."""
    rows = _row_set(examples.values, examples.labels)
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
    tally = np.sort(np.bincount(paired(examples.values[:, j], examples.labels))).tobytes()
    if column.numeric:
        return tally, column.places, tuple(np.unique(examples.table.values[:, j]).tolist())
    return tally, len(column.levels) == 2 or column.levels


def _row_set(values: Ints, labels: Ints) -> Ints:
    rows = np.ascontiguousarray(np.column_stack([values, labels]), np.int32)
    return np.sort(rows.view(f"V{4 * rows.shape[1]}").ravel())


def _swap_keeps(examples: Examples, rows: Ints, first: int, second: int, flip: bool) -> bool:
    swapped = examples.values.copy()
    swapped[:, [first, second]] = examples.values[:, [second, first]] ^ flip
    return np.array_equal(rows, _row_set(swapped, examples.labels))


def general_columns(table: Table) -> tuple[int, ...]:
    """The columns in which every class has at least two values."""
    general = np.full(len(table.columns), len(table.classes) > 1)
    for label in range(len(table.classes)):
        rows = table.values[table.labels == label]
        general &= (rows != rows[:1]).any(axis=0)
    return tuple(np.flatnonzero(general).tolist())


def column_unateness(examples: Examples, budget: Budget) -> tuple[Unateness, ...]:
    """Each column's trend, in a table of at most two classes."""
    found = []
    for j, column in enumerate(examples.table.columns):
        budget.check()
        found.append(_by_levels(examples, j, budget) if len(column.levels) > 2 else _by_size(examples, j))
    return tuple(found)


def _by_size(examples: Examples, j: int) -> Unateness:
    """For a column whose values have an order of their own: numbers, or two levels."""
    values, contexts, positive = examples.values[:, j], examples.contexts[:, j], examples.labels == 1
    steps = []
    for signed in (values, -values):
        order = np.lexsort((~positive, signed, contexts))
        rises = (np.diff(contexts[order]) == 0) & ~positive[order[:-1]] & positive[order[1:]]
        steps.append([Step(*examples.lines[order[at : at + 2]].tolist()) for at in np.flatnonzero(rises)[:1]])
    up, down = steps
    if up and down:
        return Unateness(Trend.BINATE, (*up, *down))
    return Unateness(Trend.INCREASING if up else Trend.DECREASING if down else Trend.FLAT)


def _by_levels(examples: Examples, j: int, budget: Budget) -> Unateness:
    """Each step says that one level lies below another. The column is unate if those form no cycle."""
    values, contexts, positive = examples.values[:, j], examples.contexts[:, j], examples.labels == 1
    steps: dict[tuple[int, int], Step] = {}
    negatives = np.flatnonzero(~positive & np.isin(contexts, contexts[positive]))
    positives = np.flatnonzero(positive & np.isin(contexts, contexts[negatives]))
    for level in np.unique(values[negatives]).tolist():
        budget.check()
        lows = negatives[values[negatives] == level]
        lows = lows[np.argsort(contexts[lows])]
        highs = positives[np.isin(contexts[positives], contexts[lows]) & (values[positives] != level)]
        highs = highs[np.unique(values[highs], return_index=True)[1]]
        for low, high in zip(lows[np.searchsorted(contexts[lows], contexts[highs])], highs, strict=True):
            steps[level, int(values[high])] = Step(int(examples.lines[low]), int(examples.lines[high]))
    if opposed := next(((a, b) for a, b in steps if (b, a) in steps), None):
        return Unateness(Trend.BINATE, (steps[opposed], steps[opposed[1], opposed[0]]))
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for lower, upper in steps:
        sorter.add(upper, lower)
    try:
        order = tuple(examples.table.columns[j].levels[level] for level in sorter.static_order())
    except CycleError as cycle:
        return Unateness(Trend.BINATE, tuple(steps[pair] for pair in pairwise(cycle.args[1])))
    return Unateness(Trend.ORDERED if order else Trend.FLAT, order=order)
