from itertools import product

import numpy as np
import pytest

import oracle
from tests.search.optimise import exhaustive
from tests.support.concepts import points_of, random_rows, random_table


def assert_tables_recognise(answer, concept):
    """Prior × Π P(x_i | class, parent), from the tables alone."""
    points, labels, _ = exhaustive.labelled(concept)
    model = answer.classifier
    joint = np.exp(model.log_priors.astype(float))[:, None]
    for axis, table in enumerate(model.tables):
        assert table.probabilities.sum(axis=2) == pytest.approx(1)
        parents = 0 if table.parent is None else points[:, table.parent]
        joint = joint * table.probabilities[:, parents, points[:, axis]]
    assert (joint.argmax(axis=0) == labels).all()


@pytest.mark.parametrize("backend", ["ortools", "cbc"])
def test_two_disjoint_products_have_a_tree_and_exactly_one_of_three_has_none(backend):
    concept = oracle.from_formula("a & b | c & d").truth_table()
    assert_tables_recognise(oracle.solve(concept, model="tan", backend=backend), concept)
    answer = oracle.solve("exactly(1, a, b, c)", model="tan", backend=backend)
    assert (answer.status, answer.bounds[0]) == ("inseparable", 2)
    assert {obstruction.pairs for obstruction in answer.obstructions} == {((0, 1),), ((0, 2),), ((1, 2),)}


@pytest.mark.parametrize(
    ("file", "reading", "status"),
    [
        ("monks-1.test", {"target": 1}, "solved"),
        ("tic-tac-toe.data", {}, "solved"),
        ("monks-2.test", {"target": 1}, "inseparable"),
    ],
)
def test_public_data(public_data, file, reading, status):
    (table,) = oracle.read(public_data / "tables" / file, **reading, categorical_up_to=12)
    answer = oracle.solve(table, model="tan")
    assert answer.status == status
    if status == "solved":
        assert_tables_recognise(answer, table)


def test_trying_every_tree_agrees():
    random, verdicts = np.random.default_rng(0), []
    concepts = [random_table(random, 4, unlabelled=0.15) for _ in range(20)]
    for concept in concepts + [random_rows(random, 11, 4, classes) for classes in (2, 3) * 4]:
        answer = oracle.solve(concept, model="tan")
        assert answer.status == ("solved" if exhaustive.has_tree(concept) else "inseparable")
        if answer.status == "solved":
            assert_tables_recognise(answer, concept)
        verdicts.append((answer.degree, bool(answer.obstructions)))
    assert verdicts.count((2, False)) > 3 and verdicts.count((None, True)) > 3


def test_a_planted_tree_is_found_with_several_classes():
    random, rows = np.random.default_rng(1), np.array(list(product(range(3), repeat=4)))
    scores = sum(random.normal(size=(3, 3, 3))[rows[:, a], rows[:, b]] for a, b in [(0, 2), (2, 1), (2, 3)])
    table = oracle.from_rows(rows, scores.argmax(axis=1), categorical="all")
    assert_tables_recognise(oracle.solve(table, model="tan"), table)


def test_a_chain_on_sixteen_variables():
    signs = 2 * points_of(16) - 1
    concept = oracle.from_array((signs[:, 1:] * signs[:, :-1]).sum(axis=1) > 0)
    answer = oracle.solve(concept, model="tan")
    assert_tables_recognise(answer, concept)


@pytest.mark.parametrize(
    ("formula", "status", "degree"),
    [
        ("1", "solved", 0),
        ("a | b", "solved", 1),
        ("atleast(9, x1..x40)", "solved", 1),
        ("a ^ b ^ c", "inseparable", None),
    ],
)
def test_other_degrees_need_no_search(formula, status, degree):
    answer = oracle.solve(formula, model="tan")
    assert (answer.status, answer.degree, answer.obstructions) == (status, degree, ())


def test_conflicts_are_the_evidence():
    assert oracle.solve(oracle.from_rows([[0], [0], [1]], [0, 1, 1]), model="tan").conflicts == ((1, 2),)


@pytest.mark.parametrize(
    ("concept", "message"),
    [(oracle.from_rows([[0.5], [1.5]], [0, 1]), "is numeric"), ("exactly(9, x1..x40)", "at most 24 variables")],
)
def test_refusals(concept, message):
    with pytest.raises(oracle.InputError, match=message):
        oracle.solve(concept, model="tan")
