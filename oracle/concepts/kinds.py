"""The kinds of concept, and the questions whose answer depends on the kind.

Every concept has a `name`, `variables`, a `space`, `classes` and `notes`. Ask those, or a function here,
rather than the concept's type; test the type only to choose between algorithms.

An *example* of a listed concept is named by an integer: a table's row by its line, and a truth table's
point by its index.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NewType, TypeAlias, TypeVar

import numpy as np

from oracle.base.arithmetic.integers import Ints, total
from oracle.base.limits import Budget
from oracle.concepts.formula import Formula
from oracle.concepts.table import Table
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, UNLABELLED, TruthTable

if TYPE_CHECKING:
    from typing_extensions import TypeIs

Concept: TypeAlias = TruthTable | Table | Formula
Listed: TypeAlias = TruthTable | Table
"""A concept whose examples are all written out."""
WideFormula = NewType("WideFormula", Formula)
"""A formula with too many variables for a truth table. At run time it is a plain `Formula`."""
ListedOrWide: TypeAlias = Listed | WideFormula
"""What the searches and the checks work on: a concept that has been through `list_if_narrow`."""
_Kind = TypeVar("_Kind", TruthTable, Table, Listed)


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands in for a bad concept in a file of many, so that it gets its own error and the rest go on."""

    name: str
    message: str


def list_if_narrow(concept: Concept, budget: Budget | None = None) -> ListedOrWide:
    """A formula as a truth table, if it has few enough variables. Any other concept comes back as it is."""
    if not isinstance(concept, Formula):
        return concept
    return concept.truth_table(budget) if concept.space.listable else WideFormula(concept)


def is_wide(concept: ListedOrWide) -> "TypeIs[WideFormula]":
    """Whether the concept has too many variables to list. If not, it is `Listed`."""
    return isinstance(concept, Formula)


def class_sizes(concept: Listed) -> Ints:
    """How many examples each class has, with a table's counts. A point that has both labels is in neither."""
    if isinstance(concept, Table):
        return concept.totals(concept.labels, len(concept.classes))
    return np.array([np.count_nonzero(concept.labels == label) for label in (NEGATIVE, POSITIVE)])


def conflicts_of(concept: Listed) -> tuple[tuple[int, ...], ...]:
    """The lines of each set of equal rows with different labels; or each point that has both labels."""
    if isinstance(concept, TruthTable):
        return tuple((point,) for point in concept.conflicts)
    ids = concept.point_ids
    found: dict[int, list[int]] = {}
    for row in np.flatnonzero(np.isin(ids, ids[concept.labels != concept.labels[ids]])):
        found.setdefault(ids[row], []).append(int(concept.lines[row]))
    return tuple(map(tuple, found.values()))


def count_examples(concept: Listed, names: Sequence[int] | Ints) -> int:
    """How many examples these names stand for. A table's row counts as often as its count says."""
    if isinstance(concept, Table) and concept.counts is not None:
        return total(concept.counts[np.isin(concept.lines, names)])
    return len(names)


def without(concept: _Kind, dropped: Sequence[int]) -> _Kind:
    """The concept less these examples. A table loses the rows, and a truth table the points' labels."""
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
    labels[list(dropped)] = UNLABELLED
    return replace(concept, labels=labels, conflicts=tuple(sorted(set(concept.conflicts) - set(dropped))))


def regulators_of(item: Concept | Unreadable) -> str | None:
    """The regulators with their signs, in words, if the item is a network's rule."""
    if not isinstance(item, Formula) or item.signs is None:
        return None
    return "regulators: " + (", ".join(map("{} ({})".format, item.variables, item.signs)) or "none")
