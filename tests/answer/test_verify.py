"""Whatever is corrupted in an answer, the verifier says so."""

from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answer.answer import Status
from oracle.concept.terms import Terms
from tests.support.concepts import random_rows, random_table, table_of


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
