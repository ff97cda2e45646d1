"""A user's program, which test_old_client.py runs on release 1's package: `python old_program.py PART ...`."""

import json
import sys
from collections import Counter
from pathlib import Path

import samples

import oracle


def check_table(answer, table, name):
    assert (answer.status, answer.degree) == ("solved", samples.degree(name)), name
    oracle.verify(answer, table)
    assert str(answer) and oracle.from_json(oracle.to_json(answer)).degree == answer.degree
    assert answer.predict(samples.rows(name)) == samples.classes(name), name
    if answer.classifier is not None or not any(column.numeric for column in table.columns):
        assert answer.classifier.predict(samples.rows(name)) == samples.classes(name), name


def ask_formulas(client):
    answer = client.solve("a ^ b")
    assert answer.degree == 2 and answer.classifier.predict(["01", "11"]) == [1, 0]
    client.verify(answer, "a ^ b")
    assert client.degree("maj(a, b, c)") == 1
    assert client.solve("a ^ b", degree=1).status == "inseparable"
    assert client.solve("maj(x1..x31)").degree == 1
    assert client.solve("(a ^ b) | c", model="tan").status == "solved"
    assert client.solve("a & (b | c)", minimise="weights").objective.value == 4


def ask_batch(client):
    functions = [oracle.from_hex(f"0x{bits:02x}") for bits in range(256)]
    for detail in ("degree", "full"):
        degrees = Counter(answer.degree for answer in client.solve_many(functions, detail=detail))
        assert degrees == {0: 2, 1: 102, 2: 150, 3: 2}


def ask_tables(client):
    tables = {name: samples.table(name) for name in samples.ROWS}
    for (name, table), batched in zip(tables.items(), client.solve_many(tables.values()), strict=True):
        check_table(client.solve(table), table, name)
        check_table(batched, table, name)
    assert client.solve(tables["numeric_2"], model="gaussian").rung == "naive_bayes"
    assert client.solve(oracle.from_rows([["a"], ["a"], ["b"]], ["p", "q", "p"])).conflicts == ((1, 2),)


def ask_studies(client):
    assert client.learn("atleast(3, x1..x7)").bayesian.errors == 21
    points, labels, counts = client.teach("atleast(3, x1..x7)").arrays()
    assert oracle.learn(oracle.from_rows(points, labels), counts=counts).bayesian.errors == 0
    assert client.explain("2*a + b - c >= 2").unate_formula == "a & (b | !c)"
    for name in ("categorical", "numeric", "mixed", "mixed_2"):
        table = samples.table(name)
        assert client.learn(table).bayesian.errors == oracle.learn(table).bayesian.errors, name
        check_table(client.explain(table).answer, table, name)


def ask(address, token):
    with oracle.Client(address, token=token, verify=True) as client:
        assert (client.info().workers, client.info().max_time_limit) == (1, 777)
        for part in (ask_formulas, ask_batch, ask_tables, ask_studies):
            part(client)


def read(answers):
    """Each answer is named after its file, which lies beside them."""
    for line in Path(answers).read_text("utf-8").splitlines():
        file = Path(answers).with_name(json.loads(line)["name"])
        [table] = oracle.read(file)
        check_table(oracle.from_json(line), table, file.stem)


if __name__ == "__main__":
    assert Path(oracle.__file__).is_relative_to(Path.cwd()), "this is not release 1's package"
    {"ask": ask, "read": read}[sys.argv[1]](*sys.argv[2:])
