import pytest

from oracle.base.errors import InputError


@pytest.mark.parametrize("clauses", ["1 -2 0\n2 0\n", " 1\n-2 0 2 0\n%\n0\n", "1 -2 0\nc note\n2"])
def test_models_are_positive_and_unused_variables_stay(read_text, clauses):
    (formula,) = read_text("c a comment\np cnf 3  2 \n" + clauses)
    assert formula.variables == ("x1", "x2", "x3")
    assert formula.truth_table().labels.tolist() == [-1, -1, -1, 1] * 2


def test_no_clause_is_true_and_an_empty_one_false(read_text):
    assert read_text("p cnf 1 0")[0].truth_table().labels.tolist() == [1, 1]
    assert read_text("p cnf 1 1\n0")[0].truth_table().labels.tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 0", "line 1: expected `p cnf"),
        ("p cnf 2 1\n1 3 0", "line 2, column 3: variable 3"),
        ("p cnf 2 1\n1 x 0", "line 2, column 3: expected a whole number"),
        ("p cnf 2 2\n1 0", "line 1: this line announces 2 clauses, but the file holds 1"),
        ("p cnf 10001 0", "10,000 variables"),
    ],
)
def test_a_fault_is_named(read_text, text, message):
    with pytest.raises(InputError, match=message):
        read_text(text, "f.cnf")


def test_lines_with_no_zeros_may_be_one_clause_or_several(read_text):
    with pytest.raises(InputError, match="line 1: several lines may be one clause or several"):
        read_text("p cnf 3 1\n1 2\n-3\n")
    settled = (read_text(text)[0] for text in ("p cnf 3 1\n1 2 -3\n", "p cnf 3 2\n1 2 0\n-3 0\n"))
    assert [(each.truth_table().labels > 0).sum() for each in settled] == [7, 3]


@pytest.mark.parametrize("rest", ["-1 0", "p cnf 2 1\n-1 0"])
def test_no_clause_may_follow_satlibs_ending(read_text, rest):
    with pytest.raises(InputError, match="line 5: the CNF goes on after its %"):
        read_text(f"p cnf 2 1\n1 2 0\n%\n0\n{rest}\n")
