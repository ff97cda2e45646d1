"""Whatever is corrupted in an answer, the verifier says so."""

from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answers.answer import Status
from oracle.answers.question import Model, Question
from oracle.concepts.formula import Gate, Op
from oracle.concepts.terms import Terms
from tests.support.concepts import random_rows, random_table, table_of
from tests.support.formulas import padded


@pytest.fixture(scope="module")
def solved():
    rng = np.random.default_rng(4)
    concepts = [random_table(rng, n, unlabelled) for n in range(3, 10) for unlabelled in (0, 0.25)]
    concepts += [random_rows(rng, 30, 4, classes) for classes in (2, 2, 3, 4)]
    return [(concept, oracle.solve(concept)) for concept in concepts]


def rejected(answer, concept, match=None):
    with pytest.raises(oracle.ProofError, match=match):
        oracle.verify(answer, concept)


def changed(values, rng, by):
    values = values.copy()
    values.flat[rng.integers(values.size)] += by
    return values


def test_a_corrupted_polynomial_is_rejected(solved):
    for concept, answer in solved:
        oracle.verify(answer, concept)
        polynomial = answer.polynomial
        shifted = polynomial.weights.copy()
        np.atleast_2d(shifted)[-1, 0] += 10 * np.abs(shifted).sum()
        for weights in (-polynomial.weights, 0 * shifted, shifted, polynomial.weights * 1.0, shifted[..., 1:]):
            rejected(replace(answer, polynomial=replace(polynomial, weights=weights)), concept)
        outside = Terms([*polynomial.terms[:-1], (99,)])
        rejected(replace(answer, polynomial=replace(polynomial, terms=outside)), concept, "not a product")


def test_weights_that_overflow_int64_are_not_trusted():
    concept = table_of([1, 1, 1, -1])
    wrapping = oracle.Polynomial(Terms([(), (0,), (1,)]), np.array([1, 2**62 + 2**61, 2**62 + 2**61]))
    rejected(replace(oracle.solve(concept), polynomial=wrapping), concept, "wrong sign at 11")


def test_a_corrupted_witness_is_rejected(solved):
    rng = np.random.default_rng(5)
    for concept, answer in solved:
        witness = answer.witness
        for change in (
            {"weights": changed(witness.weights, rng, 1)},
            {"weights": -witness.weights},
            {"weights": 0 * witness.weights},
            {"points": changed(witness.points, rng, 1 << 20)},
            {"points": witness.points - (1 << 20)},
            {"points": witness.points[:0], "weights": witness.weights[:0]},
            {"degree": witness.degree + 1},
            {"degree": witness.degree - 1},
            {"degree": None},
        ):
            if change != {"degree": None} or answer.degree > 1:
                rejected(replace(answer, witness=replace(witness, **change)), concept)


def test_a_witness_may_not_use_unlabelled_points():
    answer = oracle.solve(table_of([-1, 1, 1, -1]))
    rejected(answer, table_of([-1, 1, 1, 0]), "unlabelled")


def test_a_corrupted_classifier_is_rejected(solved):
    rng = np.random.default_rng(6)
    for concept, answer in solved:
        model = answer.classifier
        unnormalised = model.parameters.copy()
        unnormalised[:, 0] += 1e-8
        for change in (
            {"parameters": unnormalised},
            {"parameters": model.parameters[::-1]},
            {"parameters": changed(model.parameters, rng, 5.0)},
            {"parameters": changed(model.parameters, rng, np.nan)},
            {"log_priors": model.log_priors + 1e-6},
        ):
            rejected(replace(answer, classifier=replace(model, **change)), concept)


def test_corrupted_probability_tables_are_rejected():
    answer = oracle.solve("2*a + b + c >= 3")
    model = replace(answer.classifier, tables=answer.classifier.tables[::-1])
    rejected(replace(answer, classifier=model), "2*a + b + c >= 3", "tables")


def test_claims_beyond_the_proof_are_rejected(solved):
    for concept, answer in solved:
        k = answer.degree
        for change in (
            {"degree": k + 1, "bounds": (k + 1, k + 1)},
            {"degree": k - 1, "bounds": (k - 1, k - 1)},
            {"degree": k + 1, "bounds": (k, k + 1)},
            {"witness": None},
            {"polynomial": None},
            {"status": Status.INSEPARABLE, "degree": None, "classifier": None},
            {"status": Status.INSEPARABLE, "degree": None, "classifier": None, "conflicts": ((2, 3),)},
            {"wrong": (2,)},
        ):
            rejected(replace(answer, **change), concept)


def test_an_answer_for_another_concept_is_rejected():
    rejected(oracle.solve("a & b"), "a | b", "wrong sign")
    rejected(oracle.solve("a & b"), "a & c", "other variables")


@pytest.mark.parametrize("concept", ["a & b", "sum(x1..x30) >= 2", oracle.from_rows([["u"], ["v"]], [0, 1])])
def test_a_term_may_be_listed_only_once(concept):
    answer = oracle.solve(concept, detail="proof")
    terms, weights = answer.polynomial.terms, answer.polynomial.weights
    twice = oracle.Polynomial(Terms([*terms, terms[-1]]), np.append(weights, 0))
    rejected(replace(answer, polynomial=twice), concept, "listed twice")


def test_equal_rows_in_a_witness_count_as_one():
    table = oracle.from_rows([[0], [0], [1], [1], [2]], [0, 1, 0, 0, 1], numeric="all")
    answer = oracle.solve(table, degree=10**9)

    def against_every_degree(lines):
        witness = oracle.Witness(10**9, np.array(lines), np.ones(len(lines), int))
        return replace(answer, conflicts=(), witness=witness)

    oracle.verify(against_every_degree([1, 2]), table)
    for lines in ([3, 4], [1, 2, 2], [1, 2, 3, 5]):
        rejected(against_every_degree(lines), table, "does not balance")


def test_only_a_solved_gaussian_model_has_a_rung():
    zigzag = oracle.from_rows([[0], [1], [2], [3]], [0, 1, 0, 1], numeric="all")
    for options in ({}, {"model": "gaussian"}):
        rejected(replace(oracle.solve(zigzag, **options), rung=oracle.Rung.FULL), zigzag, "rung.*not allow")


def test_a_gaussian_model_is_only_for_numeric_columns():
    answer = oracle.solve("a ^ b ^ c", degree=2)
    rejected(replace(answer, question=Question(model=Model.GAUSSIAN)), "a ^ b ^ c", "numeric columns")


def test_listed_terms_bound_the_degree():
    answer = oracle.solve("a & b", terms=[["a"], ["b"]])
    rejected(replace(answer, degree=2), "a & b", "above that of the terms")


def test_listed_terms_may_not_stand_for_too_many_products():
    table = oracle.from_rows([[row] * 4 for row in range(50)], [0, 1] * 25, categorical="all")
    answer = oracle.solve(table, terms=[table.variables])
    assert answer.status is Status.UNDECIDED and "products of levels" in answer.reason
    forged = replace(oracle.solve(table), question=answer.question)
    with pytest.raises(oracle.LimitError, match="products of levels"):
        oracle.verify(forged, table)


@pytest.mark.parametrize("options", [{}, {"degree": 1}, {"terms": [["x1"]]}])
@pytest.mark.parametrize("concept", ["x1", "x1 & sum(x2..x30) >= 0"])
def test_two_classes_must_have_equal_priors(concept, options):
    answer = oracle.solve(concept, **options)
    model = replace(answer.classifier, log_priors=np.log([0.49, 0.51]))
    rejected(replace(answer, classifier=model), concept, "priors are not equal")


def test_a_constant_concept_needs_no_equal_priors_whatever_its_polynomial():
    either, always = Gate(Op.OR, (0, 1)), Gate(Op.AT_LEAST, (2,), (2,), -1)
    concept = padded(oracle.Formula(("a", "b"), (either, always), 3), 28)
    answer = oracle.solve(concept, terms=[["x0"], ["x1"], ["x0", "x1"]])
    assert answer.degree > 0 and answer.classifier.priors[0] < answer.classifier.priors[1]
