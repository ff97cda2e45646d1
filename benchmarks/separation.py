"""`separation` on tall tables of 50 columns and on Poisson fixed effects, against one linear program in HiGHS.

python benchmarks/separation.py [ROWS] [SEED]
python benchmarks/separation.py poisson

The program maximises the sum of the leads, with none negative and each coefficient between -1 and 1.
Both are timed in processor seconds, from a table in memory.

The Poisson model has three regressors and two fixed effects, with a level for every 20 and every 100 rows. Its
program is sparse, and finds every separated row. Each size runs in a fresh process, whose peak memory is taken
before HiGHS starts.
"""

import resource
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from harness import machine, print_header, print_row
from scipy import sparse
from scipy.optimize import linprog
from threadpoolctl import threadpool_limits

import oracle

COLUMNS = 50
BASELINE_SECONDS = 120
CELLS = {"0 or 1": lambda x: (x > 0) * 1.0, "3 decimals": lambda x: x.round(3), "17 digits": lambda x: x}


def sample(rng: np.random.Generator, cells: str, outcome: str, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels from a hyperplane or a logistic model. For `quasi`, one column then marks a few positives."""
    points = CELLS[cells](rng.normal(size=(rows, COLUMNS)))
    scores = points @ rng.normal(size=COLUMNS)
    labels = (scores + (outcome != "complete") * rng.logistic(size=rows) > np.median(scores)) * 1
    if outcome == "quasi":
        points[:, 0] = labels * (rng.random(rows) < 0.02)
    return points, labels


def by_highs(points: np.ndarray, labels: np.ndarray) -> str:
    leads = np.column_stack([np.ones(len(points)), points]) * (2 * labels[:, None] - 1)
    options = {"time_limit": BASELINE_SECONDS}
    result = linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1), options=options)
    return "no result" if result.status else "separated" if result.fun < -1e-4 else "none"


def poisson_by_highs(rows: dict[str, np.ndarray]) -> list[int] | None:
    """Each row of 0 has a share of up to 1, by which its score falls. The sum of the shares is maximised."""
    effects = [sparse.eye_array(rows[name].max() + 1, format="csr")[rows[name]] for name in ("firm", "market")]
    design = sparse.hstack([np.column_stack([rows[name] for name in "abc"]), *effects], format="csr")
    zeros, width = np.flatnonzero(rows["y"] == 0), design.shape[1]
    shares = sparse.eye_array(design.shape[0], format="csr")[:, zeros]
    matrix, bounds = (
        sparse.hstack([design, shares], format="csr"),
        [(None, None)] * width + [(0, 1)] * len(zeros),
    )
    falling, fixed = matrix[zeros], matrix[np.flatnonzero(rows["y"])]
    costs, options = [0] * width + [-1] * len(zeros), {"time_limit": BASELINE_SECONDS}
    result = linprog(
        costs, falling, np.zeros(len(zeros)), fixed, np.zeros(fixed.shape[0]), bounds, options=options
    )
    return None if result.status else (zeros[result.x[width:] > 0.5] + 1).tolist()


def poisson_sample(size: int) -> dict[str, np.ndarray]:
    """Some firms have only zeros. Also, c is a + b but on ten rows of 0, which no single column reveals."""
    rng = np.random.default_rng(0)
    firm, market = rng.integers(0, size // 20, size), rng.integers(0, size // 100, size)
    a, b = rng.integers(-3000, 3000, (2, size))
    y = rng.poisson(np.exp(a / 5000 + 1.5 * rng.normal(size=size)[firm] + rng.normal(size=size)[market] - 1))
    c = a + b
    c[rng.choice(np.flatnonzero(y == 0), 10)] += 500
    return {"y": y, "a": a / 1000, "b": b / 1000, "c": c / 1000, "firm": firm, "market": market}


def poisson_row(size: int) -> list[object]:
    model = {"regression": "y ~ a + b + c + C(firm) + C(market)", "family": "poisson"}
    oracle.separation(oracle.from_rows(poisson_sample(500), **model), **model)  # loads the parser and solvers
    table, times = oracle.from_rows(rows := poisson_sample(size), **model), [time.process_time()]
    found = oracle.separation(table, time_limit=600, **model)
    times.append(time.process_time())
    oracle.verify(found, table)
    times.append(time.process_time())
    peak, baseline = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10, poisson_by_highs(rows)
    ours, check, theirs = np.diff([*times, time.process_time()])
    verdict = (
        "no result" if baseline is None else "the same" if tuple(baseline) == found.predicted else "others"
    )
    counts = (f"{n:,}" for n in (size, len(found.coefficients), len(found.predicted)))
    return [
        *counts,
        found.status,
        f"{ours:.2f}",
        f"{check:.2f}",
        peak,
        verdict,
        f"{theirs:.1f}",
        f"{theirs / ours:.1f} ×",
    ]


def poisson() -> None:
    print(machine())
    print_header(
        "rows",
        "coefficients",
        "separated",
        "status",
        "seconds",
        "verify",
        "MB",
        "HiGHS's rows",
        "its seconds",
        "ratio",
    )
    with ProcessPoolExecutor(1, max_tasks_per_child=1, initializer=threadpool_limits, initargs=(1,)) as pool:
        for row in pool.map(poisson_row, (10_000, 100_000)):
            print_row(*row)


def main() -> None:
    rows, seed = [*map(int, sys.argv[1:]), *(100_000, 0)[len(sys.argv) - 1 :]]
    rng = np.random.default_rng(seed)
    print(f"{machine()}; {rows:,} rows")
    oracle.separation(oracle.from_rows(*sample(rng, "3 decimals", "quasi", 2000)))  # loads the solvers
    print_header("cells", "separation", "estimates", "seconds", "HiGHS says", "its seconds", "ratio")
    for cells in CELLS:
        for outcome in ("none", "quasi", "complete"):
            points, labels = sample(rng, cells, outcome, rows)
            table, start = oracle.from_rows(points, labels), time.process_time()
            found, middle = oracle.separation(table, time_limit=600), time.process_time()
            baseline, ours, theirs = by_highs(points, labels), middle - start, time.process_time() - middle
            estimates = ", ".join(
                f"{n} {kind}" for kind, n in Counter(c.estimate for c in found.coefficients).items()
            )
            print_row(
                cells,
                found.separation,
                estimates,
                f"{ours:.1f}",
                baseline,
                f"{theirs:.1f}",
                f"{theirs / ours:.1f} ×",
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        poisson() if sys.argv[1:] == ["poisson"] else main()
