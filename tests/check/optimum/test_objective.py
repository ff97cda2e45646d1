from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle import Objective, Polynomial, ProofError, Status
from oracle.answers.question import Minimise, Model, Question

PRODUCTS, ONE_OF_THREE = "a & b | c & d", "exactly(1, a, b, c)"


def proved(concept, **options):
    answer = oracle.from_json(oracle.to_json(oracle.solve(concept, detail="proof", **options)))
    oracle.verify(answer, concept)
    return answer


def rejected(answer, concept, message, **changes):
    with pytest.raises(ProofError, match=message):
        oracle.verify(replace(answer, **changes), concept)


@pytest.mark.parametrize(
    "options",
    [
        {"minimise": "weights"},
        {"minimise": "terms"},
        {"minimise": "terms", "basis": "sign"},
        {"minimise": "errors", "degree": 1},
    ],
)
def test_a_false_objective_is_rejected(options):
    concept = "exactly(2, a, b, c, d)"
    answer = proved(concept, **options)
    true = answer.objective
    rejected(answer, concept, "value is", objective=replace(true, value=true.value - 1, bound=0))
    rejected(answer, concept, "not between", objective=replace(true, bound=true.value + 1))
    rejected(answer, concept, "has no certificate", certificates=())
    rejected(answer, concept, "no objective", objective=replace(true, degree=true.degree + 1))
    rejected(answer, concept, "no objective", objective=None)


def test_least_weights_must_be_in_quota_form():
    answer = proved("a & b", minimise="weights")
    rejected(answer, "a & b", "not of the form", polynomial=Polynomial.of({(): -4, (0,): 3, (1,): 3}))


def test_the_sign_polynomial_must_be_a_positive_multiple():
    answer = proved(PRODUCTS, minimise="terms", basis="sign")
    signed = answer.sign_polynomial
    oracle.verify(replace(answer, sign_polynomial=replace(signed, weights=3 * signed.weights)), PRODUCTS)
    for weights in (-signed.weights, signed.weights + np.eye(5, dtype=int)[0], 0 * signed.weights):
        rejected(answer, PRODUCTS, "positive multiple", sign_polynomial=replace(signed, weights=weights))
    rejected(answer, PRODUCTS, "no polynomial on ±1", sign_polynomial=None)
    rejected(proved(PRODUCTS, minimise="terms"), PRODUCTS, "do not allow", sign_polynomial=signed)


def test_the_rows_given_up_must_be_the_wrong_ones():
    answer = proved("a ^ b", minimise="errors", degree=1)
    for extra in range(4):
        rejected(
            answer, "a ^ b", "not just those", wrong=(*answer.wrong, extra), objective=Objective(2, 1, False, 1)
        )


def test_a_true_witness_is_no_answer_to_a_question_about_errors():
    rejected(proved("a ^ b", degree=1), "a ^ b", "no answer", question=Question(1, minimise=Minimise.ERRORS))


def test_the_table_of_errors_must_be_consistent():
    answer = proved("a ^ b", minimise="errors")
    zero, one, two = answer.errors_by_degree
    for table in [(zero, one), (one, zero, two), (replace(zero, value=0, bound=0), one, two)]:
        rejected(answer, "a ^ b", "disagree", errors_by_degree=table)
    table = (zero, Objective(2, 2, False, 1), two)
    rejected(answer, "a ^ b", "does not make 2 errors", errors_by_degree=table)
    rejected(answer, "a ^ b", "not evident", errors_by_degree=table, other_polynomials=())
    rejected(answer, "a ^ b", "for each of the other", other_polynomials=answer.other_polynomials[:1])
    rejected(answer, "a ^ b", "for degree 0", other_polynomials=answer.other_polynomials[::-1])


def test_a_bound_for_constants_is_not_one_for_a_family():
    constant = proved("a & b", minimise="errors", degree=0)
    rejected(
        constant,
        "a & b",
        "not evident",
        question=replace(constant.question, degree=None, terms=(("a",), ("b",))),
    )


def test_a_cycle_of_pairs_is_not_a_tree():
    rejected(proved(ONE_OF_THREE), ONE_OF_THREE, "forest", question=Question(model=Model.TAN))


def test_every_obstruction_must_hold_and_together_leave_no_forest():
    answer = proved(ONE_OF_THREE, model="tan")
    first, second, third = answer.obstructions
    rejected(answer, ONE_OF_THREE, "a forest holds", obstructions=(first, second))
    rejected(
        answer,
        ONE_OF_THREE,
        "does not balance",
        obstructions=(first, second, replace(third, witness=first.witness)),
    )
    rejected(answer, ONE_OF_THREE, "does not balance", obstructions=(replace(first, pairs=()),))
    rejected(proved(PRODUCTS, model="tan"), PRODUCTS, "do not allow", obstructions=(first,))
    rejected(answer, ONE_OF_THREE, "do not allow", status=Status.UNDECIDED)


def test_only_a_solved_answer_gives_up_rows():
    answer = proved("a ^ b", minimise="errors", degree=1)
    rejected(answer, "a ^ b", "do not allow", status=Status.UNDECIDED, degree=None, objective=None)


def test_errors_may_not_be_fewer_than_is_evident():
    answer = replace(proved("a ^ b", minimise="errors"), other_polynomials=())
    zero, one, two = answer.errors_by_degree
    rejected(
        answer, "a ^ b", "below the evident 2", errors_by_degree=(replace(zero, value=1, bound=1), one, two)
    )


@pytest.mark.parametrize("concept", ["a & b", "sum(x1..x30) >= 2"])
def test_a_trees_degree_must_be_the_least(concept):
    answer = proved(concept, model="tan")
    rejected(answer, concept, "degree 2 is the least", degree=2, bounds=(answer.bounds[0], 2))


def test_a_wide_tree_of_degree_1_needs_two_labels_if_it_has_no_witness():
    game, constant = "sum(x1..x30) >= 2", "sum(x1..x30) >= 0"
    oracle.verify(replace(proved(game, model="tan"), witness=None, bounds=(0, 1)), game)
    rejected(proved(constant, model="tan"), constant, "degree 1 is the least", degree=1, bounds=(0, 1))


def test_a_change_of_basis_that_is_out_of_reach_is_a_limit():
    table = oracle.from_rows([[0] * 60, [1] * 60], [0, 1], categorical="all")
    answer = proved(table, minimise="terms", basis="sign", terms=[["x0"]])
    with pytest.raises(oracle.LimitError, match="±1 variables"):
        oracle.verify(replace(answer, sign_polynomial=Polynomial.of({tuple(range(60)): 1})), table)
