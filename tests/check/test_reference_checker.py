"""The reference checker stands alone, and the package's checkers reach its verdicts."""

import ast
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import oracle
from oracle.check import reference_checker
from oracle.check.stack import StackProofs, proved
from oracle.concepts.terms import bits_of
from oracle.concepts.truth_table import point_text
from tests.support import command
from tests.support.checkers import as_json, corruptions, listed, reference_accepts, report_or_none
from tests.support.concepts import random_rows, random_table, table_of
from tests.support.tables import awkward_table

EXAMPLES = Path(__file__).parents[2] / "examples"
PROOF = {"status", "degree", "bounds", "polynomial", "witness", "conflicts", "set_aside", "question", "classes"}


def test_it_imports_only_the_standard_library_and_stays_short():
    source = Path(reference_checker.__file__).read_text()
    nodes = list(ast.walk(ast.parse(source)))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names
    assert source.count("\n") <= 350


def test_a_referee_can_run_it_without_the_package(tmp_path):
    inputs = [EXAMPLES / "adder.pla", EXAMPLES / "bolts.csv", "-e", "a ^ b"]
    answers = command.oracle("solve", *inputs, "--json", "--jobs", "1").out.splitlines()
    (tmp_path / "checker.py").write_text(command.oracle("listing", "--checker").out, "utf-8")
    (tmp_path / "listing").write_text(command.oracle("listing", *inputs).out, "utf-8")

    def check(lines):
        (tmp_path / "answers").write_text("\n".join(lines), "utf-8")
        arguments = [sys.executable, "-I", "-S", "checker.py", "answers", "listing"]
        run = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False)
        return run.returncode, run.stdout.splitlines()[-1:]

    accepted = """'a ^ b': accepted as solved, with degree 2, bounds [2, 2]; not checked: ["classifier"]"""
    assert check(answers) == (0, [accepted])
    forged = answers[-1].replace("-4]", "-2]", 1)
    assert check([*answers[:-1], forged]) == (1, ["'a ^ b': REJECTED: the polynomial is wrong at 11"])
    assert check(answers[:-1]) == (1, ["'a ^ b': 0 answers"])
    assert check([*answers, answers[-1].replace("a ^ b", "c")]) == (1, ["'c': not in the listing"])
    assert check(["x,y"]) == (2, [])


def test_a_listing_shows_the_rows_as_they_were_written(tmp_path):
    (tmp_path / "t.csv").write_text("x,sky,n,class\n-0.05,sun,3,a\n\n1e3,rain,1,b\n0,sun,2,c\n2.50,sun,1,c\n")
    heading, *rows = command.oracle("listing", tmp_path / "t.csv", "--counts", "n").answers
    assert (heading["variables"], heading["classes"]) == (["x", "sky"], ["a", "b", "c"])
    assert [list(row.values()) for row in rows] == [
        [2, ["-0.05", "sun"], "a", 3],
        [4, ["1000", "rain"], "b", 1],
        [5, ["0", "sun"], "c", 2],
        [6, ["2.5", "sun"], "c", 1],
    ]


def test_a_listing_has_each_label_of_each_point():
    examples = listed(oracle.from_points(["10", "01"], ["01", "11"])).examples
    assert [(each.name, each.label) for each in examples] == [("10", 1), ("01", 0), ("01", 1), ("11", 0)]


def test_what_cannot_be_listed_is_named_and_the_rest_goes_on():
    result = command.oracle("listing", "-e", "maj(x1..x25)", "-e", "a &", "-e", "a")
    assert result.code == 2 and "25 variables" in result.err and "a &" in result.err
    assert len(result.answers) == 3


def noisy_rows(rng, classes):
    table = random_rows(rng, 9, 2, classes)
    picks = rng.integers(len(table.labels), size=14)
    labels, lines = rng.integers(classes, size=14), np.arange(14) + 2
    return replace(table, values=table.values[picks], labels=labels, lines=lines, counts=rng.integers(1, 3, 14))


CASES = {
    "truth table": lambda rng: (random_table(rng, 4), {}),
    "partly labelled": lambda rng: (random_table(rng, 5, 0.4), {}),
    "one degree": lambda rng: (random_table(rng, 3), {"degree": int(rng.integers(3))}),
    "terms": lambda rng: (random_table(rng, 3, 0.4), {"terms": [["x0"], ["x2"], ["x0", "x1"]]}),
    "both labels": lambda rng: (oracle.from_points(["00", "01"], ["01", "11"]), {"conflicts": "majority"}),
    "levels": lambda rng: (random_rows(rng, 14, 3, 2), {}),
    "terms of levels": lambda rng: (random_rows(rng, 7, 3, 2), {"terms": [["c0"], ["c1", "c2"]]}),
    "many classes": lambda rng: (random_rows(rng, 14, 3, 4), {}),
    "numbers": lambda rng: (awkward_table(rng, 14, 2, 3), {"conflicts": "majority"}),
    "conflicts": lambda rng: (noisy_rows(rng, 3), {}),
    "majority": lambda rng: (noisy_rows(rng, 2), {"conflicts": "majority"}),
}


@pytest.mark.parametrize("case", CASES)
def test_verify_reaches_its_verdicts(case):
    rng, verdicts = np.random.default_rng(list(CASES).index(case)), []
    for _ in range(3):
        concept, options = CASES[case](rng)
        data, listing = as_json(oracle.solve(concept, detail="proof", **options)), listed(concept)
        assert reference_accepts(data, listing) and report_or_none(data, concept)
        data.pop("chance", None)  # which only `verify` checks
        for path, changed in corruptions(data, most=2):
            if path[0] in PROOF:
                verdicts.append(reference_accepts(changed, listing))
                assert verdicts[-1] == (report_or_none(changed, concept) is not None), (path, changed)
    assert verdicts.count(False) > len(verdicts) / 2


def test_the_check_of_stacks_reaches_its_verdicts():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(40):
        answer = oracle.solve(table := random_table(rng, 3, 0.1), detail="proof")
        listing = listed(table)
        for _ in range(5):
            weights, witness, bounds = answer.polynomial.table(3), np.zeros(8, int), np.array(answer.bounds)
            if answer.witness:
                witness[answer.witness.points] = answer.witness.weights
            part = (weights, witness, bounds)[rng.integers(3)]
            part[rng.integers(len(part))] += rng.integers(-1, 2)
            lower, upper = bounds.clip(0).tolist()
            terms, points = np.flatnonzero(weights).tolist(), np.flatnonzero(witness).tolist()
            data = {"format": 1, "variables": list(table.variables), "status": "undecided", "degree": None}
            data |= {"bounds": [lower, upper]}
            data["polynomial"] = {"terms": list(map(bits_of, terms)), "weights": weights[terms].tolist()}
            if lower:
                texts = [point_text(point, 3) for point in points]
                data["witness"] = {"degree": lower - 1, "points": texts, "weights": witness[points].tolist()}
            proofs = StackProofs(np.array([lower]), np.array([upper]), weights[None] * 1.0, witness[None] * 1.0)
            verdicts.append(reference_accepts(data, listing))
            assert verdicts[-1] == proved(table.labels[None], proofs)[0], data
    assert 40 < sum(verdicts) < 160


@pytest.mark.parametrize(
    ("concept", "options", "unchecked"),
    [
        ("a ^ b", {"minimise": "errors", "degree": 1}, ["minimise errors", "objective"]),
        ("exactly(1, a, b, c)", {"model": "tan"}, ["model tan", "obstructions"]),
        (
            oracle.from_rows([[0.5, 0.5], [1.5, 1.5], [0.5, 1.5], [1.5, 0.5]], list("aabb")),
            {"model": "gaussian"},
            ["model gaussian", "rung"],
        ),
        (oracle.from_rows([[0.5], [0.5]], list("ab")), {"conflicts": "majority"}, []),
        (oracle.from_rows([[0.5], [1.5]], list("aa")), {}, []),
        (table_of([1]), {}, []),
    ],
)
def test_it_accepts_the_proofs_of_other_questions_and_names_the_rest(concept, options, unchecked):
    data = as_json(oracle.solve(concept, detail="proof", **options))
    data = {key: value for key, value in data.items() if key not in ("notes", "reading")}
    accepted, text = reference_checker.verdict(data, listed(concept))
    assert accepted and set(unchecked) <= set(json.loads(text.partition("not checked: ")[2] or "[]"))
    assert ("not checked" in text) == bool(unchecked)


@pytest.mark.parametrize(
    "question", [{"model": "polynomial"}, {"degree": 3, "terms": [["a"]]}, {"degree": 2, "minimise": "errors"}]
)
def test_a_true_witness_does_not_answer_another_question(question):
    data = as_json(oracle.solve("a ^ b ^ c", degree=2)) | {"question": question}
    assert not reference_accepts(data, listed("a ^ b ^ c")) and not report_or_none(data, "a ^ b ^ c")


def test_weights_of_any_length_are_exact():
    data, big = as_json(oracle.solve("a & b", detail="proof")), "1" + "0" * 5000
    data["polynomial"] = {"terms": [[], [0], [1]], "weights": ["-" + big[:-1] + "1", big, big]}
    assert reference_accepts(data, listed("a & b"))
    data["polynomial"]["weights"][0] = "-" + big
    assert not reference_accepts(data, listed("a & b"))


@pytest.mark.parametrize("name", ["iwls2022/ex08.truth.gz", "pmlb/hayes_roth.tsv.gz"])
def test_it_accepts_the_answers_for_public_files(public_data, name):
    for concept in oracle.read(
        public_data / name, **({"target": "target", "categorical_up_to": 12} if "pmlb" in name else {})
    ):
        answer = oracle.solve(concept, detail="proof", conflicts="majority")
        assert reference_accepts(as_json(answer), listed(concept))
