import re

import pytest

from oracle.base.errors import InputError
from oracle.concepts.formats.read import read


@pytest.mark.parametrize(
    ("text", "doubt", "column", "target"),
    [
        ("L,1,2\nR,2,1\nL,1,1\nR,2,2\n", "may be column 3 or column 1", 1, "col1"),
        ("ill,F1,F2,F3\n0,0,1,0\n1,1,0,1\n", "or 'ill' (column 1)", 1, "ill"),
        ("party,tax,war,aid\nleft,y,n,y\nright,n,y,n\nleft,y,y,y\n", "or 'party' (column 1)", 1, "party"),
        (
            "id,ill,F1,F2,F3\n1,0,0,1,0\n2,1,1,0,1\n3,1,1,1,1\n4,0,0,0,1\n5,0,0,0,0\n",
            "or 'ill' (column 2)",
            2,
            "ill",
        ),
        ("a,b,batch\n0.5,1.5,7\n1.5,0.5,7\n", "'batch' (column 3) has one class", 3, "batch"),
        ("party,seats\nA,40\nB,30\nA,20\nB,10\n", "'seats' (column 2) has a class for each row", 2, "seats"),
    ],
)
def test_a_target_that_may_be_wrong_must_be_named(table, text, doubt, column, target):
    with pytest.raises(InputError, match=f"{re.escape(doubt)}.* --target {column}"):
        table(text)
    assert table(text, target=column).target == target


@pytest.mark.parametrize(
    "text",
    [
        "x,o,won\no,x,lost\nx,x,won\no,o,lost\n",
        "a,b,c,out\n0,1,0,1\n1,0,1,0\n",
        "x1,x2,x3,x4\n0,1,0,1\n1,0,1,0\n",
    ],
)
def test_a_likely_target_need_not(table, text):
    assert table(text).reading.target_column == text.split()[0].count(",") + 1


def test_public_files_whose_class_is_first_need_a_target(public_data):
    first = ["SPECT-79rows.train", "agaricus-lepiota.data", "balance-scale.data", "house-votes-84.data"]
    first += ["monks-1.data", "spect.train.arff"]
    last = ["car.data", "tic-tac-toe.data", "PlayTennis.csv", "weather.arff", "zoo.data"]
    for name in first:
        with pytest.raises(InputError, match="--target 1"):
            next(read(public_data / "tables" / name))
        assert next(read(public_data / "tables" / name, target=1)).reading.target_column == 1
    for name in last:
        found = next(read(public_data / "tables" / name))
        assert found.reading.target_column > len(found.columns)


def test_a_positive_class_from_another_column_points_to_that_column(table):
    text = "B,1,1\nR,1,2\nL,2,1\nB,2,2\n"
    with pytest.raises(InputError, match=r"--target 1$"):
        table(text, positive="B")
    with pytest.raises(InputError, match=r"has no class 'B'.* give --target 1$"):
        table(text, positive="B", target=3)
    assert table(text, positive="B", target=1).labels.tolist() == [1, 0, 0, 1]
