import pytest

from oracle.base.errors import InputError
from oracle.concepts.formats.formula.parser import from_formula


@pytest.mark.parametrize(
    "text",
    [
        "f = a & !b",
        "f := a & !b",
        "f* = a and not b",
        "f *= a & !b",
        '"my f" = a - b >= 1',
        "f = a == 1 & b == 0  # f = 1 once",
        "a = 1 & b = 0",
        '"all(a, !b)"',
        '"f = all(a, !b)"',
        '"a - b >= 1"',
        '"a and not b"',
        '"a ∧ ¬b"',
        "f = 1 <= a - b",
        "f = 1*a - b > 0",
    ],
)
def test_a_name_or_quotes_round_a_formula_are_no_part_of_it(text):
    formula = from_formula(text)
    assert formula.variables == ("a", "b")
    assert formula.truth_table().labels.tolist() == [-1, 1, -1, -1]


def test_definitions_name_the_concepts_of_a_file(read_text):
    first, second, third = read_text("A* = B and not A\nB* = A\nA or B\n", "net.txt")
    assert [first.name, second.name, third.name] == ["net.txt:A", "net.txt:B", "net.txt:2"]
    assert (first.variables, second.variables) == (("B", "A"), ("A",))


@pytest.mark.parametrize(
    "text",
    ["a = b", 'a = "b"', "a = 1 & b", "a = 0 or b", "a = 1 AND b", "a = 1 ∧ b", "a = 1 -> b", "a = true <-> b"],
)
def test_a_definition_that_may_be_a_comparison_is_not_guessed_at(text):
    with pytest.raises(InputError, match="write == to compare, or := to name"):
        from_formula(text)
    assert from_formula(text.replace("=", ":=")).variables == ("b",)
    assert from_formula(text.replace("=", "==")).variables == ("a", "b")


@pytest.mark.parametrize("text", ["x[0] = x[1]", "a = b.c"])
def test_nor_is_one_between_names_with_indices_or_dots(text):
    with pytest.raises(InputError, match="write == to compare"):
        from_formula(text)


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ('f = "sky=sunny" & b', ("sky=sunny", "b")),
        ('a = "x#1" & b = 0', ("a", "x#1", "b")),
        ('"sky=sunny"', ("sky=sunny",)),
        ('"NF-kB"', ("NF-kB",)),
        ('"[Ca2+]"', ("[Ca2+]",)),
        ('"a <-> b"', ("a", "b")),
        ('"a xor b"', ("a", "b")),
        ('"not a"', ("a",)),
        ('"[3; 1, 1, 2]"', ("x1", "x2", "x3")),
    ],
)
def test_a_quoted_name_is_told_from_a_quoted_formula(text, variables):
    assert from_formula(text).variables == variables


def test_a_file_of_doubtful_definitions_is_told_its_fault(read_text):
    first, _, third = read_text("A = B\nB = 1\nC = A & B\n", "net.txt")
    assert "line 1: this = may compare 'A'" in first.message
    assert third.name == "net.txt:C"


def test_an_error_in_a_definition_has_its_true_column():
    with pytest.raises(InputError) as caught:
        from_formula("out = a & $")
    assert caught.value.column == 11
