from dataclasses import replace

import numpy as np
import pytest

import oracle as library
from oracle.base.arithmetic.sparse import SparseValues
from oracle.report.terminal.answer import Reports
from oracle.report.terminal.layout import Screen
from tests.support.command import oracle

MIXED = "x,sky,class\n0.5,a,p\n0.5,a,q\n0.5,a,p\n1.5,b,q\n2.5,a,q\n0.2,c,p\n"


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "t.csv").write_text(MIXED)
    return tmp_path / "t.csv"


def solve(*arguments):
    return oracle("solve", *arguments, "--jobs", 1)


def test_the_report_goes_on_unasked(mixed):
    result = solve(mixed)
    parts = ["k = 1", f"oracle fit {mixed}", "usual in noisy data", "leaves out line 3", "--conflicts majority"]
    places = [result.words.index(part) for part in parts]
    assert (result.code, places) == (0, sorted(places))
    assert "no degree will do" not in result.words


def test_a_rule_that_is_named_is_followed_alone(mixed):
    refused, majority = (solve(mixed, "--conflicts", rule).words for rule in ("refuse", "majority"))
    assert "no degree will do" in refused and "k = 1" not in refused and "oracle fit" in refused
    assert "'p' on lines 2, 4; 'q' on line 3" in refused
    assert "no degree will do" not in majority and "(1 line set aside)" in majority
    assert "set aside" not in solve(mixed, "--minimise", "errors").words


def test_an_undecided_follow_up_does_not_change_the_exit_status(tmp_path):
    rng = np.random.default_rng(0)
    lines = [",".join(map(str, row)) for row in rng.integers(2, size=(1500, 13))]
    (path := tmp_path / "noise.csv").write_text("\n".join(["a,b,c,d,e,f,g,h,i,j,k,l,class", *lines]))
    result = solve(path, "--time-limit", 1e-4)
    assert (result.code, "Undecided" in result.words) == (0, True)
    assert solve(path, "--time-limit", 1e-4, "--conflicts", "majority").code == 3


def test_a_follow_up_that_cannot_be_made_is_no_error(mixed, tmp_path):
    (cover := tmp_path / "wide.pla").write_text(f".i 30\n.o 1\n.type fr\n1{'-' * 29} 1\n{'-' * 30} 0\n")
    result = solve(mixed, cover, mixed)
    assert (result.code, result.err) == (0, "")
    assert (result.words.count("no degree will do"), result.words.count("k = 1")) == (1, 2)
    assert solve(cover, "--conflicts", "majority").code == 2


def test_json_keeps_its_default_and_verifies(mixed, tmp_path):
    assert solve(mixed, "--json").answers[0]["status"] == "inseparable"
    result = solve(mixed, "--json", "--conflicts", "majority")
    [answer] = result.answers
    assert (answer["degree"], answer["set_aside"], answer["question"]) == (1, [3], {"conflicts": "majority"})
    (saved := tmp_path / "a.jsonl").write_text(result.out)
    assert oracle("verify", saved, mixed).code == 0
    saved.write_text(result.out.replace('"set_aside":[3]', '"set_aside":[3,5]'))
    assert oracle("verify", saved, mixed).code == 1


def test_many_concepts_point_to_the_flag(mixed, tmp_path):
    assert solve(*[mixed] * 4).words.count("see --conflicts majority") == 4
    assert solve(*[mixed] * 4, "--conflicts", "majority").words.count("(1 line set aside)") == 4
    solve(mixed, "--conflicts", "majority", "-o", tmp_path / "out.csv")
    assert "1 line set aside" in (tmp_path / "out.csv").read_text()
    assert solve(mixed, "-o", tmp_path / "out.csv", "--resume").code == 2


def test_the_report_names_the_methods_counts_and_sparse_columns(mixed):
    table = replace(next(library.read(mixed)), counts=np.array([1, 7, 1, 1, 1, 1]))
    answer = library.solve(table, conflicts="majority")
    answer = replace(
        answer,
        polynomial=replace(answer.polynomial, method="lp"),
        witness=replace(answer.witness, method="new"),
    )
    sparse = replace(table, values=SparseValues.of(table.values))
    text = " ".join(Reports(Screen(), follow_up=True)([sparse], [answer]).text.decode().split())
    refused = Reports(Screen())([table], [library.solve(table)]).text.decode()
    assert "counts add up to 12" in text and "'p' on lines 2, 4 (2 rows); 'q' on line 3 (7 rows)" in refused
    assert "leaves out lines 2, 4" in text and "0.2 c p" in text
    assert "Found by a linear program" in text and "Found by 'new'" in text


def test_a_notebook_and_the_page_show_the_posterior(mixed):
    answer = library.solve(next(library.read(mixed)), conflicts="majority")
    for shown in (str(answer), answer._repr_html_()):
        assert "Set aside" in shown and "times the polynomial" in shown
    table = library.from_rows([[0.5, "a"], [1.5, "b"], [2.5, "a"]], list("pqq"))
    page = library.explanation_page(library.explain(table), table)
    assert "Means by class" in page and "P(value | class) in a naive Bayes classifier" in page
