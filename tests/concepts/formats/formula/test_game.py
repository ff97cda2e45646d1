import pytest

from oracle.base.errors import InputError
from oracle.concepts.formats.formula.parser import from_formula


@pytest.mark.parametrize(
    ("game", "formula"),
    [
        ("[5; 3, 2, 1, 1]", "3*x1 + 2*x2 + x3 + x4 >= 5"),
        (" [5: 3 2 1 1]  # a council", "3*x1 + 2*x2 + x3 + x4 >= 5"),
        ("[39; 7 × 5, 1 x 10]", "7*sum(x1..x5) + sum(x6..x15) >= 39"),
        ("[0.3; 0.1, 0.2, 0]", "x1 + x2 + 0*x3 >= 2"),
        ("[300;100,200,150]", "100*x1 + 200*x2 + 150*x3 >= 300"),
        ("[−1; −2, 1]", "-2*x1 + x2 >= -1"),
        ("(2; 1, 1)", "x1 & x2"),
        ("[3; 2, 1, 1] & [2; 1, 1, 1]", "2*x1 + x2 + x3 >= 3 & x1 + x2 + x3 >= 2"),
        ("([2; 1, 1, 0] or ⟨1; 0, 0, 1⟩) and not [3; 1 × 3]", "(x1 & x2 | x3) & !(x1 & x2 & x3)"),
        ("rule := maj([1; 1, 0], [1; 0, 1], chair)", "maj(x1, x2, chair)"),
    ],
)
def test_a_game_is_its_inequality(game, formula):
    got, expected = from_formula(game), from_formula(formula)
    assert got.variables == expected.variables
    assert got.truth_table().labels.tolist() == expected.truth_table().labels.tolist()


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("[3, 2, 1]", r"\[quota; weights\]"),
        ("[3; 2, 1 & a", r"\[quota; weights\]"),
        ("[3; 2, 1] [1; 1, 1]", "expected an operator"),
        ("[3; 2, 1] & [2; 1, 1, 1]", "column 13.*has 3 weights, and the one before it has 2"),
        ("[5000; 3,100, 2,500]", "'3,100' may be one weight or several"),
        ("[5000;3,000,2,500]", "'3,000' may be one weight or several"),
        ("[3; 2, 1a]", "'1a' is not a weight"),
        ("[3; 1 × 999999999]", "10,000 variables"),
    ],
)
def test_a_bad_game_is_told_its_fault(game, message):
    with pytest.raises(InputError, match=message):
        from_formula(game)


def test_a_list_of_games_is_recognised_by_its_look(read_text):
    assert [len(game.variables) for game in read_text("[2; 1, 1, 1]\n[3; 2, 1]\n")] == [3, 2]


@pytest.mark.parametrize(
    ("rule", "word"),
    [
        ("sum(CA, OR, WA) >= 2", "OR"),
        ("54*CA + 8*OR + 12*WA >= 60", "OR"),
        ("OR & CA", "OR"),
        ("CA & OR", "OR"),
        ("maj(And, Esp, Fra)", "And"),
        ("maj(a, NOT, b)", "NOT"),
        ("a & not", "not"),
    ],
)
def test_a_voter_named_as_an_operator_is_told_to_be_quoted(rule, word):
    with pytest.raises(InputError, match=f'column {rule.index(word) + 1}.*double quotes, as in "{word}"'):
        from_formula(rule)
    assert word in from_formula(rule.replace(word, f'"{word}"')).variables
