import pytest

from oracle.errors import InputError


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (".model m\n.inputs a b\n.outputs f\n.names a b f\n11 1\n.end\n", "BLIF"),
        ("aag 3 2 0 1 1\n2\n4\n6\n6 2 4\n", "AIGER"),
        ("// and\nmodule m(a, b, f);\n input a, b;\n output f;\n assign f = a & b;\nendmodule\n", "Verilog"),
        ("INPUT(a)\nINPUT(b)\nOUTPUT(f)\nf = AND(a, b)\n", "BENCH"),
        ('<?xml version="1.0"?>\n<sbml level="3">\n</sbml>\n', "SBML"),
        ("<!DOCTYPE html>\n<html>\n<p>a, b</p>\n</html>\n", "web page"),
        ("+1 1:0.5 3:1\n-1 2:1 3:0.2\n", "LIBSVM"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name(read_text, text, named):
    with pytest.raises(InputError, match=named):
        read_text(text)


def test_a_given_format_is_believed(table):
    times = table("1 9:30\n2 10:15\n1 9:30\n", format="whitespace", target=1)
    assert times.columns[0].levels == ("10:15", "9:30")
