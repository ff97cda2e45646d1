import numpy as np

import oracle
from tests.support.concepts import random_table


def test_the_rule_and_the_posterior_come_from_a_server(client):
    rows = [[0.5, "a"], [0.5, "a"], [0.5, "a"], [1.5, "b"]]
    table = oracle.from_rows(rows, list("pqpq"))
    assert client.solve(table).status == "inseparable"
    answer = client.solve(table, conflicts="majority")
    assert (answer.degree, answer.set_aside, answer.classifier.predict(rows)) == (1, (2,), list("pppq"))
    model = answer.classifier
    floored = (1 - model.floor) * model.naive_bayes.predict_proba(rows) + model.floor / 2
    assert model.floor > 0 and np.allclose(floored, model.predict_proba(rows))
    oracle.verify(answer, table)
    client.verify(answer, table)


def test_a_batch_of_small_tables_keeps_its_question(client):
    rng = np.random.default_rng(0)
    tables = [random_table(rng, 4) for _ in range(100)]
    for table, answer in zip(tables, client.solve_many(tables, conflicts="majority"), strict=True):
        assert answer.question.conflicts == "majority"
        oracle.verify(answer, table)
