"""A little of each dependency's work. `.ci/check-lowest` runs this with the lowest allowed versions."""

import gzip

import pulp
import pytest

import oracle
from tests.support import command
from tests.support.server import Server
from tests.support.workloads import random_tables

VOTE = "4*a + 4*b + 2*c + d >= 7"


@pytest.mark.parametrize("backend", ["ortools", "cbc"])
def test_the_integer_solvers(backend):
    assert oracle.solve(VOTE, minimise="weights", backend=backend).objective.value == 6
    assert oracle.solve("a & b | c & d", minimise="terms", backend=backend).objective.value == 3


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_exported_model():
    model = oracle.to_pulp(VOTE, minimise="weights")
    model.problem.solve(pulp.PULP_CBC_CMD(msg=False))
    assert model.polynomial().degree == 1 and " PL BND" in model.text("mps")


def test_a_diagram_and_a_linear_program():
    assert oracle.solve(" | ".join(f"x{i} & x{i + 1}" for i in range(30))).degree == 2
    [table] = random_tables(1, 9)
    assert oracle.solve(table).degree == oracle.solve(table, method="lp").degree


def test_a_compressed_table_in_a_worker_with_a_report(tmp_path):
    rows = "".join(f"{x},{y},{'pq'[x * x + y * y < 20]}\n" for x in range(-5, 6) for y in range(-5, 6))
    (tmp_path / "disc.csv.gz").write_bytes(gzip.compress(f"x,y,class\n{rows}".encode()))
    result = command.oracle("solve", tmp_path / "disc.csv.gz", "--numeric", "all")
    assert result.code == 0 and "k = 2" in result.words


def test_the_service():
    with Server() as server, oracle.Client(server.address, verify=True) as client:
        assert [answer.degree for answer in client.solve_many(["a & b", "a ^ b"])] == [1, 2]
        assert client.learn("atleast(3, x1..x7)").bayesian.errors == 21
        with pytest.raises(oracle.InputError):
            client.solve("a", terms=[["b"]])
        assert server.metric("oracle_batch_items_total") == 2
