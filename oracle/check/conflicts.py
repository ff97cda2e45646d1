"""The check that one point carries two labels, which no degree can separate."""

from collections.abc import Sequence

import numpy as np

from oracle.base.arithmetic.sparse import first_equal_rows
from oracle.base.errors import ProofError
from oracle.concepts.kinds import Concept
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable


def check_conflicts(concept: Concept, conflicts: Sequence[Sequence[int]]) -> None:
    """Each entry must be the lines of equal rows with different labels, or a point with both labels."""
    if isinstance(concept, Table):
        rows = {line: row for row, line in enumerate(concept.lines.tolist())}
        holds = all(_disagree(concept, [rows.get(line, -1) for line in lines]) for lines in conflicts)
    elif isinstance(concept, TruthTable):
        holds = set(map(tuple, conflicts)) <= {(point,) for point in concept.conflicts}
    else:
        n = len(concept.variables)
        holds = all(
            len(entry) == 1
            and not entry[0] >> n
            and all(concept.evaluate([np.array([entry[0] >> i & 1], bool) for i in range(n)], 1))
            for entry in conflicts
        )
    if not holds:
        raise ProofError("a conflict that the answer lists is not one")


def _disagree(table: Table, rows: list[int]) -> bool:
    return (
        -1 not in rows and len(set(table.labels[rows])) > 1 and not first_equal_rows(table.values[rows]).any()
    )
