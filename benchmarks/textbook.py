"""The baseline: one floating-point LP per degree over all points or rows, on GLOP or on SciPy's HiGHS.

Each LP is min s subject to label·p(x) + s ≥ 1 and s ≥ 0, on products of 0/1 variables: both solvers
are several times faster on that sparse matrix than in the ±1 basis. A table's numeric columns are
standardised, and with more classes each row has an inequality for each rival. Nothing is proved.
"""

import time
from functools import lru_cache

import numpy as np
from ortools.linear_solver.python import model_builder_helper as lp
from scipy.optimize import linprog
from scipy.sparse import csc_array, csr_matrix, hstack

import oracle

MOST_ENTRIES = 60_000_000
"""A larger matrix cannot even be loaded within the time cap, so it counts as unanswered."""


@lru_cache(maxsize=8)
def _products(n: int, degree: int) -> np.ndarray:
    points = np.arange(1 << n, dtype=np.uint32)
    terms = points[np.bitwise_count(points) <= degree]
    return (points[:, None] & terms == terms).astype(np.int8)


def _glop(matrix: np.ndarray, seconds: float) -> float | None:
    rows, width = matrix.shape
    lower, cost = np.append(np.full(width - 1, -np.inf), 0), np.append(np.zeros(width - 1), 1)
    model, solver = lp.ModelBuilderHelper(), lp.ModelSolverHelper("glop")
    model.fill_model_from_sparse_data(
        lower, np.full(width, np.inf), cost, np.ones(rows), np.full(rows, np.inf), csr_matrix(matrix)
    )
    solver.set_time_limit_in_seconds(seconds)
    solver.solve(model)
    return solver.objective_value() if solver.status() == lp.SolveStatus.OPTIMAL else None


def _highs(matrix: np.ndarray, seconds: float) -> float | None:
    rows, width = matrix.shape
    bounds = [(None, None)] * (width - 1) + [(0, None)]
    cost = np.append(np.zeros(width - 1), 1)
    result = linprog(cost, -matrix, -np.ones(rows), bounds=bounds, options={"time_limit": seconds})
    return result.fun if result.status == 0 else None


SOLVERS = {"GLOP": _glop, "HiGHS": _highs}


def least_degree(labels: np.ndarray, solver: str, cap: float = 5.0, highest: int | None = None) -> int | None:
    """The degree that the solver believes, or None if it fails or runs out of time.

    If no degree up to the `highest` will do, that is None too.
    """
    deadline = time.perf_counter() + cap
    n, labelled = len(labels).bit_length() - 1, np.flatnonzero(labels)
    if labels.min() >= 0 or labels.max() <= 0:
        return 0
    for degree in range(1, (highest or n) + 1):
        width = np.count_nonzero(np.bitwise_count(np.arange(1 << n)) <= degree)
        if width << n > MOST_ENTRIES:
            return None
        matrix = np.ones((len(labelled), width + 1))
        matrix[:, :-1] = _products(n, degree)[labelled] * labels[labelled, None]
        left = deadline - time.perf_counter()
        slack = SOLVERS[solver](matrix, left) if left > 0 else None
        if slack is None:
            return None
        if slack < 0.5:
            return degree
    return None


def least_degree_of_rows(table: oracle.Table, solver: str, cap: float) -> int | None:
    """As `least_degree`, for a table in which no two equal rows have different labels."""
    deadline, space, classes = time.perf_counter() + cap, table.space, len(table.classes)
    factors = space.design(table.values, [(factor,) for factor in range(len(space.factors))]).astype(float)
    numeric = [level is None for _, level in space.factors]
    factors[:, numeric] -= factors[:, numeric].mean(axis=0)
    factors[:, numeric] /= np.maximum(factors[:, numeric].std(axis=0), 1e-300)
    factors = np.ascontiguousarray(factors.T)
    rows, rivals = np.nonzero(table.labels[:, None] != np.arange(classes))
    signs = [(table.labels[rows] == c).astype(float) - (rivals == c) for c in range(1, classes)]
    for degree in range(1, len(table.labels)):
        if space.count_terms(degree) * len(rows) > MOST_ENTRIES:
            return None
        design = csc_array(np.array([factors[list(term)].prod(axis=0) for term in space.terms_up_to(degree)]).T)
        pairs = design.tocsr()[rows]
        matrix = hstack([*(pairs * sign[:, None] for sign in signs), np.ones((len(rows), 1))], "csr")
        matrix.eliminate_zeros()
        left = deadline - time.perf_counter()
        slack = SOLVERS[solver](matrix, left) if left > 0 else None
        if slack is None or slack < 0.5:
            return None if slack is None else degree
    return None
