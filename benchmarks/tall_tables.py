"""Tall tables of our own making, each solved by `oracle solve` from a CSV file to its classifier.

    python benchmarks/tall_tables.py [--seed N] [--time-limit SECONDS] [growth] [quadratic] [noisy]

growth: how time and memory grow with the rows of a linearly separable table of 50 columns.
quadratic: 500,000 rows of 40 numbers whose classes a quadric divides, at the default limit.
noisy: 100,000 rows with rare classes and some wrong labels, beside a random 3,000 in a quarter of the time.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import Run, machine, print_header, print_row, run_solve

_CELLS = {"binary": list("01"), "four levels": list("abcd")}


@dataclass(frozen=True)
class Made:
    """Row r has the cells `texts[codes[r]]`, and the class `labels[r]`."""

    texts: np.ndarray
    codes: np.ndarray
    labels: np.ndarray

    def write(self, path: Path, rows: np.ndarray | slice = slice(None)) -> Path:
        with path.open("w") as file:
            print(*(f"c{i}" for i in range(self.codes.shape[1])), "class", sep=",", file=file)
            for codes, label in zip(self.codes[rows], self.labels[rows].tolist(), strict=True):
                file.write(f"{','.join(self.texts[codes].tolist())},k{label}\n")
        return path


def made(
    rng: np.random.Generator,
    kind: str,
    shape: tuple[int, int],
    quadratic: bool = False,
    shares: tuple[float, ...] = (0.5, 0.5),
    noise: float = 0,
) -> Made:
    """Cut a random score into classes with these shares and no gap. Then draw some of the labels anew."""
    if kind == "real":
        thousandths = np.rint(1000 * rng.normal(size=shape).clip(-9, 9)).astype(np.int64)
        texts, codes = np.char.mod("%.3f", np.arange(-9000, 9001) / 1000), thousandths + 9000
        values = thousandths / 1000
    else:
        texts, codes = np.array(_CELLS[kind]), rng.integers(len(_CELLS[kind]), size=shape)
        values = rng.normal(size=(shape[1], len(texts)))[np.arange(shape[1]), codes]
    scores = values @ rng.normal(size=shape[1])
    if quadratic:
        scores += (values @ rng.normal(size=(shape[1], shape[1])) * values).sum(axis=1)
    labels = np.searchsorted(np.quantile(scores, np.cumsum(shares)[:-1]), scores)
    redrawn = rng.random(len(labels)) < noise
    labels[redrawn] = rng.integers(len(shares), size=redrawn.sum())
    return Made(texts.astype(object), codes, labels)


def noisy_tables(rng: np.random.Generator) -> Iterator[tuple[str, Made]]:
    for kind, columns, shares, noise in [
        ("real", 10, (0.98, 0.02), 0.0002),
        ("real", 10, (0.9, 0.09, 0.01), 0.01),
        ("real", 30, (0.95, 0.05), 0.002),
        ("real", 6, (0.5, 0.5), 0.05),
        ("binary", 40, (0.99, 0.01), 0.002),
        ("four levels", 12, (0.6, 0.3, 0.09, 0.009, 0.001), 0.01),
    ]:
        name = (
            f"{kind}, {columns} columns; {len(shares)} classes, the rarest {shares[-1]:.1%}; noise {noise:.2%}"
        )
        yield name, made(rng, kind, (100_000, columns), shares=shares, noise=noise)


def answer_of(run: Run) -> dict:
    return json.loads(run.answers.read_text())


def print_growth(rng: np.random.Generator, path: Path, _: float) -> None:
    print_header("columns", "rows", "k", "processor seconds", "peak MB")
    for kind in (*_CELLS, "real"):
        for rows in (10_000, 100_000):
            run = run_solve(path.parent, made(rng, kind, (rows, 50)).write(path), detail="full", processor=True)
            print_row(kind, f"{rows:,}", run.degrees[0], f"{run.seconds:.1f}", f"{run.megabytes:,.0f}")


def print_quadratic(rng: np.random.Generator, path: Path, _: float) -> None:
    run = run_solve(
        path.parent, made(rng, "real", (500_000, 40), quadratic=True).write(path), detail="full", processor=True
    )
    print_header("500,000 × 40: k", "has a classifier", "processor seconds", "peak MB")
    print_row(run.degrees[0], "posterior" in answer_of(run), f"{run.seconds:.1f}", f"{run.megabytes:,.0f}")


def print_noisy(rng: np.random.Generator, path: Path, limit: float) -> None:
    print_header("100,000 rows", "bounds", "seconds", "peak MB", "bounds of 3,000 rows")
    for name, table in noisy_tables(rng):
        run = run_solve(path.parent, table.write(path), "--conflicts=majority", f"--time-limit={limit}")
        bounds, some = answer_of(run)["bounds"], rng.choice(len(table.labels), 3000, replace=False)
        part = run_solve(
            path.parent, table.write(path, some), "--conflicts=majority", f"--time-limit={limit / 4}"
        )
        print_row(name, bounds, f"{run.seconds:.1f}", f"{run.megabytes:,.0f}", answer_of(part)["bounds"])


def main() -> None:
    parts = {"growth": print_growth, "quadratic": print_quadratic, "noisy": print_noisy}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--time-limit", type=float, default=20, help="for each noisy table")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no part is called {min(unknown)}")
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.parts:
            parts[name](np.random.default_rng(options.seed), Path(scratch) / "table.csv", options.time_limit)


if __name__ == "__main__":
    main()
