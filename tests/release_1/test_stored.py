"""Whatever release 1 stored opens whole, verifies, and predicts as it did."""

import hashlib
import json
import pickle

import pytest

import oracle
from tests.release_1 import pickles, samples
from tests.release_1.support import PICKLES, SAVED, frozen, losses, saved_lines

EXPECTED = json.loads((PICKLES / "expected.json").read_text("utf-8"))
TABLES = frozen("tables.json")
JOBS = ["census.jsonl", "files.jsonl", "piped-rows.jsonl", "piped-rules.jsonl", "piped-tables.jsonl"]


def test_the_saved_files_are_unchanged():
    files = [*(SAVED / "format_1").iterdir(), *PICKLES.iterdir()]
    sums = {path.relative_to(SAVED).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    assert sums == frozen("checksums.json")


@pytest.mark.parametrize("file", ["answers.jsonl", *JOBS])
def test_saved_answers_open_whole(file):
    lines = saved_lines(file)
    again = [json.loads(oracle.to_json(oracle.from_json(line))) for line in lines]
    assert lines and list(losses(again, list(map(json.loads, lines)))) == []


def test_the_proofs_of_a_saved_job_verify():
    sources = [SAVED / "format_1" / file for file in ("tables.hex", "rules.formulas")]
    concepts = [concept for source in sources for concept in oracle.read(source)]
    for line, concept in zip(saved_lines("files.jsonl"), concepts, strict=True):
        oracle.verify(oracle.from_json(line), concept)


@pytest.mark.parametrize("name", TABLES)
def test_a_saved_answer_fits_its_table_as_that_is_read_today(name):
    answer = oracle.from_json(json.dumps(TABLES[name]["json"]))
    seen = pickles.observe_answer(answer, samples.table(name), samples.rows(name))
    assert list(losses(seen, TABLES[name])) == []


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("stem", EXPECTED)
def test_a_pickle_opens_whole(stem):
    value = pickle.loads((PICKLES / f"{stem}.pickle").read_bytes())
    for copy in (value, pickle.loads(pickle.dumps(value))):
        assert list(losses(pickles.observe(stem, copy), EXPECTED[stem])) == []
