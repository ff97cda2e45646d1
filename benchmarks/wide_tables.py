"""Tables of many columns, from arrays to the checked answer and its classifier, on one core.

    python benchmarks/wide_tables.py [FOLDER]

The first is a seeded bag of words. FOLDER holds Fashion-MNIST's train-*-ubyte.gz files, as Debian's package
dataset-fashion-mnist installs them; with it, degree 1 is decided for each pair of the classes.
"""

import gzip
import os
import resource
import statistics
import sys
import time
from itertools import combinations
from pathlib import Path

from harness import ONE_CORE, machine, print_header, print_row

os.environ.update(ONE_CORE)

import numpy as np
from scipy.sparse import csr_array

import oracle


def bag_of_words(rows: int, words: int) -> tuple[csr_array, np.ndarray]:
    """Documents of 100 words by Zipf's law. Each of two classes favours some words of its own."""
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=rows)
    chances = np.exp(0.3 * rng.normal(size=(2, words))) / np.arange(1, words + 1)
    drawn = np.concatenate([rng.choice(words, 100, p=chances[c] / chances[c].sum()) for c in labels])
    return csr_array(
        (np.ones(len(drawn), int), (np.repeat(np.arange(rows), 100), drawn)), (rows, words)
    ), labels


def timed(values: np.ndarray | csr_array, labels: np.ndarray, **question: int) -> tuple[oracle.Answer, float]:
    start = time.perf_counter()
    answer = oracle.solve(oracle.from_rows(values, labels, numeric="all"), conflicts="majority", **question)
    return answer, time.perf_counter() - start


def peak_megabytes() -> str:
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f}"


def images(folder: Path) -> None:
    pixels = gzip.decompress((folder / "train-images-idx3-ubyte.gz").read_bytes())
    values = np.frombuffer(pixels, np.uint8, offset=16).reshape(-1, 784)
    labels = np.frombuffer(gzip.decompress((folder / "train-labels-idx1-ubyte.gz").read_bytes())[8:], np.uint8)
    seconds_by_status: dict[str, list[float]] = {}
    for pair in combinations(range(10), 2):
        chosen = np.isin(labels, pair)
        answer, seconds = timed(values[chosen], labels[chosen], degree=1)
        seconds_by_status.setdefault(answer.status.value, []).append(seconds)
        print(pair, answer.status.value, f"{seconds:.1f} s", file=sys.stderr)
    print_header("Fashion-MNIST at degree 1", "pairs", "median seconds", "most seconds")
    for status, times in seconds_by_status.items():
        print_row(status, len(times), f"{statistics.median(times):.1f}", f"{max(times):.1f}")


def main() -> None:
    print(machine())
    print_header("bag of words", "k", "seconds", "peak MB")
    for rows in (5_000, 50_000):
        answer, seconds = timed(*bag_of_words(rows, 10_000))
        print_row(f"{rows:,} × 10,000", answer.degree or answer.bounds, f"{seconds:.1f}", peak_megabytes())
    if len(sys.argv) > 1:
        images(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
