import pytest

from oracle.errors import InputError


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("// and\nmodule m(a, b, f);\n input a, b;\n output f;\n assign f = a & b;\nendmodule\n", "Verilog"),
        ("<!DOCTYPE html>\n<html>\n<p>a, b</p>\n</html>\n", "web page"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name(read_text, text, named):
    with pytest.raises(InputError, match=named):
        read_text(text)


def test_a_given_format_is_believed(table):
    times = table("1 9:30\n2 10:15\n1 9:30\n", format="whitespace", target=1)
    assert times.columns[0].levels == ("10:15", "9:30")
