"""Every proof that an optimiser returns says what found it."""

import numpy as np
import pytest

import oracle
from oracle.answers.proof.finder import Finder
from tests.support.concepts import random_rows, random_table, table_of

QUESTIONS = [
    {"minimise": "weights"},
    {"minimise": "terms"},
    {"minimise": "terms", "basis": "sign"},
    {"minimise": "errors"},
    {"minimise": "errors", "degree": 0},
    {"minimise": "errors", "degree": 1},
    {"model": "tan"},
]


def assert_named(answer):
    proofs = [answer.polynomial, answer.witness, answer.sign_polynomial]
    proofs = [proof for proof in proofs if proof] + [each.witness for each in answer.obstructions]
    assert proofs and {proof.method for proof in proofs} <= set(Finder)


@pytest.mark.parametrize("question", QUESTIONS, ids=str)
def test_every_proof_has_a_method(question):
    rng = np.random.default_rng(0)
    concepts = ["a | !a", "a & b", "a ^ b", "exactly(1, a, b, c)", table_of([0, 0])]
    concepts += [random_table(rng, 4, 0.2), random_rows(rng, 12, 3)]
    concepts += [] if question.get("minimise") == "weights" else [random_rows(rng, 9, 2, classes=3)]
    for concept in concepts:
        assert_named(oracle.solve(concept, detail="proof", **question))


@pytest.mark.parametrize("question", [{"minimise": "weights"}, {"model": "tan"}], ids=str)
def test_so_has_every_proof_about_a_wide_game(question):
    assert_named(oracle.solve("sum(p1..p5) >= 5 & sum(e1..e30) >= 4", detail="proof", **question))


@pytest.mark.parametrize(
    ("concept", "question"),
    [
        ("70*a + 61*b + 59*c + sum(x1..x24) >= 200", {"minimise": "weights"}),
        ("exactly(2, a, b, c, d)", {"minimise": "errors", "degree": 1}),
        ("a & b | c & d", {"minimise": "terms", "basis": "sign"}),
        ("(a ^ b) | c", {"model": "tan"}),
    ],
)
def test_a_separator_from_the_optimiser_is_named_for_it(concept, question):
    assert oracle.solve(concept, **question).polynomial.method == "integer_program"


@pytest.mark.parametrize("minimise", ["weights", "terms", "errors"])
def test_a_separator_that_cannot_be_improved_keeps_its_method(minimise):
    assert oracle.solve("a ^ b", minimise=minimise).polynomial.method == "structure"
