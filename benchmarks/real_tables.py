"""Real tables beside the textbook method on GLOP and HiGHS, on one core. Prints Markdown tables.

    python benchmarks/real_tables.py FILE... [--time-limit SECONDS] [--ours-alone] [--numbers]

The files are tables whose class is the column `target`, such as the Penn Machine Learning Benchmarks' .tsv.gz.
Each is solved on the command line, from reading the file to writing the checked proofs, and verified.
For the comparison, we and the textbook method are both handed the rows that the majority rule keeps, as arrays.
The textbook method proves nothing. The comparison is in processor seconds.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness import ONE_CORE, machine, print_header, print_row, run_solve

os.environ.update(ONE_CORE)

import numpy as np
import penn
import textbook

import oracle
from oracle.base.limits import Budget
from oracle.check.majority import apply_majority

OURS = "ours"


@dataclass(frozen=True)
class Result:
    degree: int | None
    seconds: float


def _timed(table: oracle.Table, solver: str, cap: float) -> Result:
    start = time.process_time()
    if solver == OURS:
        degree = oracle.solve(table, detail="degree", time_limit=cap).degree
    else:
        degree = textbook.least_degree_of_rows(table, solver, cap)
    return Result(degree, time.process_time() - start)


def capped(table: oracle.Table, solver: str, cap: float) -> Result:
    """In a process of its own, since a solver can overrun its limit by minutes. No answer counts as `cap`."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            result = pool.apply_async(_timed, (table, solver, cap)).get(cap + 1)
        except multiprocessing.TimeoutError:
            return Result(None, cap)
    return result if result.degree is not None and result.seconds <= cap else Result(None, cap)


def verifies(answers: Path, path: Path) -> bool:
    command = [sys.executable, "-m", "oracle", "verify", str(answers), str(path)]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def print_comparison(results: dict[str, list[Result]]) -> None:
    """Over the tables that GLOP or HiGHS answers."""
    ours = results[OURS]
    chosen = [i for i in range(len(ours)) if any(results[s][i].degree is not None for s in textbook.SOLVERS)]
    our_seconds = sum(ours[i].seconds for i in chosen)
    print_header(f"the {len(chosen)} tables that an LP answers", "answered", "wrong", "seconds", "ratio")
    for name, own in results.items():
        answered = [i for i in chosen if own[i].degree is not None]
        wrong = sum(ours[i].degree not in (None, own[i].degree) for i in answered)
        seconds = sum(own[i].seconds for i in chosen)
        print_row(name, len(answered), wrong, f"{seconds:.1f}", f"{seconds / our_seconds:.1f} ×")


def warm_up() -> None:
    """Load the libraries of both sides before any process is forked."""
    x = np.random.default_rng(0).integers(100, size=(300, 6))
    for solver in (*textbook.SOLVERS, OURS):
        _timed(oracle.from_rows(x, x.sum(axis=1) % 2), solver, 60)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--time-limit", type=float, default=20)
    parser.add_argument("--ours-alone", action="store_true", help="leave out the comparison")
    parser.add_argument("--numbers", action="store_true", help="read integer codes as numbers, not as levels")
    options = parser.parse_args()
    limit, tally = options.time_limit, Counter()
    compared = {solver: [] for solver in (*textbook.SOLVERS, OURS) if not options.ours_alone}
    results: dict[str, list[Result]] = {**compared, "ours, from the file": []}
    warm_up()
    print(machine())
    print_header("table", "rows × columns, classes", "bounds", "peak MB", *results)
    with tempfile.TemporaryDirectory() as scratch:
        for path in options.files:
            question = ("--conflicts", "majority", "--time-limit", limit)
            run = run_solve(
                Path(scratch), path, *penn.flags(path, not options.numbers), *question, detail="proof"
            )
            answer = json.loads(run.answers.read_text())
            results["ours, from the file"].append(Result(answer.get("degree"), run.seconds))
            tally[answer["status"]] += 1
            tally["with a polynomial"] += answer.get("polynomial") is not None
            tally["verified"] += verifies(run.answers, path)
            table = penn.read(path, not options.numbers)
            rest = apply_majority(table, Budget()).rest
            for solver, own in compared.items():
                needed = solver != OURS or any(compared[s][-1].degree is not None for s in textbook.SOLVERS)
                own.append(capped(rest, solver, limit) if needed else Result(None, limit))
            shape = f"{len(table.labels):,} × {len(table.columns):,}, {len(table.classes)}"
            times = ("" if last.seconds == limit else f"{last.seconds:.2f} s" for *_, last in results.values())
            print_row(table.name, shape, answer["bounds"], f"{run.megabytes:.0f}", *times)
    print("\n" + ", ".join(f"{count} {what}" for what, count in tally.items()))
    if compared:
        print_comparison(results)


if __name__ == "__main__":
    main()
