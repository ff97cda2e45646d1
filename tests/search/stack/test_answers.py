from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answers.question import Options
from oracle.base.limits import Budget
from oracle.check.stack import proved, recognising
from oracle.construct.stack import construct_stack
from oracle.search.cube.parity import parity_witness
from oracle.search.stack.proposals import parity_bounds, search_stack
from oracle.search.stack.settle import answer_stacks
from tests.support.concepts import plain_degree, random_table, structured_table


def mixed(rng, n, count):
    return [
        [structured_table(rng, n), random_table(rng, n), random_table(rng, n, 0.3, rng.random())][i % 3]
        for i in range(count)
    ]


@pytest.mark.parametrize("n", range(1, 9))
def test_the_stacked_path_gives_the_degrees_of_the_plain_lp(n):
    tables = mixed(np.random.default_rng(n), n, 48)
    assert sum(len(places) for places, _ in answer_stacks(tables, Options())) > 24
    for table, answer in zip(tables, oracle.solve_many(tables), strict=True):
        assert answer.degree == plain_degree(table)
        oracle.verify(answer, table)


@pytest.mark.parametrize("degree", [0, 1, 2, 3, 9])
def test_the_stacked_path_answers_one_degree(degree):
    tables = mixed(np.random.default_rng(degree), 5, 60)
    for table, answer in zip(tables, oracle.solve_many(tables, degree=degree), strict=True):
        assert answer.status == ("solved" if plain_degree(table) <= degree else "inseparable")
        oracle.verify(answer, table)


def test_tables_of_several_sizes_keep_their_order():
    rng = np.random.default_rng(7)
    tables = [
        replace(random_table(rng, int(rng.choice([0, 3, 4, 11], p=[0.1, 0.44, 0.44, 0.02]))), name=str(i))
        for i in range(200)
    ]
    answers = list(oracle.solve_many(tables, detail="proof"))
    assert [answer.name for answer in answers] == [table.name for table in tables]
    for table, answer in zip(tables, answers, strict=True):
        oracle.verify(answer, table)


def test_the_stacked_check_rejects_each_corruption():
    rng = np.random.default_rng(8)
    labels = np.stack([random_table(rng, 6).labels for _ in range(20)])
    proofs = search_stack(labels, None, 6, False, Budget())
    assert proved(labels, proofs).all()
    one_more = proofs.witnesses + (np.arange(64) == 5)
    for change in (
        {"polynomials": -proofs.polynomials},
        {"polynomials": proofs.polynomials * 2.0**60},
        {"polynomials": proofs.polynomials * 1.001},
        {"upper": proofs.upper - 1},
        {"lower": proofs.lower + 1},
        {"witnesses": one_more},
        {"witnesses": -proofs.witnesses},
        {"witnesses": 0 * one_more},
    ):
        assert not proved(labels, replace(proofs, **change)).any()


def test_the_stacked_classifier_check_rejects_each_corruption():
    rng = np.random.default_rng(9)
    labels = np.stack([random_table(rng, 5).labels for _ in range(20)])
    proofs = search_stack(labels, None, 5, True, Budget())
    models = construct_stack(proofs.polynomials)
    assert recognising(labels, models, proofs.upper).all()
    assert not recognising(-labels, models, proofs.upper).any()
    assert not recognising(labels, models, proofs.upper - 1).any()
    unnormalised = models.parameters + 1e-8 * (np.arange(32) == 0)
    assert not recognising(labels, replace(models, parameters=unnormalised), proofs.upper).any()


def test_the_stacked_check_rejects_wrong_probability_tables():
    labels = np.stack([oracle.from_formula(f"a + 2*b + 3*c >= {t}").truth_table().labels for t in range(1, 7)])
    proofs = search_stack(labels, None, 3, True, Budget())
    models = construct_stack(proofs.polynomials)
    assert recognising(labels, models, proofs.upper).all()
    for wrong in (models.log_tables + 1e-8, models.log_tables[:, :, ::-1]):
        assert not recognising(labels, replace(models, log_tables=wrong), proofs.upper).any()


@pytest.mark.parametrize("options", [{}, {"degree": 2}, {"conflicts": "majority", "detail": "proof"}])
@pytest.mark.parametrize("n", [3, 6, 8, 10])
def test_an_answer_has_the_same_bytes_in_any_company(n, options):
    rng = np.random.default_rng(n)
    concepts = [*mixed(rng, n, 90 if n < 8 else 9), "a & b | c & d", "a & (b | c)"]
    concepts += [random_table(rng, n) for _ in range(40)]
    together = [oracle.to_json(answer) for answer in oracle.solve_many(concepts, **options)]
    assert together == [oracle.to_json(oracle.solve(concept, **options)) for concept in concepts]


@pytest.mark.parametrize("n", range(1, 8))
def test_the_parity_bounds_of_a_stack_are_those_of_each_table(n):
    tables = [table for table in mixed(np.random.default_rng(n), n, 60) if np.ptp(table.labels) == 2]
    lower, _ = parity_bounds(np.stack([table.labels for table in tables]), n)
    assert lower.tolist() == [parity_witness(table.labels).degree + 1 for table in tables]
