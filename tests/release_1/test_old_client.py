"""Release 1's own package, taken from the history, understands today's server and today's answers."""

import csv
import shutil
import sys

import pytest

from tests.release_1 import samples
from tests.release_1.server import TOKEN
from tests.release_1.support import COMMAND, HERE, ROOT, output, run

COMMIT = "1c348b8eda2894e7c8173ffd7ea5deb8d243f6b5"


@pytest.fixture(scope="module")
def old_program(tmp_path_factory):
    """Runs old_program.py on release 1, and fails if it does."""
    if not shutil.which("git") or run(["git", "cat-file", "-e", COMMIT], ROOT).returncode:
        pytest.skip(f"release 1 ({COMMIT[:7]}) is not in this clone: run git fetch --unshallow")
    folder = tmp_path_factory.mktemp("release_1")
    output(["git", "archive", "--output", folder / "package.tar", COMMIT, "oracle"], ROOT)
    output(["tar", "-xf", "package.tar"], folder)
    command = [sys.executable, HERE / "old_program.py"]
    return lambda *arguments: output([*command, *arguments], folder, PYTHONPATH=str(folder))


def test_its_client_asks_todays_server(old_program, address):
    old_program("ask", address, TOKEN)


def test_it_reads_todays_answers_about_tables(old_program, tmp_path):
    for name, (rows, labels) in samples.ROWS.items():
        with (tmp_path / f"{name}.csv").open("w", newline="") as file:
            body = [[*row, label] for row, label in zip(rows, labels, strict=True)]
            csv.writer(file).writerows([["first", "second", "class"], *body])
    answers = output(
        [*COMMAND, "solve", "--json", "--jobs", "1", *(f"{n}.csv" for n in samples.ROWS)], tmp_path
    )
    assert len(answers.splitlines()) == len(samples.ROWS)
    (tmp_path / "answers.jsonl").write_text(answers, "utf-8")
    old_program("read", tmp_path / "answers.jsonl")
