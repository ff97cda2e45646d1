"""A search that starts from an earlier answer."""

from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answers.question import Options
from oracle.api import answer_one
from oracle.concepts.formats.as_concept import as_concept
from tests.support.concepts import random_rows
from tests.support.workloads import random_tables

TABLE = random_rows(np.random.default_rng(0), 30, 4)


@pytest.mark.parametrize(
    ("concept", "keywords"),
    [
        (TABLE, {}),
        (TABLE, {"conflicts": "majority"}),
        (random_tables(1, 11)[0], {}),
        (random_tables(1, 11)[0], {"degree": 3}),
        ("p ^ (q & (a & b | c & d | e & f)) | x1 & x2 & x3", {}),
        ("maj(x1..x31) ^ maj(y1..y31)", {}),
        (" | ".join(f"x{i} & x{i + 1}" for i in range(30)), {}),
        ("a & b | c & d", {"minimise": "weights"}),
    ],
    ids=["rows", "majority", "table", "one degree", "peeled", "counted", "diagram", "weights"],
)
def test_a_search_may_start_from_any_of_its_own_reports(concept, keywords):
    reports = []
    options = Options.of(detail="proof", **keywords)
    whole = answer_one(as_concept(concept), options, listener=reports.append)
    assert any(reports)
    for earlier in [*filter(None, reports), whole]:
        again = oracle.solve(concept, earlier=earlier, detail="proof", **keywords)
        assert (again.status, again.degree, again.objective) == (whole.status, whole.degree, whole.objective)
        oracle.verify(again, concept)


@pytest.mark.parametrize("concept", [random_tables(1, 12)[0], TABLE, "maj(x1..x31) ^ maj(y1..y31)"])
def test_earlier_bounds_are_kept_when_there_is_no_time_to_find_them(concept):
    whole = oracle.solve(concept, detail="proof")
    assert oracle.solve(concept, time_limit=1e-6).bounds != whole.bounds
    again = oracle.solve(concept, earlier=whole, time_limit=1e-6, detail="proof")
    assert again.bounds == whole.bounds
    oracle.verify(again, concept)


def test_the_search_does_not_find_earlier_proofs_again():
    whole = oracle.solve(TABLE, detail="proof")
    doubled = replace(whole.polynomial, weights=2 * whole.polynomial.weights)
    again = oracle.solve(TABLE, earlier=replace(whole, polynomial=doubled), detail="proof", method="lp")
    assert again.status == "solved" and again.polynomial == doubled


@pytest.mark.parametrize("other", [replace(TABLE, labels=1 - TABLE.labels), "a ^ b"])
def test_an_answer_about_another_concept_is_refused(other):
    with pytest.raises(oracle.InputError, match="earlier: it does not hold for this concept"):
        oracle.solve(TABLE, earlier=oracle.solve(other))
