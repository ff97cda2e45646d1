"""Least weights for classes of threshold functions, beside the textbook integer program.

    python benchmarks/least_weights.py [CLASSES] [--tables FILE]

CLASSES has a line `T w1 … wn` for each function w·x ≥ T, with the least weight sum, and may be gzipped.
Without it, every class of up to 7 variables is generated. Variables are shuffled and negated, so that a
line's weights are no help. FILE has further truth tables, which need not all be threshold functions.

Ours is `oracle solve --degree 1 --minimise weights --detail proof`, from the file to the last line of JSON,
with the exact check of every answer and certificate. The integer program does a sample. Times are the
processor's. Every answer is then verified again by `oracle verify`, outside the timing.
"""

import argparse
import gzip
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
from ortools.linear_solver import pywraplp

import oracle
from benchmarks.harness import machine, run_solve, verify_seconds
from oracle.concepts.formats.boolean.values import from_array
from oracle.concepts.truth_table import TruthTable, unpack_points

_SAMPLE = 200
LARGEST_WEIGHT = {2: 1, 3: 2, 4: 3, 5: 5, 6: 9, 7: 18}
"""OEIS A003218, by the number of variables."""
CLASSES = {2: 5, 3: 10, 4: 27, 5: 119, 6: 1113, 7: 29375}
"""OEIS A000617."""


def listed_classes(path: Path) -> list[list[int]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return [list(map(int, line.split())) for line in file if line.strip()]


def generated_classes(n: int) -> list[list[int]]:
    """With no solver: sorted weights are tried in order of their sum, and each function keeps its first."""
    points, found, total = unpack_points(np.arange(1 << n), n), {}, 0
    while len(found) < CLASSES[n]:
        for weights in _partitions(total, n, LARGEST_WEIGHT[n]):
            sums = points @ weights
            quotas = np.unique(np.append(0, sums + 1))
            for quota, table in zip(quotas.tolist(), np.packbits(sums >= quotas[:, None], axis=1), strict=True):
                found.setdefault(table.tobytes(), [quota, *weights])
        total += 1
    return list(found.values())


def _partitions(total: int, parts: int, largest: int) -> Iterator[tuple[int, ...]]:
    if not parts:
        yield ()
        return
    for first in range(-(-total // parts), min(total, largest) + 1):
        for rest in _partitions(total - first, parts - 1, first):
            yield (first, *rest)


def disguised(line: list[int], random: np.random.Generator) -> TruthTable:
    quota, *weights = line
    n = len(weights)
    points = unpack_points(np.arange(1 << n) ^ random.integers(1 << n), n)
    return from_array(points @ random.permutation(weights) >= quota)


def textbook(table: TruthTable) -> int:
    """One integer program over all the points, in SCIP."""
    n, solver = len(table.variables), pywraplp.Solver.CreateSolver("SCIP")
    up, down = ([solver.IntVar(0, solver.infinity(), "") for _ in range(n)] for _ in range(2))
    quota = solver.IntVar(-solver.infinity(), solver.infinity(), "")
    for point, label in enumerate(table.labels):
        row = solver.Constraint(*((0, solver.infinity()) if label > 0 else (-solver.infinity(), -1)))
        row.SetCoefficient(quota, -1)
        for i in range(n):
            row.SetCoefficient(up[i], point >> i & 1)
            row.SetCoefficient(down[i], -(point >> i & 1))
    solver.Minimize(sum(up + down))
    solver.Solve()
    return round(solver.Objective().Value())


def race(path: Path, scratch: Path) -> list[list[int] | None]:
    """Print both rates, and return the sizes of each table's weights; None if it is no threshold function."""
    run = run_solve(scratch, path, "--degree", 1, "--minimise", "weights", detail="proof", processor=True)
    weights, branched, unproved = [], 0, 0
    with run.answers.open() as lines:
        for answer in map(json.loads, lines):
            if not (objective := answer.get("objective")):
                weights.append(None)
                continue
            weights.append([abs(weight) // 2 for weight in answer["polynomial"]["weights"][1:]])
            branched += answer["polynomial"]["method"] != "simplex"
            unproved += objective["rests_on_solver"] or not objective["optimal"]
    step = max(1, len(weights) // _SAMPLE)
    sample = [
        pair for pair in zip(islice(oracle.read(path), 0, None, step), weights[::step], strict=True) if pair[1]
    ]
    start = time.process_time()
    agreed = sum(textbook(table) == sum(sizes) for table, sizes in sample)
    ours, theirs = len(weights) / run.seconds, len(sample) / (time.process_time() - start)
    solved = len(weights) - weights.count(None)
    print(
        f"\n{solved:,} of {len(weights):,} have weights; {branched} left the stack;"
        f" {unproved} are not proved least"
    )
    print(f"ours      {ours:7.0f} a second, {run.seconds:.1f} s in all, {ours / theirs:.0f} × the textbook")
    print(
        f"textbook  {theirs:7.0f} a second, on {len(sample)} threshold functions; {agreed} have our sum",
        flush=True,
    )
    verify_seconds(run.answers, path)
    return weights


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("classes", nargs="?", type=Path, metavar="CLASSES")
    parser.add_argument("--tables", type=Path, metavar="FILE")
    args, random = parser.parse_args(), np.random.default_rng(0)
    lines = listed_classes(args.classes) if args.classes else generated_classes(7)
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        packed = (np.packbits(disguised(line, random).labels[::-1] > 0) for line in lines)
        (path := Path(scratch) / "classes.hex").write_text(
            "".join(f"0x{row.tobytes().hex()}\n" for row in packed)
        )
        weights = race(path, Path(scratch))
        mismatches = sum(sum(sizes) != sum(line[1:]) for sizes, line in zip(weights, lines, strict=True))
        largest = {
            n: max(max(sizes, default=0) for sizes in weights if len(sizes) <= n) for n in LARGEST_WEIGHT
        }
        print(f"{mismatches} lack the listed least sum")
        print(
            f"largest weights for n = 2…7: {list(largest.values())};"
            f" A003218 has {list(LARGEST_WEIGHT.values())}"
        )
        if args.tables:
            sums = {(sum(sizes), max(sizes)) for sizes in race(args.tables, Path(scratch)) if sizes}
            print(f"largest sum {max(sums)[0]}; largest weight {max(weight for _, weight in sums)}")
    return int(mismatches > 0 or (len(lines) == CLASSES[7] and largest != LARGEST_WEIGHT))


if __name__ == "__main__":
    sys.exit(main())
