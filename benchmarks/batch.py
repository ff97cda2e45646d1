"""The whole command on one file, run every way: python benchmarks/batch.py [--items N] [--variables N]

Each row is `oracle solve FILE -o OUT`, timed from start to exit, so reading, start-up and writing all count.
A service or cluster is started and warmed first, as it would be running already. Processor time is that
of every process involved. The ways take turns, and each speed-up is against --jobs 1 in the same round.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
import psutil

from oracle.report.lines import JSON_LINES
from tests.support.command import COMMAND, write_tables
from tests.support.server import Server

Flags = list[object]
Way = Callable[[], AbstractContextManager[Flags]]


@contextmanager
def service(workers: int) -> Iterator[Flags]:
    with Server("--cache", 0, workers=workers) as server:
        yield ["--server", server.address]


@contextmanager
def cluster(workers: int) -> Iterator[Flags]:
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as running:
        yield ["--scheduler", running.scheduler_address]


def processor_seconds() -> float:
    """Of this process, which holds Dask's scheduler, and of all its descendants, living or ended."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    living = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return ended.ru_utime + ended.ru_stime + sum(sum(process.cpu_times()[:2]) for process in living)


def solve(tables: Path, out: Path, flags: Flags) -> tuple[float, float]:
    """Seconds on the clock, and on the processors."""
    command = [*COMMAND, *map(str, ["solve", tables, "-o", out, "--overwrite", *flags])]
    clock, processors = time.perf_counter(), processor_seconds()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} exited with {done.returncode}:\n{done.stderr}")
    return time.perf_counter() - clock, processor_seconds() - processors


def one_round(folder: Path, ways: dict[str, Way], args: argparse.Namespace) -> list[tuple[float, float]]:
    """Each way is stopped after its turn: even an idle cluster uses the processors."""
    times, expected, out = [], None, folder / "out.jsonl"
    for name, way in ways.items():
        with way() as flags:
            solve(folder / "warm.hex", out, [*flags, "--detail", args.detail])
            times.append(solve(folder / "tables.hex", out, [*flags, "--detail", args.detail]))
        degrees = [saved.degree for saved in JSON_LINES.saved(out)]
        expected = expected or degrees
        if degrees != expected or len(degrees) != args.items:
            raise SystemExit(f"{name} gave other degrees than --jobs 1")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--items", type=int, default=1_000_000)
    parser.add_argument("--variables", type=int, default=6)
    parser.add_argument("--detail", default="degree")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    ways: dict[str, Way] = {
        "--jobs 1": partial(nullcontext, ["--jobs", 1]),
        f"--jobs {args.workers}": partial(nullcontext, ["--jobs", args.workers]),
        f"service, {args.workers} workers": partial(service, args.workers),
        f"Dask, {args.workers} workers": partial(cluster, args.workers),
    }
    print(f"{args.items:,} random tables of {args.variables} variables at --detail {args.detail}")
    with tempfile.TemporaryDirectory() as folder:
        write_tables(Path(folder, "tables.hex"), args.items, args.variables)
        write_tables(Path(folder, "warm.hex"), args.items // 50 + 1, args.variables, seed=1)
        rounds = np.array([one_round(Path(folder), ways, args) for _ in range(args.rounds)])
    speed_ups = rounds[:, :1, 0] / rounds[:, :, 0]
    print(f"medians of {args.rounds} rounds; seconds are for a million")
    print(f"{'':20} {'seconds':>8} {'processor s':>12} {'speed-up':>9}  range")
    costs = np.median(rounds, axis=0) * 1e6 / args.items
    for name, (clock, processors), gains in zip(ways, costs, speed_ups.T, strict=True):
        spread = f"{gains.min():.2f} to {gains.max():.2f}"
        print(f"{name:20} {clock:8.1f} {processors:12.1f} {np.median(gains):9.2f}  {spread}")


if __name__ == "__main__":
    main()
