"""The rate and the peak memory of `oracle predict`, as its file grows to a million rows.

The baseline is the same file through Python's csv module and the classifier's `predict_proba`, with no output.

python benchmarks/predict.py [SEED]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import ONE_CORE, machine, print_header, print_row

import oracle

_MEASURED = """
import csv, json, sys, time
import oracle, oracle.cli.commands.predict
from oracle.cli.main import main
start = time.process_time()
if sys.argv[3:] == ["baseline"]:
    rows = [row[:-1] for row in csv.reader(open(sys.argv[2]))][1:]
    oracle.from_json(open(sys.argv[1]).read()).classifier.predict_proba(rows)
else:
    assert main(["predict", *sys.argv[1:]]) == 0
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([time.process_time() - start, peak / 1024]), file=sys.stderr)
"""
SOLVED_ROWS, DISTINCT_ROWS = 1000, 100_000


def csv_lines(rng: np.random.Generator, numeric: int) -> list[str]:
    """A header and rows of ten columns, so many of them numeric, labelled by a rule of degree 2."""
    codes = rng.integers(4, size=(DISTINCT_ROWS, 10 - numeric))
    numbers = rng.normal(size=(DISTINCT_ROWS, numeric)).round(3)
    positive = (codes[:, 0] < 2) ^ (numbers[:, 0] > 0 if numeric else codes[:, 1] < 2)
    levels = np.array(["north", "east", "south", "west"])[codes]
    cells = np.column_stack([levels, numbers.astype(str), np.where(positive, "yes", "no")])
    return [",".join(row) + "\n" for row in [[*(f"c{i}" for i in range(10)), "class"], *cells.tolist()]]


def measure(*arguments: object) -> list[float]:
    """CPU seconds without start-up, and peak megabytes. Needs Linux."""
    command = [sys.executable, "-c", _MEASURED, *map(str, arguments)]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    done = subprocess.run(command, env=os.environ | ONE_CORE, text=True, check=True, **streams)
    return json.loads(done.stderr.splitlines()[-1])


def main() -> None:
    rng = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
    print(machine())
    print_header("numeric of 10", "terms", "rows", "output", "rows a second", "peak MB", "against baseline")
    with tempfile.TemporaryDirectory() as scratch:
        rows_file, model = Path(scratch) / "rows.csv", Path(scratch) / "model.jsonl"
        for numeric in (0, 5):
            header, *lines = csv_lines(rng, numeric)
            rows_file.write_text("".join([header, *lines[:SOLVED_ROWS]]))
            answer = oracle.solve(next(oracle.read(rows_file)), conflicts="majority")
            model.write_text(oracle.to_json(answer))
            baseline = None
            for copies, outputs in ((1, ["baseline", "--json"]), (10, ["--json", "--csv", "table"])):
                rows_file.write_text(header + "".join(lines) * copies)
                for output in outputs:
                    seconds, megabytes = measure(model, rows_file, *[output] * (output != "table"))
                    rate = (rows := copies * len(lines)) / seconds
                    baseline = baseline or rate
                    figures = f"{rate:,.0f}", f"{megabytes:.0f}", f"{rate / baseline:.1f}"
                    print_row(numeric, len(answer.polynomial.terms), f"{rows:,}", output, *figures)


if __name__ == "__main__":
    main()
