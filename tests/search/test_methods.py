"""Each proof says what found it, in a stack as alone; and under method lp, that is always OR-Tools."""

import json

import numpy as np
import pytest

import oracle
from oracle.answers.question import Options
from oracle.search.stack import proposals
from oracle.search.stack.settle import answer_stacks
from tests.support import command
from tests.support.concepts import random_table
from tests.support.server import Server

TABLES = [random_table(np.random.default_rng(seed), 4) for seed in range(40)]
"""Enough for a stack."""


@pytest.fixture(scope="module")
def address():
    with Server() as server:
        yield server.address


def methods(answers):
    return [(answer.polynomial.method, answer.witness and answer.witness.method) for answer in answers]


def stacked(tables):
    found = {}
    for places, stack in answer_stacks(tables, Options.of(detail="proof")):
        found |= {place: stack.answer(row, "") for row, place in enumerate(places)}
    return [found[place] for place in sorted(found)]


def test_a_stack_tells_parities_and_constants_from_the_simplex_method():
    tables = [oracle.from_formula(text).truth_table() for text in ("maj(a, b, c)", "a & !a & b & c")] * 10
    assert methods(stacked(tables)) == [("simplex", "structure"), ("structure", None)] * 10


def test_a_stack_names_the_spectral_search_for_witnesses_that_are_not_parities():
    rng = np.random.default_rng(0)
    answers = stacked([random_table(rng, 7) for _ in range(100)])
    assert {"structure", "spectral"} <= {answer.witness.method for answer in answers}
    for witness in (answer.witness for answer in answers if answer.witness.method == "structure"):
        assert witness.weights.tolist() == [1] * 2 ** (witness.degree + 1)


def test_a_stack_names_the_solver_of_a_table_on_which_the_spectral_search_stalls(monkeypatch):
    monkeypatch.setattr(proposals, "_try_degree", lambda labels, rows, *_: rows)
    rng = np.random.default_rng(1)
    polynomials, witnesses = zip(*methods(stacked([random_table(rng, 7) for _ in range(40)])), strict=True)
    assert len(polynomials) == 40 and set(polynomials) <= {"lp", "nearest_point"}
    assert set(witnesses) == {"structure", "nearest_point"}


def test_method_lp_bypasses_stacks():
    answers, usual = list(oracle.solve_many(TABLES, method="lp")), list(oracle.solve_many(TABLES))
    assert set(methods(answers)) == {("lp", "lp")}
    assert ("spectral", "structure") in methods(usual)
    assert [answer.degree for answer in answers] == [answer.degree for answer in usual]


@pytest.mark.parametrize("method", ["auto", "lp"])
def test_a_service_uses_and_names_the_same_methods(address, method):
    with oracle.Client(address) as client:
        remote = methods(client.solve_many(TABLES, method=method))
    assert remote == methods(oracle.solve_many(TABLES, method=method))


@pytest.mark.parametrize("where", ["here", "workers", "service"])
def test_method_lp_holds_in_a_job_wherever_it_runs(address, tmp_path, where):
    flags = {"here": ["--jobs", 1], "workers": ["--jobs", 2], "service": ["--server", address]}[where]
    tables, output = command.write_tables(tmp_path / "t.hex", 40), tmp_path / "out.jsonl"
    assert command.oracle("solve", tables, "--method", "lp", "-o", output, *flags).code == 0
    answers = list(map(json.loads, output.read_text().splitlines()))
    assert [(each["polynomial"]["method"], each["witness"]["method"]) for each in answers] == [
        ("lp", "lp")
    ] * 40


def test_a_batch_on_the_command_line_names_its_methods(tmp_path):
    arguments = ("solve", command.write_tables(tmp_path / "t.hex", 40), "--json", "--jobs", 1)
    usual, by_lp = (command.oracle(*arguments, "--method", method).answers for method in ("auto", "lp"))
    assert "spectral" in {each["polynomial"]["method"] for each in usual}
    assert {each["polynomial"]["method"] for each in by_lp} == {"lp"}


@pytest.mark.parametrize("classes", [2, 4])
def test_or_tools_alone_gives_a_table_the_degree_that_the_fit_gives(classes):
    rng = np.random.default_rng(classes)
    table = oracle.from_rows(np.round(rng.normal(size=(160, 9)), 1), rng.integers(classes, size=160))
    fitted, by_lp = oracle.solve(table), oracle.solve(table, method="lp")
    assert fitted.degree == by_lp.degree > 1
    assert (by_lp.polynomial.method, by_lp.witness.method) == ("lp", "lp")
    assert fitted.polynomial.method == "widest_margin"


def test_or_tools_goes_first_on_a_small_table():
    levels = oracle.solve(oracle.from_rows([["a", "x"], ["b", "x"], ["b", "y"]], [0, 1, 0]))
    numbers = oracle.solve(oracle.from_rows([[0.5], [1.5], [2.5]], [0, 1, 0]))
    assert (levels.polynomial.method, numbers.witness.method) == ("lp", "lp")


def test_or_tools_alone_settles_a_wide_vote():
    answer = oracle.solve("atleast(13, x1..x26)", method="lp")
    assert (answer.degree, answer.polynomial.method) == (1, "lp")
