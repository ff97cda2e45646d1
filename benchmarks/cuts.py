"""Every cut of a netlist: python benchmarks/cuts.py NETLIST [--cuts K] [--jobs N] [--detail LEVEL ...]

Each row is `oracle solve NETLIST --cuts K --json`, from start to exit, so listing the cuts, proving each
degree and writing the answers all count. Processor time is that of all its processes. The baseline calls
`oracle.solve` on an even sample of the same cuts, one at a time, and is not charged for listing them.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parent.parent))

import oracle
from benchmarks.harness import machine, print_header, print_row

SAMPLE_STEP = 997


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_command(arguments: list[object]) -> tuple[Counter[str], float, float]:
    """The answers by degree, the seconds that passed, and the processor's seconds."""
    command = [sys.executable, "-m", "oracle", "solve", "--json", *map(str, arguments)]
    start, before = time.perf_counter(), children_seconds()
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=1 << 20) as process:
        degrees = Counter(line.split(b'"degree":', 1)[1][:1].decode() for line in process.stdout)
    if process.returncode:
        sys.exit(f"oracle solve exited with {process.returncode}")
    return degrees, time.perf_counter() - start, children_seconds() - before


def singly_per_second(sample: list[oracle.TruthTable], detail: str) -> float:
    oracle.solve(sample[-1], detail=detail)
    start = time.process_time()
    for cut in sample:
        oracle.solve(cut, detail=detail)
    return len(sample) / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("netlist", help="such as voter.aig, of the EPFL benchmarks")
    parser.add_argument("--cuts", type=int, default=6)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--detail", nargs="+", default=["degree", "proof", "full"])
    args = parser.parse_args()
    sample = list(islice(oracle.read(args.netlist, cuts=args.cuts), 0, None, SAMPLE_STEP))
    print(f"{machine()}; --jobs {args.jobs}")
    print_header("detail", "cuts", "of degree 1", "a second", "a processor's second", "singly", "ratio")
    for detail in args.detail:
        flags = ["--cuts", args.cuts, "--jobs", args.jobs, "--detail", detail]
        degrees, seconds, processor = run_command([args.netlist, *flags])
        total, singly = degrees.total(), singly_per_second(sample, detail)
        figures = total, degrees["1"], total / seconds, total / processor, singly
        print_row(detail, *(f"{figure:,.0f}" for figure in figures), f"{total / processor / singly:.1f}×")


if __name__ == "__main__":
    main()
