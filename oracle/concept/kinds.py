"""What can be asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from oracle.arithmetic.integers import Ints, total
from oracle.concept.formula import Formula
from oracle.concept.space import Space
from oracle.concept.table import Table
from oracle.concept.truth_table import TruthTable
from oracle.limits import TRUTH_TABLE_VARIABLES, Budget

Concept: TypeAlias = TruthTable | Table | Formula


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands in for a bad concept in a file of many, so that it gets its own error and the rest go on."""

    name: str
    message: str


def listed(concept: Concept, budget: Budget | None = None) -> Concept:
    """A formula as a truth table, if it is narrow enough. A `Formula` that comes back is a wide one."""
    if isinstance(concept, Formula) and len(concept.variables) <= TRUTH_TABLE_VARIABLES:
        return concept.truth_table(budget)
    return concept


def space_of(concept: Concept) -> Space:
    return concept.space if isinstance(concept, Table) else Space(concept.variables)


def classes_present(concept: Concept, budget: Budget) -> int:
    """How many classes have a point or a row. The concept must have no conflict."""
    if isinstance(concept, Formula):
        from oracle.concept.wide.sampling import labelled_points

        return len(labelled_points(concept, budget))
    if isinstance(concept, Table):
        return len(np.unique(concept.labels))
    return int(concept.labels.min() < 0) + int(concept.labels.max() > 0)


def conflicts_of(concept: TruthTable | Table) -> tuple[tuple[int, ...], ...]:
    """The lines of each set of equal rows with different labels; or each point that has both labels."""
    if isinstance(concept, TruthTable):
        return tuple((point,) for point in concept.conflicts)
    ids = concept.point_ids
    found: dict[int, list[int]] = {}
    for row in np.flatnonzero(np.isin(ids, ids[concept.labels != concept.labels[ids]])):
        found.setdefault(ids[row], []).append(int(concept.lines[row]))
    return tuple(map(tuple, found.values()))


def count_examples(concept: TruthTable | Table, names: Sequence[int] | Ints) -> int:
    """How many examples these points are, or these lines of a table, each with its count."""
    if isinstance(concept, Table) and concept.counts is not None:
        return total(concept.counts[np.isin(concept.lines, names)])
    return len(names)


def without(concept: TruthTable | Table, dropped: Sequence[int]) -> TruthTable | Table:
    """The concept less these lines of a table, or less the labels of these points."""
    if isinstance(concept, Table):
        kept = ~np.isin(concept.lines, dropped)
        return replace(
            concept,
            values=concept.values[kept],
            labels=concept.labels[kept],
            lines=concept.lines[kept],
            counts=None if concept.counts is None else concept.counts[kept],
        )
    labels = concept.labels.copy()
    labels[list(dropped)] = 0
    return replace(concept, labels=labels, conflicts=tuple(sorted(set(concept.conflicts) - set(dropped))))
