"""Truth tables as textbooks and spreadsheets lay them out, with a row for each point."""

import pytest

from oracle.base.errors import InputError


@pytest.mark.parametrize("rule", ["", "----+--\n", "====|==\n"])
@pytest.mark.parametrize("bar", ["|", "||"])
def test_a_bar_only_sets_the_output_apart(table, rule, bar):
    xor = table(f"a b | f\n{rule}0 0 | 0\n0 1 | 1\n1 0 | 1\n1 1 | 0\n".replace("|", bar), "t.txt")
    assert xor.variables == ("a", "b")
    assert (xor.values.tolist(), xor.labels.tolist()) == ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert xor.lines[-1] == 5 + bool(rule)


def test_words_between_bars_stay_together(table):
    cities = table("city|class\nNew York|1\nSan Jose|0\nNew York|1\n")
    assert cities.columns[0].levels == ("New York", "San Jose")


@pytest.mark.parametrize("mark", "-xX")
def test_an_output_that_does_not_matter_is_no_class(table, mark):
    text = f"a,b,f\n0,0,0\n0,1,1\n1,0,1\n1,1,{mark}\n"
    assert (table(text).classes, table(text).lines.tolist()) == (("0", "1"), [2, 3, 4])
    assert len(table(text, categorical=["f"]).classes) == 3


def test_an_input_that_may_not_matter_is_a_level_only_if_declared(table):
    text = "a,b,f\n0,0,0\n1,-,1\n0,1,1\n"
    with pytest.raises(InputError, match="in 'b', - or x may stand for both 0 and 1"):
        table(text)
    assert set(table(text, categorical="all").columns[1].levels) == {"0", "1", "-"}


@pytest.mark.parametrize("n", [2, 4])
def test_points_in_one_column_are_not_taken_for_numbers(table, n):
    text = "".join(f"{point:0{n}b} {point.bit_count() % 2}\n" for point in range(1 << n))
    with pytest.raises(InputError, match="column 1 holds strings of bits"):
        table(text, "t.txt", target=2)
    assert len(table(text, "t.txt", target=2, categorical=[1]).columns[0].levels) == 1 << n


def test_numbers_that_happen_to_have_only_zeros_and_ones_are_kept(table):
    rooms = table("room,class\n100,a\n101,b\n110,a\n111,b\n")
    assert rooms.values.tolist() == [[100], [101], [110], [111]]
