"""Release 1 saved these jobs, on files that are now read otherwise. They must still verify and resume."""

import json
import shutil
from pathlib import Path

import pytest

import oracle
from tests.support import command

SAVED = Path(__file__).parent / "additions" / "read_by_release_1"
CHANGED = ["c_rows.csv", "d_escapes.arff", "e_words.txt", "f_prose.txt"]


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAVED, tmp_path / "copy"))


def saved_for(*files):
    lines = Path("job.jsonl").read_text().splitlines()
    return [line for line in lines if json.loads(line)["name"].startswith(files)]


@pytest.mark.parametrize("file", CHANGED)
def test_the_library_reads_a_file_as_the_answer_says(file):
    answer = oracle.from_json(saved_for(file)[0])
    with pytest.raises((oracle.ProofError, oracle.InputError)):
        oracle.verify(answer, next(oracle.read(f"inputs/{file}")))
    oracle.verify(answer, next(oracle.read(f"inputs/{file}", as_in=answer)))


@pytest.mark.parametrize("order", [1, -1])
def test_the_command_does_so_by_itself_and_says_it(order):
    Path("some.jsonl").write_text("\n".join(saved_for(*CHANGED)[::order]))
    result = command.oracle("verify", "some.jsonl", *(f"inputs/{file}" for file in CHANGED))
    assert result.code == 0 and "5 answers verified" in result.out
    assert "c_rows.csv is read as its answer records" in result.err
    assert "rests on a guess: 'X' has a level for each row" in result.err


def test_a_table_of_mixed_encodings_still_verifies():
    folder = SAVED.parent
    assert command.oracle("verify", folder / "mixed_encodings.jsonl", folder / "mixed_encodings.csv").code == 0


def test_a_renamed_table_still_verifies():
    Path("some.jsonl").write_text(saved_for("c_rows.csv")[0])
    assert command.oracle("verify", "some.jsonl", shutil.copy("inputs/c_rows.csv", "other.csv")).code == 0


@pytest.mark.parametrize("out", ["job.jsonl", "job.csv"])
@pytest.mark.parametrize("lost", [0, 1, 5, 7, 9, 11])
def test_a_job_resumes_wherever_it_stopped(out, lost):
    lines = Path(out).read_text().splitlines(keepends=True)
    kept = "".join(lines[: len(lines) - lost])
    Path(out).write_text(kept)
    result = command.oracle("solve", "inputs", "--jobs", "1", "--detail", "proof", "-o", out, "--resume")
    text = Path(out).read_text()
    assert "cannot resume" not in result.err and text.startswith(kept) and "a_gate" not in text
    for name in (
        "a_network.txt:A",
        "a_network.txt:B",
        "c_rows.csv",
        "g_rules.formulas:0",
        "g_rules.formulas:1",
    ):
        assert text.count(f'"{name}"') == 1
