"""The same diagnosis from HiGHS and NumPy alone, straight from the definitions, for small integer tables."""

from itertools import combinations_with_replacement

import numpy as np
from scipy.optimize import linprog


def _cone(matrix):
    """Which rows of matrix·w ≥ 0 can be positive, and what becomes of each unknown."""
    height, width = matrix.shape
    # Every pair that can lead at all reaches 1 at the optimum, as directions can be added and scaled.
    shares = linprog(
        [0] * width + [-1] * height,
        np.hstack([-matrix, np.eye(height)]),
        np.zeros(height),
        bounds=[(None, None)] * width + [(0, 1)] * height,
    ).x[width:]

    def reaches(vector):
        bounds = [(-1, 1) if entry else (None, None) for entry in vector]
        return linprog(-vector, -matrix, np.zeros(height), bounds=bounds).fun < -0.5

    kinds = ["finite", "plus_infinity", "minus_infinity", "indeterminate"]
    return shares > 0.5, (kinds[reaches(unit) + 2 * reaches(-unit)] for unit in np.eye(width))


def diagnosis(points, labels, degree=1):
    """The kind of separation, the rows from 1 that are predicted in whole and in part, and the estimates."""
    terms = [t for d in range(degree + 1) for t in combinations_with_replacement(range(points.shape[1]), d)]
    design = np.array([points[:, list(term)].prod(axis=1) for term in terms], float).T
    ranks = [np.linalg.matrix_rank(design[:, : j + 1]) for j in range(len(terms))]
    kept = np.diff([0, *ranks]) > 0
    codes = np.eye(labels.max() + 1)[:, 1:]
    matrix = np.array(
        [
            np.kron(codes[own] - codes[rival], row)
            for row, own in zip(design[:, kept], labels, strict=True)
            for rival in range(len(codes))
            if rival != own
        ]
    )
    leading, signs = _cone(matrix)
    leading = leading.reshape(len(points), -1)
    estimates = [next(signs) if keep else "aliased" for keep in np.tile(kept, len(codes) - 1)]
    whole, some = leading.all(axis=1), leading.any(axis=1)
    kind = "complete" if whole.all() else "quasi" if some.any() else "none"
    return kind, tuple(np.flatnonzero(whole) + 1), tuple(np.flatnonzero(some & ~whole) + 1), estimates


def tied_table(rng, most_rows=25, most_columns=4):
    """Few values, so that rows repeat and lie on each other's boundaries; labels with ties or noise."""
    rows, columns, classes = (
        rng.integers(3, most_rows),
        rng.integers(1, most_columns + 1),
        rng.choice([2, 2, 3, 4]),
    )
    points = rng.integers(-1, rng.integers(1, 4), (rows, columns)) * (rng.random((rows, columns)) < 0.7)
    scores = points @ rng.integers(-1, 2, (columns, classes)) + rng.integers(-1, 2, classes)
    labels = (scores + rng.choice([0.01, 0.01, 1, 5]) * rng.normal(size=scores.shape)).argmax(axis=1)
    labels[0] += len(set(labels)) == 1
    return points, np.unique(labels, return_inverse=True)[1]


def by_definition(design, outcome, family, trials=None):
    """For a float design: the rows from 1 that are predicted in whole and in part, and the estimates."""
    ranks = [np.linalg.matrix_rank(design[:, : j + 1]) for j in range(design.shape[1])]
    kept, classes = np.diff([0, *ranks]) > 0, int(max(outcome)) + 1
    owned = []
    for row, (x, y) in enumerate(zip(design[:, kept], outcome, strict=True)):
        if family == "poisson":
            vectors = [-x, x] if y else [-x]
        elif family == "trials":
            vectors = [x] * int(y > 0) + [-x] * int(y < trials[row])
        elif family == "ordinal":
            cuts = np.eye(classes - 1)
            vectors = [np.r_[cuts[y], -x[1:]]] if y < classes - 1 else []
            vectors += [np.r_[-cuts[y - 1], x[1:]]] if y else []
        else:
            codes = np.eye(classes)[:, 1:]
            vectors = [np.kron(codes[y] - codes[rival], x) for rival in range(classes) if rival != y]
        owned += [(row + 1, vector) for vector in vectors]
    rows, matrix = (np.array(part) for part in zip(*owned, strict=True))
    leading, signs = _cone(matrix)
    if family == "ordinal":
        kept = np.r_[[True] * (classes - 1), kept[1:]]
    elif family == "multinomial":
        kept = np.tile(kept, classes - 1)
    some, tied = set(rows[leading]), set(rows[~leading])
    return (
        tuple(sorted(some - tied)),
        tuple(sorted(some & tied)),
        [next(signs) if k else "aliased" for k in kept],
    )
