"""The concepts that the frozen answers and pickles are about. Release 1 and today's code both run this file."""

import numpy as np

import oracle

WIDE = "sum(x1..x20) - sum(y1..y10) >= 7 & sum(z1..z3) >= 2"

_WEATHER = [[sky, wind] for sky in ("fog", "rain", "sun") for wind in ("calm", "gusty")]
_PLANE = [[0.5, 0.25], [-2.5, 0.5], [3.5, 0.75], [0.5, 4.5], [0.25, -3.5], [1.0, 1.25]]
_MIXED = [["oak", 1.5], ["oak", 4.25], ["elm", -0.5], ["elm", 6.5], ["ash", 2.5], ["ash", 3.75]]
ROWS = {
    "categorical": (_WEATHER, ["go", "stay", "stay", "stay", "go", "go"]),
    "categorical_2": (_WEATHER, ["go", "stay", "stay", "go", "go", "go"]),
    "numeric": (_PLANE, ["low", "low", "high", "high", "low", "low"]),
    "numeric_2": (_PLANE, ["in", "out", "out", "out", "out", "in"]),
    "mixed": (_MIXED, ["keep", "fell", "keep", "fell", "keep", "fell"]),
    "mixed_2": (_MIXED, ["keep", "fell", "fell", "keep", "keep", "fell"]),
    "three_classes": (_WEATHER, ["bus", "bus", "bus", "car", "walk", "car"]),
    "numeric_three_classes": (_PLANE, ["b", "a", "c", "c", "a", "b"]),
    "mixed_three_classes": (_MIXED, ["a", "b", "a", "c", "b", "c"]),
}
"""Each table's rows and their classes. Its least degree is 2 if its name ends so, and otherwise 1."""

# Release 1 reads a column of a few integers as levels, sparse or not, so the first level need not be 0.
_COUNTS = [[0, 2, 0, 0], [1, 0, -1, 0], [0, 0, 3, 1], [3, 1, 0, 0], [0, 1, -2, 1], [1, 0, 0, 1], [0, 0, 0, 0]]
SPARSE = {
    "sparse_counts": ([row[:2] + row[3:] for row in _COUNTS], [0, 1, 0, 1, 0, 1, 0], {}),
    "sparse_negative": (_COUNTS, [0, 1, 1, 0, 1, 0, 0], {}),
    "sparse_numeric": (_COUNTS, [0, 1, 1, 0, 1, 0, 0], {"numeric": "all"}),
}


def degree(name):
    return 2 if name.endswith("_2") else 1


def table(name):
    if name in ROWS:
        return oracle.from_rows(*ROWS[name], name=name)
    from scipy.sparse import csr_matrix

    rows, labels, keywords = SPARSE[name]
    return oracle.from_rows(csr_matrix(np.array(rows)), labels, name=name, **keywords)


def rows(name):
    return (ROWS | SPARSE)[name][0]


def classes(name):
    return [str(label) for label in (ROWS | SPARSE)[name][1]]
