"""What the tests of this folder share. They use nothing else under tests/, which is free to change."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import oracle

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SAVED = HERE.parent / "saved"
PICKLES = SAVED / "release_1_pickles"
COMMAND = [sys.executable, "-m", "oracle"]


def frozen(name):
    return json.loads((HERE / name).read_text("utf-8"))


def saved_lines(name):
    return (SAVED / "format_1" / name).read_text("utf-8").splitlines()


def environment(**variables):
    """For a process that runs the same `oracle` as this one, with none of the developer's own settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ORACLE_")}
    return inherited | {"PYTHONPATH": str(Path(oracle.__file__).parents[1])} | variables


def run(arguments, cwd=None, **variables):
    return subprocess.run(
        arguments, cwd=cwd, env=environment(**variables), capture_output=True, encoding="utf-8", timeout=300
    )


def output(arguments, cwd=None, **variables):
    """Of a process that must succeed."""
    done = run(arguments, cwd, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def losses(new, old, place=""):
    """Where JSON data no longer hold what they held. An object may gain keys, and a float be rounded anew."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from losses(new[key], value, f"{place}/{key}") if key in new else [f"{place}/{key} is gone"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, value in enumerate(old):
            yield from losses(new[index], value, f"{place}/{index}")
    elif new != (pytest.approx(old) if isinstance(old, float) else old):
        yield f"{place} was {old!r}, and is {new!r}"
