"""What can be taught: two classes on the cube. A table of two-valued columns is such a concept too."""

from dataclasses import replace

import numpy as np

from oracle.answers.classifiers.blocks import outer_sum
from oracle.base.arithmetic.integers import holding, integers
from oracle.base.errors import InputError
from oracle.base.limits import TABLE_ROWS
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept
from oracle.concepts.space import BINARY_LEVELS, Column
from oracle.concepts.table import Table
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, TruthTable, pack_points
from oracle.studies.teach.linear import Threshold

LISTED_VARIABLES = TABLE_ROWS.bit_length() - 1
"""A data set that lists every point must still fit in a table."""


def as_boolean(concept: Concept) -> Concept:
    """A table as a truth table, if it is narrow enough; else with the levels 0 and 1 in every column."""
    if not isinstance(concept, Table):
        return concept
    if len(concept.classes) > 2:
        raise InputError(
            f"teaching needs two classes, not {len(concept.classes)}; choose one as positive", concept.name
        )
    values = np.array([_bits(concept, axis) for axis in range(len(concept.columns))], np.int64)
    values = values.reshape(len(concept.columns), len(concept.labels)).T
    renamed = [(c.name, c.levels) for c in concept.columns] + [(concept.target, concept.classes)]
    meanings = [
        f"{name} is {levels[1]}" for name, levels in renamed if len(levels) == 2 and levels != BINARY_LEVELS
    ]
    notes = (*concept.notes, f"1 means that {', '.join(meanings)}") if meanings else concept.notes
    if len(concept.columns) > LISTED_VARIABLES:
        columns = tuple(Column(name, BINARY_LEVELS) for name in concept.variables)
        return replace(concept, columns=columns, values=values, notes=notes)
    present = np.zeros((2, 1 << len(concept.columns)), np.int8)
    present[concept.labels, pack_points(values)] = 1
    conflicts = tuple(np.flatnonzero(present.all(axis=0)).tolist())
    return TruthTable(present[1] - present[0], concept.variables, concept.name, conflicts, notes)


def _bits(table: Table, axis: int) -> list[int]:
    column, values = table.columns[axis], table.values[:, axis]
    if column.levels == ("1",):
        return [1] * len(values)
    if len(column.levels) > 2 or (column.numeric and not set(values.tolist()) <= {0, 10**column.places}):
        raise InputError(f"teaching needs columns of two values, and {column.name!r} has others", table.name)
    return [int(value != 0) for value in values.tolist()]


def is_partial(concept: Concept) -> bool:
    """Whether some point may lack a label."""
    if isinstance(concept, TruthTable):
        return int((concept.labels == 0).sum()) > len(concept.conflicts)
    return not isinstance(concept, Formula) or concept.negative is not None


def describable(concept: Concept) -> TruthTable:
    """The concept, if a description of it can be written out: every point, each with one label."""
    n = len(concept.variables)
    if not isinstance(concept, TruthTable) or n > LISTED_VARIABLES:
        raise InputError(
            f"a description lists every point, so it may have {LISTED_VARIABLES} variables, not {n}",
            concept.name,
        )
    if missing := int((concept.labels == 0).sum()):
        raise InputError(
            f"a description gives every point one label, but {missing:,} of these have none or both",
            concept.name,
        )
    return concept


def completed(concept: Concept, rule: Threshold) -> Concept:
    """A truth table with its unlabelled points labelled by the rule, so that they are checked too."""
    if not isinstance(concept, TruthTable) or concept.labels.all():
        return concept
    weights = holding(integers(rule.weights), sum(rule.weights))
    scores = outer_sum(
        [np.array([0, w], weights.dtype)[:: 1 - 2 * (rule.negated >> i & 1)] for i, w in enumerate(weights)]
    )
    guesses = np.where(scores >= rule.quota, POSITIVE, NEGATIVE).astype(np.int8)
    return replace(concept, labels=np.where(concept.labels, concept.labels, guesses))
