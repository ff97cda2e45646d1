"""How closely `oracle solve` keeps to its limits, on inputs whose single steps are long or large.

Times run from the command's start to its exit. Memory is the peak of its largest process. Needs Linux, and a
machine that is otherwise idle.
"""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import machine, print_header, print_row

_MEGABYTES = 200


def vote(source: random.Random, voters: int, digits: int) -> str:
    weights = [source.randrange(10 ** (digits - 1), 10**digits) for _ in range(voters)]
    return " + ".join(f"{weight}*x{i}" for i, weight in enumerate(weights)) + f" >= {sum(weights) // 2}"


def decimals(source: random.Random, rows: int, columns: int, digits: int) -> str:
    lines = [",".join([*(f"c{i}" for i in range(columns)), "class"])]
    for _ in range(rows):
        cells = [f"0.{source.randrange(10**digits):0{digits}}" for _ in range(columns)]
        lines.append(",".join([*cells, source.choice("pq")]))
    return "\n".join(lines) + "\n"


def cnf(source: random.Random, variables: int, clauses: int) -> str:
    lines = [f"p cnf {variables} {clauses}"]
    for _ in range(clauses):
        literals = [each * source.choice((1, -1)) for each in source.sample(range(1, variables + 1), 3)]
        lines.append(" ".join(map(str, [*literals, 0])))
    return "\n".join(lines) + "\n"


def measure(*arguments: object, verb: str = "solve") -> tuple[float, float, dict[str, object]]:
    """Seconds, megabytes and the answer."""
    command = [sys.executable, "-m", "oracle", verb, "--json", *map(str, arguments)]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)[2]
        seconds = time.perf_counter() - start
        output.seek(0)
        result = json.loads(output.readline())
        return seconds, usage.ru_maxrss / 1024, result.get("answer", result)


def main(folder: Path) -> None:
    source = random.Random(0)

    def saved(name: str, text: str) -> Path:
        (folder / name).write_text(text)
        return folder / name

    six_votes = " ^ ".join(f"({vote(source, 24, 40)})" for _ in range(6))
    short = [saved("short.csv", decimals(source, 300, 6, 300)), "--numeric", "all"]
    tall = [saved("tall.csv", decimals(source, 1500, 10, 60)), "--numeric", "all"]
    print(machine())
    print_header("input", "time limit, s", "allowed, s", "took, s", "status", "bounds")
    for title, limit, arguments in (
        ("a vote of 24, weights of 30 digits", 2, ["-e", vote(source, 24, 30)]),
        ("the parity of six such votes", 2, ["-e", six_votes]),
        ("least weights, 200 voters, 300 digits", 2, ["-e", vote(source, 200, 300), "--minimise", "weights"]),
        ("300 rows of 300-digit decimals", 10, short),
        ("1,500 rows of 60-digit decimals", 10, tall),
    ):
        seconds, _, answer = measure(*arguments, "--time-limit", limit)
        print_row(title, limit, f"{1.1 * limit + 1:.1f}", f"{seconds:.1f}", answer["status"], answer["bounds"])
    for verb, more in (
        ("explain", ["--shuffles", 20, "--folds", 5]),
        ("fit", []),
        ("learn", []),
        ("separation", []),
    ):
        seconds, _, answer = measure(*tall, *more, "--time-limit", 5, verb=verb)
        print_row(
            f"{verb}, on the last", 5, "6.5", f"{seconds:.1f}", answer["status"], answer.get("bounds", "")
        )
    (zipped := folder / "zipped.csv.gz").write_bytes(gzip.compress((b"0.25," * 999 + b"1\n") * 1000) * 100)
    print_header("input", "memory limit, MB", "allowed, MB", "peak, MB", "status", "bounds")
    narrow = [saved("24.cnf", cnf(random.Random(1), 24, 40))]
    for title, verb, arguments in (
        ("a CNF of 24 variables", "solve", narrow),
        ("explaining it", "explain", narrow),
        ("a CNF of 60 variables", "solve", [saved("60.cnf", cnf(source, 60, 120))]),
        ("a CNF of 45 variables", "solve", [saved("45.cnf", cnf(source, 45, 60))]),
        ("a CNF of 1,000 variables", "solve", [saved("1000.cnf", cnf(source, 1000, 1500))]),
        ("1,500 rows of 60-digit decimals", "solve", tall),
        ("500 MB of rows, zipped", "solve", [zipped]),
        (
            "a netlist that announces 2,000,000 inputs",
            "solve",
            [saved("a.aig", "aig 2000000 2000000 0 1 0\n2\n")],
        ),
    ):
        _, peak, answer = measure(*arguments, "--memory-limit", f"{_MEGABYTES}M", "--time-limit", 20, verb=verb)
        print_row(
            title, _MEGABYTES, f"{1.2 * _MEGABYTES:.0f}", f"{peak:.0f}", answer["status"], answer["bounds"]
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
