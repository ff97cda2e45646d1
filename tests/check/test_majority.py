import io
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answers.question import Options
from oracle.answers.stack import AnswerStack
from oracle.api import answer_in_stacks
from oracle.base.arithmetic.integers import integers
from oracle.concepts.formula import Formula
from oracle.concepts.space import Column
from oracle.concepts.table import Table
from tests.support.concepts import random_table

VOTES = "a,b,class\n0,0,p\n0,0,q\n0,0,p\n0,1,q\n1,0,q\n1,1,p\n1,1,q\n"
TIES = "x,class\n0.5,p\n0.5,q\n1.5,q\n1.5,p\n"


def concept(text, format="csv"):
    return next(oracle.read(io.BytesIO(text.encode()), format=format, name="given"))


def majority(given, **keywords):
    answer = oracle.solve(given, conflicts="majority", **keywords)
    oracle.verify(oracle.from_json(oracle.to_json(answer)), given)
    return answer


def wide_pla(*cubes):
    return concept(".i 30\n.o 1\n.type fr\n" + "".join(f"{c:0<30} {label}\n" for c, label in cubes), "pla")


def test_the_commonest_label_stays_and_a_tie_leaves_none():
    table = concept(VOTES)
    assert oracle.solve(table).status == "inseparable"
    answer = majority(table)
    assert (answer.degree, answer.set_aside, answer.conflicts) == (1, (3, 7, 8), ())
    assert set(answer.witness.points.tolist()) <= {2, 4, 5, 6}
    assert answer.classifier.predict(["00", "01", "10"]) == ["p", "q", "q"]


@pytest.mark.parametrize("seed", range(30))
def test_the_rule_agrees_with_a_plain_count(seed):
    rng = np.random.default_rng(seed)
    values, labels = rng.integers(2, size=(14, 3)), rng.integers(3, size=14)
    counts = [None, rng.integers(1, 4, size=14), integers([2**61 + int(c) for c in rng.integers(2, size=14)])]
    columns = (Column("a", ("0", "1")), Column("b", ("0", "1")), Column("x"))
    table = Table(columns, values, ("p", "q", "r"), labels, 3 * np.arange(14) + 2, counts=counts[seed % 3])
    votes, rows = defaultdict(Counter), list(zip(map(tuple, values), labels, table.lines, strict=True))
    for row, (point, label, _) in enumerate(rows):
        votes[point][label] += 1 if table.counts is None else int(table.counts[row])
    expected = [
        line
        for point, label, line in rows
        if any(count >= votes[point][label] for other, count in votes[point].items() if other != label)
    ]
    answer = majority(table)
    assert (answer.status, list(answer.set_aside)) == ("solved", expected)


@pytest.mark.parametrize(
    ("set_aside", "fault"),
    [
        ((), "rule sets line 3 aside"),
        ((3, 7), "rule sets line 8 aside"),
        ((3, 5, 7, 8), "answer sets line 5 aside"),
        ((3, 7, 8, 99), "answer sets line 99 aside"),
        ((8, 7, 3), "increasing order"),
        ((3, 3, 7, 8), "once each"),
    ],
)
def test_any_other_list_is_rejected(set_aside, fault):
    table = concept(VOTES)
    with pytest.raises(oracle.ProofError, match=fault):
        oracle.verify(replace(majority(table), set_aside=set_aside), table)


def test_a_witness_may_not_use_a_line_that_is_set_aside():
    table = concept(VOTES)
    answer = majority(table)
    with pytest.raises(oracle.ProofError, match="not a row"):
        oracle.verify(replace(answer, witness=oracle.Witness(0, np.array([2, 3]), np.array([1, 1]))), table)
    with pytest.raises(oracle.ProofError, match="do not allow"):
        oracle.verify(replace(answer, question=Options().question), table)


@pytest.mark.parametrize("keywords", [{}, {"degree": 1}, {"terms": [["x"]]}, {"model": "gaussian"}])
def test_with_every_row_set_aside_a_constant_will_do(keywords):
    answer = majority(concept(TIES), **keywords)
    assert (answer.status, answer.bounds, answer.set_aside) == ("solved", (0, 0), (2, 3, 4, 5))
    assert "every row is set aside" in " ".join(answer.notes)


def test_with_every_row_set_aside_nothing_is_minimised():
    with pytest.raises(oracle.InputError, match="nothing is left to minimise terms"):
        majority(concept(TIES), minimise="terms")


@pytest.mark.parametrize(
    ("low", "high", "model"),
    [("a", "b", "polynomial"), ("a", "b", "tan"), (0.5, 1.5, "polynomial"), (0.5, 1.5, "gaussian")],
)
@pytest.mark.parametrize("last", ["p", "r"])
def test_a_class_may_vanish(low, high, model, last):
    answer = majority(concept(f"x,class\n{low},p\n{low},p\n{low},q\n{high},{last}\n"), model=model)
    assert (answer.degree, answer.set_aside, "q" in answer.classes) == (last == "r", (4,), True)
    assert answer.predict([[low], [high]]) == ["p", last]


def test_other_questions_are_about_the_rest():
    table = concept(VOTES)
    assert majority(table, degree=0).status == majority(table, terms=[["a"]]).status == "inseparable"
    assert majority(table, minimise="weights").objective.value == 2
    fewest = majority(table, minimise="errors", degree=0)
    assert (fewest.objective.value, fewest.set_aside) == (2, (3, 7, 8))


def test_an_undecided_answer_lists_what_is_set_aside():
    table = random_table(np.random.default_rng(3), 19)
    table.labels[[5, 9]] = 0
    answer = majority(replace(table, conflicts=(5, 9)), time_limit=1e-3)
    assert (answer.status, answer.set_aside) == ("undecided", (5, 9))


def test_a_wide_list_of_examples_sets_points_aside():
    cover = wide_pla(("00", 0), ("01", 1), ("10", 1), ("11-", 0), ("111", 1), ("0001", 0), ("0001", 1))
    assert isinstance(cover, Formula)
    answer = majority(cover)
    assert (answer.degree, answer.set_aside) == (2, (0b111, 0b1000))
    assert majority(wide_pla(("1", 0), ("1", 1))).degree == 0
    assert majority(wide_pla(("1", 0), ("0", 1))).set_aside == ()


def test_other_wide_covers_list_their_points_if_they_are_few():
    anything = "-" * 29
    answer = majority(wide_pla(("1" + anything, 1), ("0" + anything, 0), ("1--", 0)))
    assert (answer.degree, answer.set_aside) == (1, (1, 3, 5, 7))
    assert majority(wide_pla(("1" + anything, 1), ("0" + anything, 0))).set_aside == ()
    with pytest.raises(oracle.InputError, match="too many to list"):
        majority(wide_pla(("1" + anything, 1), ("-" + anything, 0)))


def test_small_truth_tables_still_go_in_stacks():
    rng = np.random.default_rng(0)
    tables = [random_table(rng, 4) for _ in range(40)]
    tables[7].labels[2] = 0
    tables[7] = replace(tables[7], conflicts=(2,))
    placed = list(answer_in_stacks(tables, Options.of(conflicts="majority")))
    assert sum(len(places) for places, found in placed if isinstance(found, AnswerStack)) >= 30
    for table, answer in zip(tables, oracle.solve_many(tables, conflicts="majority"), strict=True):
        assert (answer.question.conflicts, answer.set_aside) == ("majority", table.conflicts)
        oracle.verify(answer, table)
