import random

import pytest

from oracle.base.errors import InputError


def labels(tables):
    return [table.labels.tolist() for table in tables]


def test_the_highest_point_comes_first_and_x0_is_the_lowest_bit(read_text):
    (table,) = read_text("0010\n", "t.truth")
    assert (table.labels.tolist(), table.variables, table.name) == ([-1, 1, -1, -1], ("x0", "x1"), "t.truth:0")


def test_the_extension_or_0x_tells_hex_from_binary(read_text):
    sizes = [
        len(read_text(f"{text}\n", name)[0].variables)
        for text, name in [("1000", "t.truth"), ("1000", "t.hex"), ("0x1000", "t.truth"), ("1000", "stdin")]
    ]
    assert sizes == [2, 4, 4, 2]


def test_unlabelled_points_and_no_variables(read_text):
    assert labels(read_text("1-\n1\n0\n-\n", "t.truth")) == [[0, 1], [1], [-1], [0]]


def test_bulk_and_single_lines_agree_with_the_bits(read_text):
    rng = random.Random(2)
    sizes = [size for _ in range(60) for size in [1 << rng.randint(2, 7)] * rng.randint(1, 9)]
    numbers = [(rng.getrandbits(size), size) for size in sizes]
    expected = [[1 if number >> i & 1 else -1 for i in range(size)] for number, size in numbers]
    for name, line in [
        ("t.truth", lambda number, size: f"{number:0{size}b}"),
        ("t.truth", lambda number, size: f" 0b{number:0{size}b} # note"),
        ("t.hex", lambda number, size: f"0x{number:0{size // 4}x}"),
        ("t.hex", lambda number, size: f"{rng.choice(['0x', '0X', ''])}{number:0{size // 4}X}"),
    ]:
        tables = read_text("0x0\n" + "\n".join(line(*pair) for pair in numbers), name)
        assert labels(tables[1:]) == expected
        assert len({table.name for table in tables}) == len(tables)


def test_a_bad_line_gets_its_own_error(read_text):
    tables = read_text("1000\n10x0\n\n101\n0110\n", "t.truth")
    assert tables[1].message.startswith("t.truth, line 2, column 3: 'x' is not 0, 1 or -")
    assert tables[2].message.startswith("t.truth, line 4: a truth table has 1, 2, 4, 8")
    assert (tables[3].name, tables[3].labels.tolist()) == ("t.truth:3", [-1, 1, 1, -1])


@pytest.mark.parametrize("text", ["# two\n2\n0xe8\n0x96\n", "2\ne8\n96\n", "e8\n96", "80\n96\n"])
def test_a_count_line_is_no_table(read_text, text):
    assert [len(table.labels) for table in read_text(text, "t.hex")] == [8, 8]


def test_a_wrong_count_is_reported(read_text):
    with pytest.raises(InputError, match=r"line 1: .* announces 3 tables, but the file holds 2"):
        read_text("3\n0xe8\n0x96\n", "t.hex")
    assert [len(read_text(f"{first}\n0xe8\n0x96\n", "t.hex")) for first in ("2", "0x3")] == [2, 3]
    with pytest.raises(InputError, match=r"line 1: .* write 0x80"):
        read_text("80\n8000\n", "t.hex")


def test_24_variables_work_and_no_more(read_text):
    widest, wider = read_text("0x" + "8" * 2**22 + "\n0x" + "8" * 2**23, "t.hex")
    assert len(widest.variables) == 24
    assert "24 variables" in wider.message
