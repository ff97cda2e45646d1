"""`separation` on tall tables of 50 columns, against one floating-point linear program in HiGHS.

python benchmarks/separation.py [ROWS] [SEED]

The program maximises the sum of the leads, with none negative and each coefficient between -1 and 1.
Both are timed in processor seconds, from a table in memory.
"""

import sys
import time
from collections import Counter

import numpy as np
from harness import machine, print_header, print_row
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
        main()
