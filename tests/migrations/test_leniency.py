"""What is allowed for the sake of old answers does not excuse new ones, nor a count that cannot be."""

from dataclasses import replace

import pytest

import oracle
from tests.support.command import oracle as command

CONCEPT = "exactly(2, a, b, c, d)"


def as_of_1_0(answer):
    return replace(answer, polynomial=replace(answer.polynomial, method=None), other_polynomials=())


@pytest.fixture(scope="module")
def curve():
    return oracle.solve(CONCEPT, minimise="errors", detail="proof")


def test_only_an_old_curve_may_lack_its_polynomials(curve):
    assert any(claim.startswith("errors_by_degree") for claim in oracle.audit(as_of_1_0(curve), CONCEPT))
    with pytest.raises(oracle.ProofError, match="no polynomials"):
        oracle.verify(replace(curve, other_polynomials=()), CONCEPT)


@pytest.mark.parametrize(("value", "bound"), [(600, 6), (600, 600), (9, 9)])
def test_counting_refutes_an_old_curve(curve, value, bound):
    entries = (oracle.Objective(value, bound, True, 0), *curve.errors_by_degree[1:])
    with pytest.raises(oracle.ProofError, match="errors are claimed at degree 0"):
        oracle.verify(replace(as_of_1_0(curve), errors_by_degree=entries), CONCEPT)


def test_counting_refutes_an_explanation():
    found = oracle.explain(CONCEPT)
    oracle.audit(found, CONCEPT)
    first, second = found.regions
    for forged in (
        replace(found, errors=(oracle.Objective(600, 0, True, 1),)),
        replace(found, regions=(replace(first, size=first.size - 1), second)),
        replace(found, regions=(first, replace(second, components=7))),
        replace(found, unlabelled=3),
    ):
        with pytest.raises(oracle.ProofError):
            oracle.audit(forged, CONCEPT)


def test_a_source_is_read_leniently_only_if_it_must_be_and_verify_says_so(tmp_path):
    source, answers = tmp_path / "rules.bnet", tmp_path / "answers.jsonl"
    source.write_text("targets, factors\na, b & c\n")
    answers.write_text(command("solve", source, "--json").out)
    assert "guess" not in command("verify", answers, source).err
    source.write_text("targets, factors\na, b & c\na, b | c\n")
    assert "its answer rests on a guess" in command("verify", answers, source).err


def test_an_error_names_its_line_once():
    error = oracle.InputError("line 2 may hold names or data", "rows.csv", 2)
    assert str(error) == "rows.csv: line 2 may hold names or data"


def test_verify_says_when_a_formula_needs_a_guess(tmp_path):
    answers = tmp_path / "answers.jsonl"
    answers.write_text(oracle.to_json(oracle.solve(oracle.from_formula("x1x2 | x3", variables=["x1x2", "x3"]))))
    checked = command("verify", answers, "-e", "x1x2 | x3")
    assert checked.code == 0 and "its answer rests on a guess" in checked.err
