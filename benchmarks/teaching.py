"""Teach every threshold class of up to 7 variables, and compare the sizes with the theorem's own sets.

    python benchmarks/teaching.py CLASSES [--every N]

CLASSES has a line `T w1 … w7` for each class w·x ≥ T, and may be gzipped. Each concept has its variables
shuffled and negated. Each teaching set is learned from again here, in integers, without the library.
"""

import argparse
import gzip
import math
import random
import statistics
import time
from pathlib import Path

import numpy as np

from oracle.base.limits import Budget
from oracle.concepts.truth_table import TruthTable, default_variables
from oracle.studies.teach.linear import Threshold, guaranteed
from oracle.studies.teach.study import teach
from oracle.studies.teach.teacher import noise_free_rows


def learned_signs(examples, points):
    """The sign of the log-odds at each point, or None if the two classes differ in size."""
    odds, sizes = [], []
    for label in (0, 1):
        own = [(point, count) for point, mark, count in examples if mark == label]
        sizes.append(sum(count for _, count in own))
        ones = [sum(count for point, count in own if point[i] == "1") for i in range(points.shape[1])]
        ones = np.array(ones, object)
        odds.append(np.where(points, ones, sizes[-1] - ones).prod(axis=1))
    return np.sign(odds[1] - odds[0]) if sizes[0] == sizes[1] else None


def theorem_rows(rule, points, labels):
    """The size of the first of the theorem's sets, for t = 1, 2, 4 …, that teaches the concept."""
    for frequencies in guaranteed(rule, noise_free=True):
        rows = noise_free_rows(rule, frequencies, Budget())
        examples = [(f"{point:0{points.shape[1]}b}"[::-1], label, n) for (label, point), n in rows.items()]
        if np.array_equal(learned_signs(examples, points), labels):
            return 2 * frequencies.rows
    raise SystemExit(f"the theorem's sets do not teach {rule}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("classes", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth class")
    args = parser.parse_args()
    with (gzip.open if args.classes.suffix == ".gz" else open)(args.classes, "rt") as lines:
        classes = [list(map(int, line.split())) for line in lines][:: args.every]

    rng, sizes, distinct, baseline, seconds = random.Random(0), [], [], [], 0.0
    for quota, *weights in classes:
        n = len(weights)
        rng.shuffle(weights)
        negated, indices = rng.getrandbits(n), np.arange(1 << n)[:, None]
        points = indices >> np.arange(n) & 1
        labels = np.where(((indices ^ negated) >> np.arange(n) & 1) @ weights >= quota, 1, -1).astype(np.int8)
        if (labels == labels[0]).all():
            continue
        started = time.process_time()
        teaching = teach(TruthTable(labels, default_variables(n)))
        seconds += time.process_time() - started
        truthful = all(label == (labels[int(point[::-1], 2)] > 0) for point, label, _ in teaching.examples)
        if not truthful or not np.array_equal(learned_signs(teaching.examples, points), labels):
            raise SystemExit(f"not taught: {quota} {weights}, negated {negated:b}")
        sizes.append(teaching.rows)
        distinct.append(len(teaching.examples))
        baseline.append(theorem_rows(Threshold(tuple(weights), quota, negated), points, labels))

    print(
        f"taught and confirmed: {len(sizes):,} non-constant classes, {1000 * seconds / len(sizes):.1f} ms each"
    )
    print(f"rows: median {statistics.median_low(sizes):,}, most {max(sizes):,}; points: most {max(distinct)}")
    middle, most = math.log2(statistics.median_low(baseline)), math.log2(max(baseline))
    print(f"the theorem's sets: median 2^{middle:.0f} rows, most 2^{most:.0f}")


if __name__ == "__main__":
    main()
