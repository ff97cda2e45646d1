"""Equal rows of a table, and the commonest label among them, which no classifier can improve on."""

import numpy as np

from oracle.base.arithmetic.integers import Bools, holding, total
from oracle.concepts.kinds import Listed, without
from oracle.concepts.table import Table, distinct_rows
from oracle.concepts.truth_table import TruthTable


def in_majority(table: Table) -> Bools:
    """Which rows have their point's commonest label; of equally common ones, the first class."""
    _, kinds, sizes = distinct_rows(table)
    rank = holding(sizes, total(sizes) * len(table.classes))[kinds] * len(table.classes) - table.labels
    top = np.zeros(len(rank), rank.dtype)
    np.maximum.at(top, table.point_ids, rank)
    return np.asarray(rank == top[table.point_ids])


def majorities(concept: Listed) -> Listed:
    """One commonest label at each point. Between two classes a tie needs none: either makes as many errors."""
    if isinstance(concept, TruthTable):
        return without(concept, concept.conflicts) if concept.conflicts else concept
    kept, points = in_majority(concept), concept.point_ids
    _, kinds, sizes = distinct_rows(concept)
    decided = kept & (2 * sizes[kinds] != concept.totals(points, len(points))[points])
    if len(concept.classes) == 2 and decided.any():
        kept = decided
    return concept if kept.all() else without(concept, concept.lines[~kept].tolist())
