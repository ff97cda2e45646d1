"""How time and memory grow with the rows of a linearly separable table of 50 columns, file to classifier.

python benchmarks/tall_tables.py [SEED]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import machine, print_header, print_row, run_solve

COLUMNS = 50


def separable_table(rng: np.random.Generator, kind: str, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Cells as text, and labels from a random hyperplane with no gap around it."""
    if kind == "real":
        thousandths = np.rint(1000 * rng.normal(size=(rows, COLUMNS)))
        cells, scores = np.char.mod("%.3f", thousandths / 1000), thousandths @ rng.normal(size=COLUMNS)
    else:
        levels = np.array(list("01" if kind == "binary" else "abcd"))
        codes = rng.integers(len(levels), size=(rows, COLUMNS))
        cells, scores = (
            levels[codes],
            rng.normal(size=(COLUMNS, len(levels)))[np.arange(COLUMNS), codes].sum(axis=1),
        )
    return cells, np.where(scores > np.median(scores), "yes", "no")


def main() -> None:
    rng = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
    print(machine())
    print_header("columns", "rows", "k", "seconds", "peak MB", "time against a tenth of the rows")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "table.csv"
        for kind in ("binary", "four levels", "real"):
            tenth = None
            for rows in (10_000, 100_000):
                header = ",".join([*(f"c{i}" for i in range(COLUMNS)), "class"])
                lines = map(",".join, np.column_stack(separable_table(rng, kind, rows)).tolist())
                path.write_text("\n".join([header, *lines]))
                run = run_solve(Path(scratch), path, detail="full")
                growth = f"{run.seconds / tenth:.1f} ×" if tenth else ""
                print_row(
                    kind, f"{rows:,}", run.degrees[0], f"{run.seconds:.1f}", f"{run.megabytes:,.0f}", growth
                )
                tenth = run.seconds


if __name__ == "__main__":
    main()
