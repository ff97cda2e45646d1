"""Where a table's numbers are missing. Such a cell holds 0, and an indicator column marks it."""

from collections.abc import Sequence

import numpy as np

from oracle.base.arithmetic.integers import Bools, Ints
from oracle.concepts.space import Column


def indicators(columns: Sequence[Column]) -> dict[int, int]:
    """For each numeric column that has an indicator, the index of that indicator."""
    marks = {column.indicates: j for j, column in enumerate(columns) if column.indicates is not None}
    return {
        j: marks[column.name] for j, column in enumerate(columns) if column.numeric and column.name in marks
    }


def missing_cells(columns: Sequence[Column], rows: Ints) -> Bools:
    """For each cell of some dense rows, whether it is a missing number."""
    missing = np.zeros(rows.shape, bool)
    for j, indicator in indicators(columns).items():
        missing[:, j] = rows[:, indicator] == 1
    return missing
