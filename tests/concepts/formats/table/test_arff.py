import pytest

from oracle.base.errors import InputError

HEAD = """% a comment
@RELATION 'a test'
@attribute 'the sky' {clear, 'wet, cold'}  % another
@ATTRIBUTE legs INTEGER [0,9]
@attribute windy{TRUE, FALSE}
@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "clear,0,TRUE\n'wet, cold',4,FALSE\n?,2,TRUE\n",
        'clear, 0, true % note\n"wet, cold" , 4, false ,{2}\n?,2,True',
        "clear 0 TRUE\n'wet, cold',4,FALSE\n?\t2\tTRUE\n",
        "{}\n{0 'wet, cold', 1 4, 2 FALSE}\n{0 ?, 1 2}, {3}\n",
    ],
)
def test_declarations_are_obeyed(table, rows):
    read = table(HEAD + rows, "t.train")
    assert [(c.name, c.levels) for c in read.columns] == [
        ("the sky", ("clear", "wet, cold", "?")),
        ("legs", ()),
    ]
    assert read.values.tolist() == [[0, 0], [1, 4], [2, 2]]
    assert (read.classes, read.labels.tolist(), read.lines.tolist()) == (
        ("FALSE", "TRUE"),
        [1, 0, 1],
        [7, 8, 9],
    )


def test_declared_levels_of_equal_value_stay_apart(table):
    read = table("@attribute v {1.1, 1.10, 2}\n@attribute class {1, 01}\n@data\n1.1,1\n1.10,01\n2,1\n")
    assert (read.columns[0].levels, read.values.tolist()) == (("1.1", "1.10", "2"), [[0], [1], [2]])
    assert (read.classes, read.labels.tolist()) == (("01", "1"), [1, 0, 1])


def test_the_user_outranks_a_declaration(table):
    assert table(HEAD + "clear,0,TRUE\nclear,4,TRUE", categorical="all").columns[1].levels == ("0", "4")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "clear,0,TRUE\nfog,0,TRUE", "line 8: 'fog' is not declared for 'the sky'"),
        (HEAD + "clear,0", "line 7: this row has 2 values, but 3 are declared"),
        (HEAD + "clear,?,TRUE", "line 7: 'legs' .* missing"),
        (HEAD + "{3 1}", "line 7: a sparse row"),
        (HEAD, "no rows"),
        ("@relation r\n@attribute bag relational", "line 2: the type 'relational'"),
        ("@relation r\n@attribute a real\n1", "line 3: expected @attribute, then @data"),
    ],
    ids=range(7),
)
def test_a_fault_is_named(table, text, message):
    with pytest.raises(InputError, match=message):
        table(text, "t.arff")
