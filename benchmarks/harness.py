"""Timing `oracle` commands in a fresh process, with start-up left out."""

import json
import os
import platform
import runpy
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ONE_CORE = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_TIMED = """
import json, sys, time
import flint, scipy.linalg, scipy.optimize, ortools.linear_solver.python.model_builder_helper
import oracle.api, oracle.batch.local, oracle.cli.commands.solve, oracle.cli.commands.verify
from oracle.cli.main import main
oracle.batch.local.CAN_FORK = False  # or a worker would start inside the timing, and hide its memory
start = time.perf_counter()
status = main(sys.argv[1:])
seconds = time.perf_counter() - start
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([seconds, peak / 1024]), file=sys.stderr)
sys.exit(status if sys.argv[1] == "verify" else 0)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    degrees: list[int | None]
    answers: Path
    """The JSON lines, until the next run overwrites them."""

    @property
    def unanswered(self) -> int:
        return self.degrees.count(None)


def run_solve(
    scratch: Path,
    *arguments: object,
    detail: str = "degree",
    processor: bool = False,
    checkout: Path | None = None,
) -> Run:
    """`oracle solve --json --jobs 1`, from reading the files to the last line written, all in one process.

    With `processor`, the seconds are the processor's. A `checkout` of an earlier commit is run in place of this
    one, by its own harness. Needs Linux.
    """
    script, environment = _TIMED, os.environ | ONE_CORE
    if checkout is not None:
        script = runpy.run_path(str(checkout / "benchmarks" / "harness.py"))["_TIMED"]
        environment["PYTHONPATH"] = str(checkout)
    if processor:
        script = script.replace("perf_counter", "process_time")
    command = [sys.executable, "-P", "-c", script, "solve", "--json", "--jobs", "1", "--detail", detail]
    with (path := scratch / "answers.jsonl").open("w+") as answers:
        done = subprocess.run(
            [*command, *map(str, arguments)],
            stdout=answers,
            stderr=subprocess.PIPE,
            env=environment,
            text=True,
            check=True,
        )
        answers.seek(0)
        degrees = [json.loads(line).get("degree") for line in answers]
    return Run(*json.loads(done.stderr.splitlines()[-1]), degrees, path)


def verify_seconds(answers: Path, concepts: Path) -> float:
    """Of `oracle verify`, timed in the same way. Every answer must pass."""
    command = [sys.executable, "-c", _TIMED, "verify", str(answers), str(concepts)]
    done = subprocess.run(command, capture_output=True, env=os.environ | ONE_CORE, text=True, check=True)
    return json.loads(done.stderr.splitlines()[-1])[0]


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(
        (line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine()
    )
    return f"{model}, {os.cpu_count()} cores, Python {platform.python_version()}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")
