"""Our speed beside the textbook method's, on one core and fresh seeded inputs. Prints Markdown tables.

    python benchmarks/speed.py [--data FOLDER] [--baseline CHECKOUT] [--seed N] [PART ...]

FOLDER holds iwls2022/*.truth.gz, the IWLS 2022 contest's tables; made/threshold-classes-7.txt.gz, with lines
"T w1 … w7"; and made/regular-self-dual-9.hex.xz, the 319,124 regular self-dual functions of 9 variables.
Without it those rows are left out. The `earlier` parts compare with a CHECKOUT of another commit. Our times
include reading the input, the exact check and writing JSON; the textbook method is handed arrays and proves
nothing. They, `small` and `threshold` count the processor's seconds.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import ONE_CORE, machine, print_header, print_row, run_solve, verify_seconds

os.environ.update(ONE_CORE)

import numpy as np
import textbook

import oracle
from oracle.base.arithmetic.transforms import degrees_of_masks, walsh_values
from oracle.concepts.truth_table import unpack_points


class Bench:
    def __init__(self, seed: int, data: Path | None, baseline: Path | None, scratch: Path) -> None:
        self.rng, self.data, self.baseline, self.scratch = np.random.default_rng(seed), data, baseline, scratch

    def random(self, count: int, n: int) -> np.ndarray:
        return self.rng.choice(np.int8([-1, 1]), (count, 1 << n))

    def written(self, tables: np.ndarray) -> Path:
        marks = np.frombuffer(b"0-1", np.uint8)[tables[:, ::-1] + 1]
        path = self.scratch / "tables.truth"
        path.write_bytes(np.hstack([marks, np.full((len(marks), 1), 10, np.uint8)]).tobytes())
        return path

    def threshold_classes(self, data: Path) -> np.ndarray:
        rows = np.loadtxt(data / "made" / "threshold-classes-7.txt.gz", dtype=np.int64)
        weights, flipped = self.rng.permuted(rows[:, 1:], axis=1), self.rng.integers(2, size=(len(rows), 1, 7))
        sums = ((unpack_points(np.arange(128), 7) ^ flipped) * weights[:, None]).sum(axis=2)
        return np.where(sums >= rows[:, :1], 1, -1).astype(np.int8)

    def small(self) -> None:
        print_header("tables", *_RACE_TITLES)
        for n, count, sample in _SMALL:
            tables = self.random(count, n)
            self._race(f"random, n = {n}", self.written(tables), tables, sample, _ROUNDS)

    def threshold(self) -> None:
        if not self.data:
            return
        print_header("tables", *_RACE_TITLES)
        tables = self.threshold_classes(self.data)
        self._race("threshold classes, n = 7", self.written(tables), tables, 1000, _ROUNDS)
        path = self.data / "made" / "regular-self-dual-9.hex.xz"
        tables = np.array([table.labels for table in oracle.read(path)])
        self._race("regular self-dual, n = 9, `--degree 1`", path, tables, 500, 3, degree=1)

    def _race(
        self, name: str, path: Path, tables: np.ndarray, sample: int, rounds: int, degree: int | None = None
    ) -> None:
        """Print our rate and each solver's on a sample, how many we solve, and how many of theirs differ."""
        rates, differing = [], 0
        for _ in range(rounds):
            ours = run_solve(self.scratch, path, *["--degree", degree] * bool(degree), processor=True)
            rows = self.rng.choice(len(tables), sample, replace=False)
            rates.append([len(tables) / ours.seconds])
            for solver in textbook.SOLVERS:
                start = time.process_time()
                degrees = [textbook.least_degree(tables[row], solver, highest=degree) for row in rows]
                rates[-1].append(sample / (time.process_time() - start))
                differing += sum(d != ours.degrees[row] for d, row in zip(degrees, rows, strict=True))
        rate, *others = np.median(rates, axis=0)
        shown, solved = (f"{value:,.1f}" for value in others), len(tables) - ours.unanswered
        print_row(
            name,
            f"{rate:,.0f}",
            *shown,
            f"{rate / max(others):,.0f} ×",
            f"{solved:,} of {len(tables):,}",
            differing,
        )

    def earlier(self) -> None:
        if not self.baseline:
            return
        print_header("tables", "detail", "ours, seconds", self.baseline.name, "ratio", "disagreements")
        for (n, count, _), detail in itertools.product(_SMALL, ("degree", "full")):
            self._in_turns(f"random, n = {n}", [self.written(self.random(count // 2, n))], detail)

    def earlier_contest(self) -> None:
        if self.baseline and self.data:
            print_header("tables", "detail", "ours, seconds", self.baseline.name, "ratio", "disagreements")
            self._in_turns("IWLS 2022", sorted((self.data / "iwls2022").glob("*.truth.gz")), "degree")

    def _in_turns(self, name: str, files: list[Path], detail: str) -> None:
        run = partial(run_solve, self.scratch, *files, detail=detail, processor=True)
        rounds = [(run(), run(checkout=self.baseline)) for _ in range(3)]
        ours, theirs = np.median([[each.seconds for each in pair] for pair in rounds], axis=0)
        differing = sum(a != b for a, b in zip(*(each.degrees for each in rounds[0]), strict=True))
        print_row(name, detail, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.2f} ×", differing)

    def single(self) -> None:
        print_header("one `oracle.solve`, with its classifier", "ours, ms", "GLOP", "HiGHS", "ratio")
        for n, count in ((4, 400), (6, 200), (8, 30)):
            rounds = []
            for _ in range(_ROUNDS + 1):
                tables = self.random(count, n)
                ours = _seconds(list, map(oracle.solve, list(map(oracle.from_array, tables))))
                rounds.append([ours, *(_textbook_seconds(tables, solver) for solver in textbook.SOLVERS)])
            times = np.array(rounds[1:]) * 1000 / count  # the first round loads the solvers
            ratio = np.median(times[:, 1:].min(axis=1) / times[:, 0])
            print_row(f"n = {n}", *(f"{ms:.2f}" for ms in np.median(times, axis=0)), f"{ratio:.1f} ×")

    def detail(self) -> None:
        print_header(
            "random tables", "detail", "solved, a second", "against GLOP", "verified, a second", "share"
        )
        for (n, count, sample), detail in itertools.product(_SMALL, ("proof", "full")):
            rounds = []
            for _ in range(3):
                path = self.written(tables := self.random(count // 4, n))
                run = run_solve(self.scratch, path, detail=detail)
                solved, verified = len(tables) / run.seconds, len(tables) / verify_seconds(run.answers, path)
                rounds.append([solved, solved * _textbook_seconds(tables[:sample], "GLOP") / sample, verified])
            solved, ratio, verified = np.median(rounds, axis=0)
            cells = f"{solved:,.0f}", f"{ratio:,.0f} ×", f"{verified:,.0f}", f"{verified / solved:.0%}"
            print_row(f"n = {n}", detail, *cells)

    def cores(self) -> None:
        """From start to exit, so that the worker which uses the second core is counted."""
        print_header("one concept, start-up included", "one core, seconds", "two cores", "ratio")
        rows = self.rng.normal(size=(3000, 45)).round(3)
        labels = self.rng.integers(2, size=len(rows))
        header = ",".join([*(f"x{i}" for i in range(45)), "class"])
        np.savetxt(
            table := self.scratch / "rows.csv", np.c_[rows, labels], "%g", ",", header=header, comments=""
        )
        cubic = walsh_values(self.rng.normal(size=(1, 1 << 20)) * (degrees_of_masks(20) <= 3))
        solve = [sys.executable, "-m", "oracle", "solve", "--json", "--detail", "degree"]
        for name, command in (
            ("3,000 rows of 45 numbers with random labels", [*solve, table]),
            ("random cubic threshold function, n = 20", [*solve, self.written(np.sign(cubic).astype(np.int8))]),
            ("for comparison, products of large matrices", [sys.executable, "-c", _PRODUCTS]),
        ):
            free = {name: value for name, value in os.environ.items() if name not in ONE_CORE}
            run = partial(subprocess.check_output, env=free)
            one, two = (_seconds(run, ["taskset", "-c", cpus, *command]) for cpus in ("0", "0,1"))
            print_row(name, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f} ×")

    def contest(self) -> None:
        if not self.data:
            return
        files = sorted((self.data / "iwls2022").glob("*.truth.gz"))
        tables = [table.labels for file in files for table in oracle.read(file)]
        print_header(f"{len(tables)} outputs of IWLS 2022", "seconds", "unanswered", "ratio")
        fastest = float("inf")
        for solver in textbook.SOLVERS:
            seconds, unanswered = 0.0, 0
            for labels in tables:
                start = time.perf_counter()
                unanswered += textbook.least_degree(labels, solver, _CAP) is None
                seconds += min(_CAP, time.perf_counter() - start)
            print_row(f"textbook on {solver}, {_CAP:g} s each at most", f"{seconds:.0f}", unanswered, "")
            fastest = min(fastest, seconds)
        for detail in ("degree", "proof", "full"):
            run = run_solve(self.scratch, *files, detail=detail)
            print_row(
                f"ours, detail {detail}", f"{run.seconds:.1f}", run.unanswered, f"{fastest / run.seconds:.0f} ×"
            )

    def large(self) -> None:
        partial = self.random(1, 14) * (self.rng.random(1 << 14) >= 0.3)
        cubic = walsh_values(self.rng.normal(size=(1, 1 << 18)) * (degrees_of_masks(18) <= 3))
        self._singles(
            ("random, n = 16", self.random(1, 16)),
            ("random, n = 20", self.random(1, 20)),
            ("random, n = 14, 30% unlabelled", partial),
            ("random cubic threshold function, n = 18", np.sign(cubic).astype(np.int8)),
        )

    def largest(self) -> None:
        self._singles(*((f"random, n = {n}", self.random(1, n)) for n in (21, 24)))

    def _singles(self, *work: tuple[str, np.ndarray]) -> None:
        print_header("one table", "k", "seconds", "in float64 Walsh–Hadamard transforms", "peak MB")
        for name, table in work:
            run = run_solve(self.scratch, self.written(table), "--time-limit", 1800)
            values = table[0].astype(float)
            transform = min(_seconds(walsh_values, values) for _ in range(5))
            print_row(
                name,
                run.degrees[0],
                f"{run.seconds:.2f}",
                f"{run.seconds / transform:,.0f}",
                f"{run.megabytes:,.0f}",
            )

    def start(self) -> None:
        print_header("command, start-up included", "seconds, median of 7")
        for arguments in (
            ["--help"],
            ["solve", "-e", "a & b | c & d"],
            ["solve", "--json", "-e", "maj(a, b, c)"],
        ):
            command = [sys.executable, "-m", "oracle", *arguments]
            times = [_seconds(subprocess.check_output, command) for _ in range(7)]
            print_row(f"`oracle {' '.join(arguments)}`".replace("|", "\\|"), f"{statistics.median(times):.2f}")


_SMALL = [(6, 100_000, 600), (8, 40_000, 100), (10, 10_000, 8)]
"""n, how many tables we solve, and how many of them the textbook method does."""
_ROUNDS = 5
_RACE_TITLES = ("ours, a second", "GLOP", "HiGHS", "ratio", "solved", "disagreements")
_CAP = 5.0
_PRODUCTS = "import numpy; a = numpy.ones((3000, 3000)); a @ a @ a @ a @ a"
_PARTS = (
    "single",
    "small",
    "threshold",
    "detail",
    "cores",
    "start",
    "large",
    "largest",
    "contest",
    "earlier",
    "earlier_contest",
)


def _seconds(function, *arguments) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def _textbook_seconds(tables: np.ndarray, solver: str) -> float:
    return _seconds(list, (textbook.least_degree(labels, solver) for labels in tables))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(_PARTS)}; all by default")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    args = parser.parse_args()
    if unknown := set(args.parts) - set(_PARTS):
        parser.error(f"no part is called {min(unknown)}")
    print(f"{machine()}; seed {args.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.seed, args.data, args.baseline, Path(scratch))
        for part in args.parts or _PARTS:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
