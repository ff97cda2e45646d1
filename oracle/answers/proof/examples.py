"""Finds the concept's own rows and classes for the examples that an answer names.

A witness, a conflict and a list of errors all name *examples*. What a name is depends on the space:

| space | an example is named by |
|---|---|
| table | its line in the file |
| Boolean | an integer whose bit i is variable i |
| groups | a row with the count of true members in each group |

These functions trust the names. `check.witness` first makes sure that the concept has them.
"""

from collections.abc import Sequence

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.concepts.kinds import Concept
from oracle.concepts.space import Space
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable, unpack_points

NO_CLASS = -1
"""The class of a Boolean point that has no label, or both."""

_CLASS_OF_SIGN = np.array([NO_CLASS, 1, 0], np.int8)
"""Indexed by a Boolean label: 0, +1 or −1."""


def rows_of_lines(table: Table, lines: Sequence[int] | Ints) -> Ints:
    """The index of each line's row."""
    return np.searchsorted(table.lines, lines)


def example_values(concept: Concept, space: Space, examples: Ints) -> Ints:
    """A row for each example, with its value on each axis of the space. A sparse table gives sparse rows."""
    if isinstance(concept, Table):
        values: Ints = concept.values[rows_of_lines(concept, examples)]
        return values
    return examples if space.grouped else unpack_points(examples, len(space.variables))


def example_classes(concept: Concept, space: Space, examples: Ints) -> Ints:
    """The index of each example's class. A Boolean point has 0 (negative), 1 (positive) or `NO_CLASS`."""
    if isinstance(concept, Table):
        return np.asarray(concept.labels[rows_of_lines(concept, examples)], np.int64)
    if isinstance(concept, TruthTable):
        return np.asarray(_CLASS_OF_SIGN[concept.labels[examples]])
    bits = space.representatives(example_values(concept, space, examples))
    positive, negative = concept.evaluate(list(bits.T.astype(bool)), len(bits))
    return np.asarray(_CLASS_OF_SIGN[positive.astype(np.int8) - negative])
