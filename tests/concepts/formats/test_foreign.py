import tarfile

import pytest

from oracle.base.errors import InputError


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


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("Node A {\n  logic = B AND NOT C;\n}\n", "MaBoSS.* .bnet"),
        ('<?xml version="1.0"?><list a="1" b="2"><item>x</item></list>', "XML"),
        ("INORDER = a b;\nOUTORDER = f;\nf = a * b;\n", "EQN.* write_blif"),
        ("p wcnf 2 1\n5 1 2 0\n", "no plain CNF"),
        ("[[0, 1, 1],\n [1, 1, 0]]\n", "JSON array.* CSV"),
        ("\\begin{tabular}{cc}\n0 & 1 \\\\\n", "LaTeX"),
        ("name: model\nversion: 2\nnodes: 14\n", "YAML"),
        (b"$FL2@(#) IBM SPSS", "SPSS.* CSV"),
        (tarfile.TarInfo("t.csv").tobuf(), "tar archive"),
        (b"\x80\x04\x95\x10\0\0", "pickle"),
    ],
)
def test_more_formats_come_with_the_way_to_convert_them(read_text, content, named):
    with pytest.raises(InputError, match=named):
        read_text(content)


@pytest.mark.parametrize(
    "text",
    [
        "Dear reader, thank you for the data.\nWe shall look at it soon.\nKind regards\n",
        "apple\npear\nplum\n",
        "1.5\n2.25\n7.0\n",
        "import os\n\ndef main():\n    print(os.name)\n",
        "one line of plain words",
    ],
)
def test_text_that_fits_no_format_is_not_recognised(read_text, text):
    with pytest.raises(InputError, match=r"not recognised.* --format"):
        read_text(text)


@pytest.mark.parametrize("names", [("<b>dose</b>", "age", "class"), ("<i>a</i>", "<i>b</i>", "<i>class</i>")])
def test_a_header_with_tags_in_its_names_is_no_xml(table, names):
    assert table(",".join(names) + "\n1,5,yes\n2,7,no\n").variables == names[:2]
