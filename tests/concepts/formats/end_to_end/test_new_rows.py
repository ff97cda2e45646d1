"""New rows are read as the solved table was, or are refused."""

import io

import pandas as pd
import pytest
from scipy.sparse import csr_array

import oracle
from tests.support.workbooks import xlsx

COMMAS = "income;class\n950,5;no\n1.200,5;no\n2.400,0;yes\n3.100,25;yes\n"
PERCENT = "rate,class\n5%,no\n10%,no\n50%,yes\n70%,yes\n"
PLAIN = "x,class\n1.5,no\n2.5,no\n3.5,yes\n4.5,yes\n"


def stream(data):
    return io.BytesIO(data.encode() if isinstance(data, str) else data)


def solved(text, **keywords):
    return oracle.from_json(oracle.to_json(oracle.solve(*oracle.read(stream(text), **keywords))))


@pytest.mark.parametrize(
    ("table", "rows", "classes"),
    [
        ("visits,target\n0,0\n1,0\n3,1\n5,1\n", "visits\n4\n9\n", ["1", "1"]),
        (PLAIN, "company,x\nShell,1.5\nBP,2.5\nTotal,4\n", ["no", "no", "yes"]),
        (COMMAS, "income;who\n2.500;a\n3.000;b\n1.100;c\n", ["yes", "yes", "no"]),
        (COMMAS, [["income"], [2.5], ["2.500"], [2.501], [2500]], ["no", "yes", "no", "yes"]),
        (PERCENT, "rate,who\n60%,a\n6%,b\n60,c\n0.6,d\n", ["yes", "no", "yes", None]),
        (PERCENT, [["rate", "who"], ["60%", "a"], [1.5, "b"]], ["yes", None]),
        (PLAIN, "x,who\n4,a\n4%,b\n", ["yes", None]),
        ("d,class\n13/01/2024,no\n01/03/2024,yes\n", "d\n05/01/2024\n2024-05-01\n7\n", ["no", "yes", None]),
    ],
)
def test_a_file_or_a_workbook(table, rows, classes):
    data = rows if isinstance(rows, str) else xlsx({"new": rows})
    assert oracle.predict(solved(table), stream(data)).predicted == classes


def test_text_in_memory_that_may_have_grouped_digits_is_refused():
    answer = solved(COMMAS)
    assert answer.predict([[2.5], [2500], ["2500"]]) == ["no", "yes", "yes"]
    with pytest.raises(oracle.InputError, match=r"may be 2\.5 or 2500"):
        answer.predict([["2.500"]])


def test_true_labels_may_have_a_full_stop_but_must_be_classes():
    answer = solved(PLAIN)
    assert oracle.predict(answer, stream("x,class\n1,no.\n5,yes.\n")).accuracy == 1
    with pytest.raises(oracle.InputError, match="none of the classes"):
        oracle.predict(answer, stream("x,class\n1,nein\n5,ja\n"))


def test_an_embedding_must_have_its_length():
    answer = oracle.solve(oracle.from_rows({"v": [[0.5, 1], [2, 1.5]]}, [0, 1]))
    assert oracle.predict(answer, stream('{"v": [2, 1.5]}\n{"v": [2]}\n')).predicted == [1, None]
    with pytest.raises(oracle.InputError, match="longer"):
        answer.predict(pd.DataFrame({"v": [[2, 1.5, 7]]}))


def test_a_cell_with_no_value_is_no_unseen_or_missing_level():
    answer = oracle.solve(oracle.from_rows({"g": ["a", None, "b"]}, [0, 1, 0]))
    assert oracle.predict(answer, stream("g\n#REF!\na\n"), unseen="average").predicted == [None, 0]
    with pytest.raises(oracle.InputError, match="holds records"):
        oracle.predict(answer, pd.DataFrame({"g": [{"a": 1}]}))


def test_rows_may_bring_their_own_marks_of_missing_numbers():
    answer = oracle.solve(oracle.from_rows({"age": [0, 20.5, None]}, [0, 0, 1], missing="indicator"))
    marked = [[0, 0], [0, 1]]
    for rows in (
        [[0], [None]],
        marked,
        csr_array(marked),
        pd.DataFrame(marked, columns=["age", "age_missing"]),
    ):
        assert answer.predict(rows) == [0, 1]
