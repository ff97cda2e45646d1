"""Files as the first release wrote them. Every later release must open them, so they are never edited."""

import json
import shutil
from pathlib import Path

import pytest

import oracle
from tests.support.command import oracle as command
from tests.support.command import started

SAVED = Path(__file__).with_name("format_1")


@pytest.fixture
def copied(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAVED, tmp_path / "saved"))


def holds(new, old):
    """Whether all that was saved is still there."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


@pytest.mark.parametrize("kind", ["learning", "teaching", "explanation"])
def test_a_saved_study_opens_whole(kind):
    read, write = getattr(oracle, f"{kind}_from_json"), getattr(oracle, f"{kind}_to_json")
    lines = (SAVED / f"{kind}s.jsonl").read_text("utf-8").splitlines()
    assert len(lines) > 2
    for line in lines:
        assert holds(json.loads(write(read(line))), json.loads(line))


@pytest.mark.parametrize(
    "arguments",
    [
        ("solve", "tables.hex", "rules.formulas", "--detail", "proof", "-o", "files.jsonl"),
        ("solve", "tables.hex", "rules.formulas", "-o", "files.csv"),
        ("census", "2", "-o", "census.jsonl"),
    ],
)
def test_a_saved_job_that_was_cut_short_resumes(copied, arguments):
    out = Path(arguments[-1])
    lines = out.read_bytes().splitlines(keepends=True)
    out.write_bytes(kept := b"".join(lines[:-2]))
    assert command(*arguments, "--resume").code == 0
    assert out.read_bytes().startswith(kept) and len(out.read_bytes().splitlines()) == len(lines)


@pytest.mark.parametrize("source", ["rows.csv", "rules.formulas", "tables.hex"])
def test_a_saved_job_knows_its_pipe_again(copied, source):
    out, data = Path(f"piped-{Path(source).stem}.jsonl"), Path(source).read_bytes()
    before, changed = out.read_bytes(), data.replace(b"1.5", b"1.25").replace(b"&", b"|").replace(b"e8", b"e9")
    for given, code in ((data, 0), (changed, 2)):
        with started("solve", "-", "--detail", "degree", "-o", out, "--resume") as process:
            process.communicate(given)
        assert (process.returncode, out.read_bytes()) == (code, before)
