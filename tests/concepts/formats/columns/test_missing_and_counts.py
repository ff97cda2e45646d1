"""Missing numbers, counts, and the one error for all the columns that cannot be used."""

import shlex

import numpy as np
import pandas as pd
import pytest

import oracle
from oracle.base.errors import InputError
from oracle.concepts.space import BINARY_LEVELS, Column

GAPS = "age,town,dose,class\n20.5,a,1.5,no\n?,b,2.5,yes\n70.5,?,NA,yes\n30.5,b,0.5,no\n60.5,a,3.5,yes\n"
POLL = "town,vote,people\na,yes,30\na,no,12\nb,no,7\nc,yes,0\n"


def test_the_refusal_advises_the_other_rules(table):
    with pytest.raises(
        InputError, match=r"is missing; give --missing drop .* or --missing indicator"
    ) as caught:
        table(GAPS, ignore="dose")
    assert caught.value.line == 3
    with pytest.raises(InputError, match="missing must be one of refuse, drop, indicator, not 'mean'"):
        table(GAPS, missing="mean")


def test_dropped_rows_are_told_and_the_others_keep_their_lines(table):
    found = table(GAPS, missing="drop")
    assert found.lines.tolist() == [2, 5, 6]
    assert found.columns[1].levels == ("a", "b")
    assert "left out: 2 rows with a missing value in 'age', 'town', 'dose' (lines 3, 4)" in found.notes


def test_only_a_column_in_use_costs_rows(table):
    assert table(GAPS, missing="drop", ignore=["age", "town"]).lines.tolist() == [2, 3, 5, 6]
    assert table(GAPS, missing="drop", ignore=["age", "dose"]).lines.tolist() == [2, 3, 5, 6]
    assert table(GAPS, missing="drop", ignore=["town", "dose"]).lines.tolist() == [2, 4, 5, 6]
    with pytest.raises(InputError, match="every row lacks a value, in 'a', 'b'"):
        table("a,b,class\n1.5,?,x\n?,2.5,y\n", missing="drop")


def test_an_indicator_stands_beside_its_column_under_a_name_of_its_own(table):
    found = table(GAPS.replace("town", "age_missing"), missing="indicator")
    assert found.variables == ("age", "age_missing_", "age_missing", "dose", "dose_missing")
    assert found.columns[1] == Column("age_missing_", BINARY_LEVELS, indicates="age")
    assert found.values[:3, [0, 1, 3, 4]].tolist() == [[205, 0, 15, 0], [0, 1, 25, 0], [705, 0, 0, 1]]


@pytest.mark.parametrize("missing", ["drop", "indicator"])
def test_a_stray_word_is_no_missing_value(table, missing):
    with pytest.raises(InputError, match="'oops' is not a plain number"):
        table(GAPS.replace("30.5", "oops"), missing=missing)


@pytest.mark.parametrize("seed", range(5))
def test_the_degree_does_not_depend_on_the_filling(seed):
    random = np.random.default_rng(seed)
    rows, y = random.normal(size=(20, 2)).round(2), random.integers(2, size=20)
    rows[random.permutation(20)[:5], 0] = np.nan
    by_hand = np.column_stack([np.nan_to_num(rows, nan=3.7), np.isnan(rows[:, 0])])
    degrees = [
        oracle.solve(oracle.from_rows(given, y, missing="indicator")).degree for given in (rows, by_hand)
    ]
    assert degrees[0] == degrees[1] is not None


def test_a_saved_answer_classifies_raw_rows(table):
    found = table(GAPS, missing="indicator")
    answer = oracle.from_json(oracle.to_json(oracle.solve(found)))
    oracle.verify(answer, found)
    raw = [[20.5, "a", 1.5], [None, "b", 2.5], [70.5, "?", "NA"], [30.5, "b", 0.5], [60.5, "a", 3.5]]
    frame = pd.DataFrame(raw, columns=["age", "town", "dose"])
    filled = [[20.5, 0, "a", 1.5, 0], [0, 1, "b", 2.5, 0], [70.5, 0, "?", 0, 1], [30.5, 0, "b", 0.5, 0]]
    for rows in (raw, frame.iloc[:, ::-1], frame.to_dict("records"), filled):
        assert answer.predict(rows) == ["no", "yes", "yes", "no", "yes"][: len(rows)]
    with pytest.raises(InputError, match="has 2 values, not 3"):
        answer.predict([[1, "a"]])


@pytest.mark.parametrize("column", ["people", 3])
def test_counts_are_no_feature_and_no_target(table, column):
    found = table(POLL, counts=column)
    assert (found.variables, found.target) == (("town",), "vote")
    assert (found.lines.tolist(), found.counts.tolist()) == ([2, 3, 4], [30, 12, 7])
    assert "left out: 1 row of count 0 (line 5)" in found.notes
    assert oracle.learn(found).bayesian.errors == 12
    with pytest.raises(InputError, match="cannot be given again"):
        oracle.learn(found, counts=[1, 2, 3])


def test_counts_are_no_id_and_follow_their_rows(table):
    lines = [f"{i},{i % 2}.5,{'ab'[i % 2]}" for i in range(1, 20)]
    found = table("\n".join(["nr,x,class", "50,?,a", "60,1.5,?", *lines]), counts="nr", missing="drop")
    assert found.counts.tolist() == list(range(1, 20))
    assert oracle.from_rows([[0], [1]], [0, 1], counts=[10**30, 2.0]).counts.tolist() == [10**30, 2]


@pytest.mark.parametrize(
    ("cell", "cause"), [("-1", "negative"), ("1.5", "whole number"), ("", "missing"), ("many", "'many'")]
)
def test_a_bad_count_is_refused_with_its_line(table, cell, cause):
    with pytest.raises(InputError, match=cause) as caught:
        table(POLL.replace("12", cell), counts="people")
    assert caught.value.line == 3


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"counts": [1]}, "'counts' has 1 value"),
        ({"counts": [0, 0]}, "every count is 0"),
        ({"counts": 1, "ignore": [1]}, "both the counts and ignored"),
        ({"counts": "class"}, "both the target and the counts"),
        ({"counts": "n"}, "counts='n' names no column"),
    ],
)
def test_counts_that_cannot_be_used(choices, cause):
    with pytest.raises(InputError, match=cause):
        oracle.from_rows([[1], [2]], [0, 1], **choices)


@pytest.mark.parametrize("seed", range(6))
def test_errors_and_dependence_are_those_of_the_rows_repeated(seed):
    random = np.random.default_rng(seed)
    rows, y, counts = (
        random.integers(2, size=(12, 3)),
        random.integers(2 + seed % 2, size=12),
        random.integers(1, 9, 12),
    )
    counted = oracle.from_rows(rows, y, counts=counts)
    repeated = oracle.from_rows(rows.repeat(counts, axis=0), y.repeat(counts))
    answer, expected = (oracle.solve(table, minimise="errors") for table in (counted, repeated))
    assert [(e.value, e.bound) for e in answer.errors_by_degree] == [
        (e.value, e.bound) for e in expected.errors_by_degree
    ]
    assert answer.objective.value == counts[np.array(answer.wrong, int) - 1].sum()
    with pytest.raises(oracle.ProofError):
        oracle.verify(answer, oracle.from_rows(rows, y, counts=2 * counts))
    assert oracle.explain(counted).dependences == oracle.explain(repeated).dependences


def test_errors_are_minimised_among_more_rows_than_floats_can_count():
    answer = oracle.solve(oracle.from_rows([[0], [0]], [0, 1], counts=[10**20, 1]), minimise="errors")
    assert (answer.wrong, answer.objective.value) == ((2,), 1)


def test_one_error_names_every_column_and_its_way_out_works(table):
    text = 'age,"a, b",sky,ok,note,class\n'
    text += "1.5,2.5,*,0,p,no\n?,3.5,sun,1,p,yes\n2.5,oops,sun,1,q,yes\n3.5,4.5,fog,0,q,no\n"
    with pytest.raises(InputError) as caught:
        table(text, ignore="note")
    assert caught.value.cause.startswith(
        "3 columns cannot be used: 'age' (column 1) is numeric, but its value is missing (line 3);"
        " 'a, b' (column 2) is numeric, but 'oops' is not a plain number (line 4); 'sky' (column 3) has *"
    )
    way_out = shlex.split(caught.value.cause.partition(" give ")[2])
    assert way_out == ["--ignore", '"a, b",sky,note', "--missing", "drop"]
    assert table(text, ignore=["a, b", "sky", "note"], missing="drop").variables == ("age", "ok")


def test_columns_that_only_lack_values_have_a_way_out_that_keeps_them():
    with pytest.raises(InputError, match=r"\(row 2\); .* \(row 1\).*missing='drop'.*ignore=\['x0', 'x2'\]"):
        oracle.from_rows([[0.5, 1, None], [None, 2, 0.5]], [0, 1])


def test_a_name_that_the_user_gives_shows_the_header(table):
    text = "1,2,3,target\n" + "".join(f"{i % 5},2,3.5,{i % 2}\n" for i in range(9))
    found = table(text, target="target")
    assert (found.variables, found.lines[0]) == (("1", "2", "3"), 2)
    assert table(text, target="col4").variables == ("col1", "col2", "col3")
    with pytest.raises(InputError, match="names no column"):
        table(text, target="target", header=False)


@pytest.mark.parametrize("value", ["yes", "0"])
def test_a_value_of_the_first_row_is_no_name(table, value):
    with pytest.raises(InputError, match="names no column"):
        table("0,2,yes\n1,3,no\n2,3,yes\n", target=value)
