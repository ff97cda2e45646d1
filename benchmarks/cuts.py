"""Every cut of some netlists, for degrees and for least weights, and beside ABC's threshold checks.

    python benchmarks/cuts.py NETLIST ... [--cuts K] [--detail LEVEL ...] [--baseline CHECKOUT] [--abc PROGRAM]

Each time is the processor's for `oracle solve NETLIST --cuts K --json` on one core, so listing the cuts,
proving each answer and writing it all count. A CHECKOUT of another commit finds the degrees too.

PROGRAM is ABC's executable. Its mapper lists the cuts and sorts their functions into classes, and `dsd_filter`
then checks one function of each class. We answer those same functions, and count the verdicts that differ.
"""

import argparse
import resource
import shutil
import subprocess
import tempfile
import time
from functools import partial, reduce
from itertools import islice
from operator import and_, xor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import machine, print_header, print_row, run_solve

import oracle

_AND, _XOR, _MUX, _PRIME = 3, 4, 5, 6
"""The kinds of gate at the top of one of ABC's classes. The first two classes are a constant and a variable."""


class AbcClass(NamedTuple):
    """One of ABC's classes of functions, how many cuts it saw in it, and its verdict."""

    table: oracle.TruthTable
    cuts: int
    is_threshold: bool


def saved_classes(path: Path) -> list[AbcClass]:
    """Read what `dsd_save` wrote. Each class is a gate on earlier classes, which share no variable."""
    words = iter(np.fromfile(path, np.uint32).tolist())

    def take(count: int) -> list[int]:
        return list(islice(words, count))

    _, size, _, count = take(4)
    gates = []
    for _ in range(count - 2):
        _, fields, *inputs = take(2 * next(words))
        kind, inputs = fields & 7, inputs[: fields >> 27]
        gates.append(
            (kind, inputs, next(words) if kind == _PRIME else 0, fields >> 9 & 0x3FFFF, fields >> 8 & 1)
        )
    primes = {}
    for n in range(3, size + 1):
        primes[n] = [np.uint32(take(max(2, 1 << n >> 5))).view(np.uint8) for _ in range(next(words))]
        for _ in range(next(words)):
            take(next(words))
    values = [np.uint8([0]), np.uint8([0, 1])]
    for kind, inputs, number, *_ in gates:
        parts = [part.ravel() for part in np.meshgrid(*(values[each >> 1] ^ each & 1 for each in inputs))]
        if kind == _PRIME:
            table = np.unpackbits(primes[len(parts)][number], bitorder="little")
            values.append(table[(1 << np.arange(len(parts))) @ parts])
        else:
            values.append(np.where(*parts) if kind == _MUX else reduce({_AND: and_, _XOR: xor}[kind], parts))
    return [
        AbcClass(oracle.from_array(table == 1), cuts, bool(mark))
        for table, (*_, cuts, mark) in zip(values[2:], gates, strict=True)
    ]


def run_abc(program: str, netlist: Path, size: int, flag: str, scratch: Path) -> tuple[list[AbcClass], float]:
    """ABC's classes of two or more inputs, and the processor's seconds for its mapping and checking."""
    copy = shutil.copy(netlist, scratch / f"copy{netlist.suffix}")  # ABC may write beside its input
    script = (
        f"read {copy.name}; if -n -K {size} -C 4000; dsd_filter -m; dsd_filter {flag}; dsd_save classes.dsd"
    )
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.check_output([program, "-c", script], cwd=scratch)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return saved_classes(scratch / "classes.dsd"), seconds


def beside_abc(program: str, netlist: Path, size: int, scratch: Path) -> None:
    oracle.solve("a & b")  # loads the search
    for flag in ("-t", "-s"):
        classes, seconds = run_abc(program, netlist, size, flag, scratch)
        start = time.process_time()
        answers = list(oracle.solve_many([each.table for each in classes], degree=1, detail="degree"))
        ours = time.process_time() - start
        truths = [answer.status == "solved" for answer in answers]
        wrong = [each for each, truth in zip(classes, truths, strict=True) if each.is_threshold != truth]
        share = sum(each.cuts for each in wrong) / sum(each.cuts for each in classes)
        cells = (
            f"{len(classes):,}",
            sum(truths),
            sum(each.is_threshold for each in wrong),
            len(wrong),
            f"{share:.3%}",
        )
        print_row(netlist.name, flag, *cells, f"{seconds:.2f}", f"{ours:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("netlists", nargs="+", type=Path, metavar="NETLIST", help="such as the EPFL suite's")
    parser.add_argument("--cuts", type=int, default=6)
    parser.add_argument("--detail", nargs="*", default=["degree", "full"])
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT")
    parser.add_argument("--abc", metavar="PROGRAM")
    args = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        titles = "least degree, a second", "against the baseline", "degree 1, seconds", "least weights", "ratio"
        print_header("netlist", "detail", "cuts", "of degree 1", *titles)
        for netlist in args.netlists:
            for detail in args.detail:
                run = partial(
                    run_solve, Path(scratch), netlist, "--cuts", args.cuts, detail=detail, processor=True
                )
                least, linear, weights = run(), run("--degree", 1), run("--degree", 1, "--minimise", "weights")
                gain = f"{run(checkout=args.baseline).seconds / least.seconds:.1f} ×" if args.baseline else ""
                counts = len(least.degrees), least.degrees.count(1), round(len(least.degrees) / least.seconds)
                times = (
                    f"{linear.seconds:.2f}",
                    f"{weights.seconds:.2f}",
                    f"{weights.seconds / linear.seconds:.2f}",
                )
                print_row(netlist.name, detail, *(f"{number:,}" for number in counts), gain, *times)
        if args.abc:
            titles = (
                "wrongly marked",
                "wrong in all",
                "share of its cuts",
                "ABC, seconds",
                "ours on its classes",
            )
            print_header("netlist", "dsd_filter", "classes", "threshold", *titles)
            for netlist in args.netlists:
                beside_abc(args.abc, netlist, args.cuts, Path(scratch))


if __name__ == "__main__":
    main()
