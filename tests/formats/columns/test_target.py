import pytest

from oracle.concept.notes import warnings_in
from oracle.errors import InputError
from oracle.formats.read import read


def target_warnings(table):
    return [warning.note for warning in warnings_in(table.notes) if "--target" in (warning.advice or "")]


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("L,1,2\nR,2,1\nL,1,1\nR,2,2\n", "if the class is column 1, give --target 1"),
        ("ill,F1,F2,F3\n0,0,1,0\n1,1,0,1\n", "if the class is 'ill' (column 1), give --target 1"),
        ("party,tax,war,aid\nleft,y,n,y\nright,n,y,n\nleft,y,y,y\n", "'party' (column 1), give --target 1"),
        ("id,ill,F1,F2,F3\n1,0,0,1,0\n2,1,1,0,1\n3,1,1,1,1\n4,0,0,0,1\n", "(column 2), give --target 2"),
        ("a,b,batch\n0,1,7\n1,0,7\n", "'batch' (column 3) has one class"),
    ],
)
def test_a_target_that_may_be_wrong_gets_a_warning(table, text, way_out):
    assert way_out in target_warnings(table(text))[-1]


@pytest.mark.parametrize(
    "text",
    [
        "x,o,won\no,x,lost\nx,x,won\no,o,lost\n",
        "a,b,c,out\n0,1,0,1\n1,0,1,0\n",
        "x1,x2,x3,x4\n0,1,0,1\n1,0,1,0\n",
    ],
)
def test_a_likely_target_is_not(table, text):
    assert target_warnings(table(text)) == []


def test_public_files_whose_class_is_first_get_a_warning(public_data):
    first = ["SPECT-79rows.train", "agaricus-lepiota.data", "balance-scale.data", "house-votes-84.data"]
    first += ["monks-1.data", "spect.train.arff"]
    last = ["car.data", "tic-tac-toe.data", "PlayTennis.csv", "weather.arff", "zoo.data"]
    assert [
        name for name in first + last if target_warnings(next(read(public_data / "tables" / name)))
    ] == first


def test_a_class_for_each_row_gets_a_warning(table):
    seats = table("party,seats\nA,40\nB,30\nC,20\nD,10\n")
    assert any(note.startswith("doubt: 'seats' (column 2) has a class for each row") for note in seats.notes)


def test_a_positive_class_from_another_column_points_to_that_column(table):
    with pytest.raises(InputError, match=r"has no class 'B'.* give --target 1$"):
        table("B,1,1\nR,1,2\nL,2,1\nB,2,2\n", positive="B")
