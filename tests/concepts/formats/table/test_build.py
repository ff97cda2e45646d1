import random
from fractions import Fraction

import pytest

from oracle.base.errors import InputError


def with_column(name, cells):
    """A table whose first column is given, beside a binary one and a class."""
    return f"{name},b,class\n" + "".join(f"{cell},{i % 2},{i % 3}\n" for i, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ([*range(-1, 11), 0], tuple(map(str, range(-1, 11)))),
        ([*range(5, 18), 5], ()),
        (["1", "2.5", "1"], ()),
        (["1.0", "10", "01", "2"], ("1", "2", "10")),
        (["1", "1"], ("0", "1")),
        (["yes", "TRUE", "0", "No"], ("0", "1")),
        (["2", "", "?", "NA", "10"], ("2", "10", "?")),
        (["none", "some", "", "some"], ("none", "some", "?")),
        (["2", "3", "5more", "2"], ("2", "3", "5more")),
        (["AaBb", "AABB", "A", "a", "a"], ("A", "AABB", "AaBb", "a")),
    ],
)
def test_kinds_and_levels(table, cells, levels):
    assert table(with_column("v", cells), categorical_up_to=12).columns[0].levels == levels


def test_reals_are_exact_with_the_fewest_places(table):
    rng = random.Random(3)
    for digits in [1, 3, 8, 9, 17, 18, 19, 40] * 8:
        forms = rng.sample(["{}", "-{}.{}", "+.{}", "{}.", "{}.{}00", "{}e2", "-{}.{}E-7"], rng.randint(1, 3))
        cells = [
            rng.choice(forms).format(rng.randrange(10**digits), rng.randrange(10**digits)) for _ in range(9)
        ]
        read = table(with_column("v", cells), numeric=["v"])
        values, places = read.values[:, 0].tolist(), read.columns[0].places
        assert [Fraction(value, 10**places) for value in values] == list(map(Fraction, cells))
        assert places == 0 or any(value % 10 for value in values)


@pytest.mark.parametrize(
    ("header", "keywords", "target"),
    [
        ("a,Class,b", {}, "Class"),
        ("label,class,b", {"ignore": ["label"]}, "class"),
        ("y,a,b", {}, "y"),
        ("x,y,colour", {}, "colour"),
        ("a,b,id", {}, "b"),
        ("a,b,c", {"ignore": ["c"]}, "b"),
        ("a,class,b", {"target": "A"}, "a"),
        ("a,class,b", {"target": "3"}, "b"),
        ("a,class,b", {"target": 1}, "a"),
    ],
)
def test_the_target(table, header, keywords, target):
    last = "1234" if header.endswith("id") else "2342"
    rows = [f"{bits},{cell}" for bits, cell in zip(["0,1", "1,1", "0,0", "1,0"], last, strict=True)]
    read = table("\n".join([header, *rows]), **keywords)
    assert read.target == target and target not in read.variables
    assert any(note.startswith(f"target: '{target}'") for note in read.notes)


@pytest.mark.parametrize(
    ("name", "cells", "is_id"),
    [
        ("id", [7, 3, 9, 4], True),
        ("PatientId", [f"{i * 7}.0" for i in range(20)], True),
        ("sample", range(1, 21), True),
        ("day", [f"D{i}" for i in range(8)], True),
        ("animal", [a + b for a in "abcde" for b in "vwxyz"], True),
        ("id", [1, 2] * 10, False),
        ("valid", [7, 3, 9, 4], False),
        ("col1", [7, 3, 9, 4], False),
    ],
)
def test_a_plain_id_is_left_out_unless_it_is_given_a_kind(table, name, cells, is_id):
    read = table(with_column(name, cells))
    assert (name not in read.variables) == is_id == any("looks like an id" in note for note in read.notes)
    assert name in table(with_column(name, cells), categorical=[name]).variables


def test_the_only_column_is_never_an_id(table):
    assert table("row,class\n1,a\n2,a\n3,b\n4,b\n").variables == ("row",)


@pytest.mark.parametrize(
    ("name", "cells"), [("x", range(20)), ("year", range(1990, 2010)), ("weight", range(0, 140, 7))]
)
def test_what_may_be_a_row_number_is_kept_once_it_is_given_a_kind(table, name, cells):
    with pytest.raises(InputError, match=r"looks like a row number.* --numeric 1"):
        table(with_column(name, cells))
    for kind in ("numeric", "categorical"):
        assert name in table(with_column(name, cells), **{kind: [name]}).variables


def test_kinds_can_be_given(table):
    text = "id,a,b,c,class\n1,1,0.5,no,x\n2,2,1.5,yes,y\n3,1,.50,no,x\n4,1,1.5,no,x\n"
    read = table(text, numeric="all", categorical=["b"])
    assert [column.levels for column in read.columns] == [(), (".50", "0.5", "1.5"), ()]
    assert read.values.tolist()[:2] == [[1, 1, 0], [2, 2, 1]]


@pytest.mark.parametrize(
    ("cells", "positive", "classes", "labels"),
    [
        ("1 -1 1", None, ("-1", "1"), [1, 0, 1]),
        ("+ - +", None, ("-", "+"), [1, 0, 1]),
        ("10 9 2", None, ("2", "9", "10"), [2, 1, 0]),
        ("a b c", "B", ("not b", "b"), [0, 1, 0]),
        ("0.0 1.0 0.0", "1.0", ("not 1", "1"), [0, 1, 0]),
        ("a ? b", None, ("a", "b"), [0, 1]),
    ],
)
def test_classes(table, cells, positive, classes, labels):
    read = table("x,class\n" + "".join(f"0,{cell}\n" for cell in cells.split()), positive=positive)
    assert (read.classes, read.labels.tolist()) == (classes, labels)


def test_the_notes_always_tell_header_target_kinds_and_missing_values(table):
    text = "a,1.5,x\n?,2.5,y\na,3.5,?\nb,1.5,x\n"
    with pytest.raises(InputError, match="--target 3 or --target 1"):
        table(text)
    notes = dict(note.split(": ", 1) for note in table(text, target=3).notes)
    assert notes["header"].startswith("none") and notes["target"].startswith("column 3")
    assert notes["columns"] == "1 categorical ('col1'); 1 numeric ('col2')"
    assert notes["missing values"].startswith("1 cell in 'col1'")
    assert notes["left out"] == "1 row with no class (line 3)"


@pytest.mark.parametrize(
    ("cells", "keywords", "message"),
    [
        (["1.5", "", "2.5"], {}, r"line 3: 'v' \(column 1\) is numeric, but its value is missing.*--ignore 1"),
        (["1.5", "inf", "2.5"], {}, "line 3: .* 'inf' is not a plain number"),
        ([f"{i} kg" for i in range(20)], {}, "line 2: .* '0 kg' is not a plain number"),
        (["1.5", "1e99999"], {}, "column 1.*1,000 digits"),
        (["a", "*", "b"], {}, r"line 3: .* has \*, which usually stands for any level"),
        (["1", "*", "2"], {}, r"line 3: .* has \*, which usually stands for any level"),
        (["a", "b"], {"numeric": ["v"]}, "line 2: .* 'a' is not a plain number"),
        ([i / 2 for i in range(20)], {"target": "v"}, "20 different numbers"),
        ([0, 1], {"target": "w"}, "--target w names no column; give a number from 1 to 3"),
        ([0, 1], {"ignore": [0]}, "--ignore 0 names no column"),
        ([0, 1], {"positive": "7"}, "no class '7'; it has '0', '1'"),
        ([0, 1], {"target": 1, "ignore": [1]}, "both the target and ignored"),
        ([0, 1], {"numeric": [1], "categorical": ["v"]}, "both numeric and categorical"),
    ],
)
def test_a_fault_is_named(table, cells, keywords, message):
    with pytest.raises(InputError, match=message):
        table(with_column("v", cells), **keywords)


@pytest.mark.parametrize(
    ("name", "target", "shape", "classes"),
    [
        ("PlayTennis.csv", None, (14, 4), 2),
        ("SPECT.train", None, (80, 22), 2),
        ("agaricus-lepiota.data", 1, (8124, 22), 2),
        ("balance-scale.data", 1, (625, 4), 3),
        ("house-votes-84.data", 1, (435, 16), 2),
        ("kr_vs_kp.tsv.gz", None, (3196, 36), 2),
        ("lenses-spaces.data", 6, (101, 4), 3),
        ("lenses.data", None, (24, 4), 3),
        ("monks-1.data", 1, (556, 6), 2),
        ("monks-2-arff.train", None, (169, 6), 2),
        ("monks-3.train", None, (122, 6), 2),
        ("vote.arff", None, (435, 16), 2),
        ("weather.csv", None, (14, 4), 2),
        ("wine.arff", None, (178, 13), 3),
        ("wine.data", 1, (178, 13), 3),
        ("zoo.arff", None, (101, 16), 7),
        ("zoo.data", None, (101, 16), 7),
    ],
)
def test_public_tables(table, public_data, name, target, shape, classes):
    read = table((public_data / "tables" / name).read_bytes(), name, target=target)
    assert (read.values.shape, len(read.classes)) == (shape, classes)
