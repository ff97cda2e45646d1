"""The reference checker on public data, run as a referee would run it.

    python benchmarks/reference.py DATA

It solves the files of DATA/iwls2022 with up to 12 inputs and the sets of DATA/pmlb with up to 2,000 rows, saves
the answers and the listing, and has the checker read both in a Python that cannot see the package. A set whose
rows conflict is solved again under the majority rule. Times are the checker's CPU seconds.
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import penn

import oracle
from oracle.check import reference_checker

MOST_INPUTS, MOST_ROWS = 12, 2000


def inputs(data: Path) -> Iterator[list[str]]:
    """The arguments with which each file is read."""
    for path in sorted((data / "iwls2022").glob("*.truth*")):
        if len(next(iter(oracle.read(path))).variables) <= MOST_INPUTS:
            yield [str(path)]
    for path in sorted((data / "pmlb").glob("*.tsv*")):
        if len(penn.read(path).labels) <= MOST_ROWS:
            yield [str(path), *penn.flags(path)]


def save(path: Path, *arguments: str) -> None:
    """The checker notices if an answer or a concept is missing, so the exit status is not needed."""
    with path.open("wb") as file:
        command = [sys.executable, "-m", "oracle", *arguments]
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=False)


def verdicts(answers: Path, listing: Path) -> tuple[Counter[str], float]:
    command = [sys.executable, "-I", "-S", reference_checker.__file__, answers, listing]
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    statuses = (re.search(r": accepted as (\w+)", line) for line in lines or [""])
    return Counter(status[1] if status else "rejected" for status in statuses), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--time-limit", default="20", metavar="SECONDS", help="for solving each concept")
    args, totals = parser.parse_args(), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        answers, listing = Path(scratch, "answers.jsonl"), Path(scratch, "listing.jsonl")
        for reading in inputs(args.data):
            save(listing, "listing", *reading)
            for rule in ("refuse", "majority"):
                options = ["--json", "--jobs", "1", "--time-limit", args.time_limit, "--conflicts", rule]
                save(answers, "solve", *reading, *options)
                found, seconds = verdicts(answers, listing)
                totals += found
                print(f"{Path(reading[0]).name}, {rule}: {dict(found)} in {seconds:.1f} s", flush=True)
                if not found["inseparable"]:
                    break
    print(f"{totals.total():,} answers: {dict(totals)}")
    return int(totals["rejected"] > 0)


if __name__ == "__main__":
    sys.exit(main())
