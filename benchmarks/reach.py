"""How many hard Boolean concepts are solved, and how many of the rest have an upper bound, on one core.

    python benchmarks/reach.py FILE... [--time-limit SECONDS]

The files are circuits, network rules or formulas. Every proof is checked within the run.
"""

import argparse
import json
import tempfile
from pathlib import Path

from harness import machine, print_header, print_row, run_solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--time-limit", type=float, default=10)
    options = parser.parse_args()
    print(machine())
    print_header("file", "concepts", "solved", "with an upper bound only", "with none", "bounds of those left")
    with tempfile.TemporaryDirectory() as scratch:
        for path in options.files:
            run = run_solve(Path(scratch), path, "--time-limit", options.time_limit)
            answers = map(json.loads, run.answers.read_text().splitlines())
            left = [answer.get("bounds", [0, None]) for answer in answers if answer["status"] != "solved"]
            unbounded = sum(upper is None for _, upper in left)
            shown = ", ".join(f"{lower}–{upper or '?'}" for lower, upper in left)
            print_row(
                path.name,
                len(run.degrees),
                len(run.degrees) - len(left),
                len(left) - unbounded,
                unbounded,
                shown,
            )


if __name__ == "__main__":
    main()
