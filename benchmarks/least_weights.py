"""Least weights for classes of threshold functions, beside the textbook integer program.

    python benchmarks/least_weights.py [CLASSES]

CLASSES has a line `T w1 … wn` for each function w·x ≥ T, with the least weight sum, and may be gzipped.
Without it, every class of up to 7 variables is generated. Variables are shuffled and negated, so that a
line's weights are no help. Times are CPU seconds, and include the exact check of every answer and of
its certificate. Each answer is then saved, read back and verified again, outside the timing.
"""

import argparse
import gzip
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from ortools.linear_solver import pywraplp

from oracle import Objective, from_json, solve, to_json, verify
from oracle.check.optimum.measures import quota_form
from oracle.concepts.formats.boolean.values import from_array
from oracle.concepts.truth_table import TruthTable, unpack_points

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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("classes", nargs="?", type=Path, metavar="CLASSES")
    parser.add_argument("--sample", type=int, metavar="N", help="only so many classes, chosen at random")
    args, random = parser.parse_args(), np.random.default_rng(0)
    lines = listed_classes(args.classes) if args.classes else generated_classes(7)
    lines = [lines[i] for i in random.permutation(len(lines))[: args.sample]]
    tables = [disguised(line, random) for line in lines]
    solve("a & b", minimise="weights")  # loads the solvers

    ours, theirs, mismatches, agreed, largest = 0.0, 0.0, 0, [], dict.fromkeys(LARGEST_WEIGHT, 0)
    stride = max(1, len(tables) // 300)
    for first in range(0, len(tables), stride):  # in turns, so that both meet the same load on the machine
        start = time.process_time()
        answers = [solve(table, minimise="weights", detail="proof") for table in tables[first : first + stride]]
        middle = time.process_time()
        agreed.append(textbook(tables[first]) == sum(lines[first][1:]))
        ours, theirs = ours + middle - start, theirs + time.process_time() - middle
        for index, answer in enumerate(answers, first):
            saved, least = from_json(to_json(answer)), sum(lines[index][1:])
            verify(saved, tables[index])
            mismatches += saved.objective != Objective(least, least, False, answer.degree)
            sizes = [abs(weight) for weight in quota_form(answer.space, answer.polynomial)[0].values()]
            largest = {n: max([top, *sizes]) if len(sizes) <= n else top for n, top in largest.items()}
    ours, theirs = len(tables) / ours, len(agreed) / theirs

    print(f"{len(tables):,} classes; {mismatches} not certified to have the listed least sum")
    print(f"largest weights for n = 2…7: {list(largest.values())}; A003218 has {list(LARGEST_WEIGHT.values())}")
    print(f"ours      {ours:7.0f} a second, {ours / theirs:.1f} × the textbook")
    print(f"textbook  {theirs:7.0f} a second, on {len(agreed)} of them; {sum(agreed)} have the listed sum")
    return int(mismatches > 0 or (len(lines) == CLASSES[7] and largest != LARGEST_WEIGHT))


if __name__ == "__main__":
    sys.exit(main())
