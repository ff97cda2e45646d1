"""Whatever release 1.1.0 stored still opens, verifies, resumes and predicts as it did."""

import csv
import json
import pickle
import shutil
from pathlib import Path

import pytest

import oracle
from oracle.answers.proto.answer import answer_from_proto
from oracle.v1 import answer_pb2
from tests.release_1.support import losses
from tests.saved.release_1_1.observe import READERS, WRITERS, predictions, seen
from tests.support.command import oracle as command

SAVED = Path(__file__).with_name("release_1_1")
EXPECTED = json.loads((SAVED / "expected.json").read_text("utf-8"))
RESULTS, JOBS, PICKLES = EXPECTED["results"], EXPECTED["jobs"], EXPECTED["pickles"]
OF_FILES = [name for name, case in RESULTS.items() if case["arguments"][0] != "-e"]


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.chdir(SAVED)


def having(key):
    return [name for name, case in RESULTS.items() if key in case]


def lines_of(name):
    return Path("results", f"{name}.jsonl").read_text("utf-8").splitlines()


def opened(name):
    return list(map(READERS[RESULTS[name]["command"]], lines_of(name)))


def loaded(name):
    with Path("pickles", f"{name}.pickle").open("rb") as file:
        return pickle.load(file)


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_opens_whole(name):
    again = [json.loads(WRITERS[RESULTS[name]["command"]](result)) for result in opened(name)]
    assert again and list(losses(again, list(map(json.loads, lines_of(name))))) == []


@pytest.mark.parametrize("name", having("outcomes"))
def test_the_command_verifies_a_result_with_the_flags_that_it_was_given(name):
    checked = command("verify", f"results/{name}.jsonl", *RESULTS[name]["arguments"], "--json")
    assert [line["outcome"] for line in checked.answers] == RESULTS[name]["outcomes"], checked.out + checked.err


@pytest.mark.parametrize("name", OF_FILES)
def test_the_library_verifies_a_result_against_its_file(name):
    case, results = RESULTS[name], opened(name)
    answers = [getattr(result, "answer", getattr(result, "constructed", result)) for result in results]
    numeric = case["command"] == "separation" or "gaussian" in case["question"]
    keywords = case["reading"] | ({"prefer_numeric": True} if numeric else {})
    concepts = oracle.read(case["arguments"][0], as_in=answers[0], **keywords)
    for result, answer, concept in zip(results, answers, concepts, strict=True):
        if answer.status != "error":
            oracle.audit(result, concept)


@pytest.mark.parametrize("name", [name for name in RESULTS if name not in OF_FILES])
def test_the_library_verifies_a_result_against_its_formula(name):
    (result,) = opened(name)
    oracle.audit(result, RESULTS[name]["source"])
    if RESULTS[name]["command"] == "solve":
        oracle.verify(result, RESULTS[name]["source"])


def test_an_answer_about_decimal_commas_reads_new_rows_with_them():
    """Release 1.1.0 read the new row 1,250 as a thousand times that, and so got its class wrong."""
    printed = command(
        "predict", "results/decimal_given.jsonl", f"inputs/{RESULTS['decimal_given']['new']}", "--json"
    )
    assert [(row["class"], row["right"]) for row in printed.answers] == [("yes", True), ("no", True)]


@pytest.mark.parametrize("name", [name for name in having("predictions") if name != "decimal_given"])
def test_an_answer_predicts_as_it_did(name):
    printed = command("predict", f"results/{name}.jsonl", f"inputs/{RESULTS[name]['new']}", "--json")
    assert list(losses(predictions(printed.answers), RESULTS[name]["predictions"])) == [], printed.err


@pytest.mark.parametrize("name", sorted(path.stem for path in SAVED.glob("results/*.pb")))
def test_a_message_holds_the_same_answer(name):
    """No public call opens stored bytes, so this uses the client's decoder."""
    answer = answer_from_proto(answer_pb2.Answer.FromString(Path("results", f"{name}.pb").read_bytes()))
    assert oracle.to_json(answer) == oracle.to_json(*opened(name))


@pytest.mark.parametrize("name", JOBS)
def test_a_job_that_was_cut_short_resumes(name, tmp_path):
    job, out = JOBS[name], shutil.copytree("jobs", tmp_path / "jobs") / name
    kept = out.read_bytes().splitlines()[: job["kept"]]
    resumed = command("solve", *job["arguments"], "--detail", "proof", "-o", out, "--resume")
    assert resumed.code == 0, resumed.err
    assert out.read_bytes().splitlines()[: job["kept"]] == kept
    lines = out.read_text("utf-8").splitlines()
    rows = csv.DictReader(lines) if out.suffix == ".csv" else map(json.loads, lines)
    assert len(lines) == job["lines"] and {row["status"] for row in rows} == {"solved"}
    if out.suffix == ".jsonl":
        checked = command("verify", out, *job["arguments"], "--json")
        assert [line["outcome"] for line in checked.answers] == ["verified"] * job["lines"], checked.out


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", PICKLES)
def test_a_pickle_behaves_as_it_did(name):
    value, record = loaded(name), PICKLES[name]
    for copy in (value, pickle.loads(pickle.dumps(value))):
        assert str(copy) and repr(copy)
        now = {path: seen(copy, path, record["rows"]) for path in record["seen"]}
        assert list(losses(now, record["seen"])) == []
        if "json" in record:
            assert list(losses(json.loads(WRITERS[name.partition("_")[0]](copy)), record["json"])) == []


@pytest.mark.filterwarnings("ignore::oracle.InputWarning")
@pytest.mark.parametrize("name", [name for name in PICKLES if name.startswith("answer_")])
def test_a_pickled_concept_has_the_degree_of_its_pickled_answer(name):
    answer, concept = loaded(name), loaded(name.replace("answer_", "concept_"))
    oracle.verify(answer, concept)
    oracle.verify(oracle.from_json(oracle.to_json(answer)), concept)
    assert oracle.solve(concept, detail="degree").degree == answer.degree


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", [name for name in PICKLES if name.startswith("minimal_")])
def test_a_pickled_estimator_holds_its_proof(name):
    model = loaded(name)
    oracle.verify(model.answer_, model.concept_)
