"""Trades for voting rules, what they cost a batch, and the threshold density of small functions.

    python benchmarks/short_proofs.py RULES [--classes CLASSES]

RULES has a formula on each line, for games that are not weighted votes. CLASSES has truth tables, such as the
222 classes of 4 inputs, whose density is at most 9. Times are CPU seconds. The baseline for a rule is
`method="lp"`, which keeps the linear program's witness.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np
from harness import print_header, print_row

import oracle
from oracle.answers.question import Options
from oracle.concepts.truth_table import TruthTable, default_variables, unpack_points
from oracle.search.short.shorten import with_trades
from oracle.search.stack.settle import answer_stacks


def rules(path: Path) -> None:
    print_header("rule", "voters", "coalitions", "seconds", "coalitions by LP", "seconds by LP")
    for rule in oracle.read(path):
        cells = []
        for method in ("auto", "lp"):
            start = time.process_time()
            witness = oracle.solve(rule, degree=1, method=method, time_limit=10).witness
            size = f"{sum(witness.weights.tolist()):.3g}" if witness and witness.degree else "none"
            cells += [size, f"{time.process_time() - start:.2f}"]
        print_row(rule.name.rpartition(":")[2], len(rule.variables), *cells)


def batches() -> None:
    """The time that the trades add to the stacked search, at degree 1."""
    random, n, count = np.random.default_rng(0), 8, 512
    weights = np.sort(random.integers(1, 30, (2, count, n)))
    votes = weights @ unpack_points(np.arange(1 << n), n).T >= 0.55 * weights.sum(axis=2, keepdims=True)
    kinds = {"random": random.random((count, 1 << n)) < 0.5, "games of two votes": votes.all(axis=0)}
    print_header(f"tables of {n} variables", "time with trades, over that without")
    for name, wins in kinds.items():
        labels = np.where(wins, 1, -1).astype(np.int8)
        tables, searching, trading = [TruthTable(row, default_variables(n)) for row in labels], 0.0, 0.0
        for _ in range(10):
            start = time.process_time()
            stacks = list(answer_stacks(tables, Options.of(degree=1)))
            middle = time.process_time()
            for places, stack in stacks:
                with_trades(stack, places, labels.__getitem__)
            searching, trading = searching + middle - start, trading + time.process_time() - middle
        print_row(name, f"{1 + trading / searching:.2f}")


def densities(path: Path) -> None:
    start = time.process_time()
    answers = oracle.solve_many(oracle.read(path), minimise="terms", basis="sign", all_degrees=True)
    found = Counter(
        each.objective.value if each.objective.optimal and not each.objective.rests_on_solver else 0
        for each in answers
    )
    print_header("density", "classes")
    for density, classes in sorted(found.items()):
        print_row(density or "not certified", classes)
    print(f"\n{time.process_time() - start:.0f} s in all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rules", type=Path, metavar="RULES")
    parser.add_argument("--classes", type=Path, metavar="CLASSES")
    args = parser.parse_args()
    oracle.solve("maj(a1..a13) & maj(b1..b13)")  # loads the solvers
    rules(args.rules)
    batches()
    if args.classes:
        densities(args.classes)


if __name__ == "__main__":
    main()
