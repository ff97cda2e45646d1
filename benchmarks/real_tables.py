"""Real tables beside the textbook method on GLOP and HiGHS, on one core. Prints Markdown tables.

    python benchmarks/real_tables.py FOLDER [--time-limit SECONDS] [--ours-alone]

FOLDER holds tables whose class is the column `target`, such as the Penn Machine Learning Benchmarks' .tsv.gz
files. Our times run from reading the file to writing the checked proofs. The textbook method is handed the
rows that the majority rule keeps, as arrays, and proves nothing.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import ONE_CORE, machine, print_header, print_row, run_solve

os.environ.update(ONE_CORE)

import textbook

import oracle
from oracle.check.majority import apply_majority
from oracle.limits import Budget

READING = ("--target", "target")


@dataclass(frozen=True)
class Result:
    degree: int | None
    seconds: float


def _timed_textbook(table: oracle.Table, solver: str, cap: float) -> Result:
    start = time.perf_counter()
    return Result(textbook.least_degree_of_rows(table, solver, cap), time.perf_counter() - start)


def by_textbook(table: oracle.Table, solver: str, cap: float) -> Result:
    """In a process of its own, since a solver can overrun its limit by minutes. No answer counts as `cap`."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            result = pool.apply_async(_timed_textbook, (table, solver, cap)).get(cap + 1)
        except multiprocessing.TimeoutError:
            return Result(None, cap)
    return result if result.degree is not None and result.seconds <= cap else Result(None, cap)


def verifies(answers: Path, path: Path) -> bool:
    command = [sys.executable, "-m", "oracle", "verify", str(answers), str(path), *READING]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def print_comparison(ours: list[Result], baselines: dict[str, list[Result]]) -> None:
    """Over the tables that at least one of the solvers answers."""
    faster = [min(pair, key=lambda result: result.seconds) for pair in zip(*baselines.values(), strict=True)]
    chosen = [i for i, result in enumerate(faster) if result.degree is not None]
    our_seconds = sum(ours[i].seconds for i in chosen)
    print_header(f"the {len(chosen)} tables that a solver answers", "answered", "wrong", "seconds", "ratio")
    for name, results in {**baselines, "the faster on each": faster, "ours": ours}.items():
        answered = [i for i in chosen if results[i].degree is not None]
        wrong = sum(ours[i].degree not in (None, results[i].degree) for i in answered)
        seconds = sum(results[i].seconds for i in chosen)
        print_row(name, len(answered), wrong, f"{seconds:.1f}", f"{seconds / our_seconds:.1f} ×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--time-limit", type=float, default=20)
    parser.add_argument("--ours-alone", action="store_true", help="leave out the textbook method")
    options = parser.parse_args()
    limit, ours, with_polynomial, verified = options.time_limit, [], 0, 0
    baselines = {solver: [] for solver in textbook.SOLVERS if not options.ours_alone}
    print(machine())
    print_header("table", "rows × columns, classes", "bounds", "seconds", "peak MB", *baselines)
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(options.folder.iterdir()):
            question = ("--conflicts", "majority", "--time-limit", limit)
            run = run_solve(Path(scratch), path, *READING, *question, detail="proof")
            answer = json.loads(run.answers.read_text())
            ours.append(Result(answer.get("degree"), run.seconds))
            with_polynomial += answer.get("polynomial") is not None
            verified += verifies(run.answers, path)
            [table] = oracle.read(path, target="target")
            for solver, results in baselines.items():
                results.append(by_textbook(apply_majority(table, Budget()).rest, solver, limit))
            shape = f"{len(table.labels):,} × {len(table.columns):,}, {len(table.classes)}"
            others = (f"k = {last.degree}, {last.seconds:.2f} s" for *_, last in baselines.values())
            print_row(
                table.name, shape, answer["bounds"], f"{run.seconds:.2f}", f"{run.megabytes:.0f}", *others
            )
    solved = sum(result.degree is not None for result in ours)
    print(f"\nOf {len(ours)}: {solved} solved, {with_polynomial} with a polynomial, {verified} verified.")
    if baselines:
        print_comparison(ours, baselines)


if __name__ == "__main__":
    main()
