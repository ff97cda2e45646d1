import csv
import io

import pytest

from oracle.base.errors import InputError

ROWS = [
    ["size", "town", "member", "class"],
    ["1234.5", "Köln", "yes", "buys"],
    ["-0.28", "Oslo", "no", "leaves"],
    ["17", "Köln", "no", "buys"],
    ["3.125", "Oslo", "yes", "leaves"],
    ["40", "Köln", "yes", "leaves"],
]


def saved(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


CLEAN = saved()
BODY = saved(ROWS[1:])
AS_SAVED = {
    "clean": CLEAN,
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "spaces": " " + CLEAN.replace(",", "   "),
    "quoted": saved(quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
    "decimal commas": saved(delimiter=";").replace(".", ","),
    "quoted decimal commas": saved([[cell.replace(".", ",") for cell in row] for row in ROWS]),
    "spaces and decimal commas": saved(delimiter=" ").replace(".", ","),
    "grouped": CLEAN.replace("1234.5", '"1,234.5"'),
    "grouped with points": saved(delimiter=";").replace(".", ",").replace("1234", "1.234"),
    "currency": saved([ROWS[0], *[["$" + row[0], *row[1:]] for row in ROWS[1:]]]).replace("$-0.28", "($0.28)"),
    "exponents": CLEAN.replace("1234.5", "1.2345E+3").replace("-0.28", "-.280"),
    "sep line": "sep=;\n" + saved(delimiter=";"),
    "windows": CLEAN.encode("cp1252"),
    "utf-16": saved(delimiter="\t").encode("utf-16"),
    "title": "Customers, as of May\n\n" + CLEAN,
    "title as wide as the table": "Customers, as of, May, all shops\n" + CLEAN,
    "markdown": saved([["", *row, ""] for row in [ROWS[0], ["---"] * 4, *ROWS[1:]]], delimiter="|"),
    "padded title": "Customers,,,\nExported:,May,,\n,,,\n" + CLEAN,
    "comments": "# from, the, May, survey\n" + CLEAN + "# end\n",
    "commented header": "# " + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "stray spaces": CLEAN.replace(",", " , "),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "trailing delimiters below": saved(ROWS[:1]) + BODY.replace("\n", ",\n"),
    "empty first column": saved([["", *row] for row in ROWS]),
    "pandas index": saved([[i - 1 if i else "", *row] for i, row in enumerate(ROWS)]),
    "r row names": saved([ROWS[0], *[[i, *row] for i, row in enumerate(ROWS[1:], 1)]]),
    "header again": saved([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "totals": CLEAN + "1294.345,Total,,\n",
    "yes and no": CLEAN.replace("yes", "Yes", 1).replace("no,buys", "NO,buys"),
    "typing": CLEAN.replace("Köln", "KO\u0308LN", 1).replace("leaves", "leaves.", 1),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(table, how):
    read = table(AS_SAVED[how])
    assert (read.variables, read.target, read.classes) == (
        ("size", "town", "member"),
        "class",
        ("buys", "leaves"),
    )
    assert [(c.levels, c.places) for c in read.columns] == [((), 3), (("Köln", "Oslo"), 0), (("no", "yes"), 0)]
    assert read.values.tolist() == [[1234500, 0, 1], [-280, 1, 0], [17000, 0, 0], [3125, 1, 1], [40000, 0, 1]]
    assert read.labels.tolist() == [0, 1, 0, 1, 1]


def test_commas_between_digits_are_decimal_only_if_spaces_cut_the_rows(table):
    assert table("1,5 2,5 a\n0,5 3,5 b\n", target=3).values.tolist() == [[15, 25], [5, 35]]
    assert table("1,5\n0,6\n", target=2).classes == ("5", "6")


def test_rows_keep_the_lines_of_the_file(table):
    assert table('Title\n\na,class\n"x\ny",1\n\nz,0\nz,1\n').lines.tolist() == [4, 7, 8]


@pytest.mark.parametrize(
    ("text", "has_header"),
    [
        (BODY, False),
        ("a,b,c\n0,1,0\n", True),
        ("0,1,0\n1,1,1\n", False),
        ("0,1,2\n1,1,1\n0,1,0\n", False),
        ("sky,go\n" + "clear,yes\nrain,no\n" * 2, True),
        ("clear,yes\nrain,no\nclear,no\n", False),
        ("1.5,a\n2.5,b\n3.5,a\n", False),
        ("0,1,2\n" + "1.5,2.5,a\n0.5,3.5,b\n" * 3, True),
        ("#f00,1,a\n#0f0,0,b\n#f00,0,a\nred,1,b\n", False),
    ],
)
def test_a_header_is_told_from_data(table, text, has_header):
    read = table(text, target=text.splitlines()[-1].count(",") + 1)
    assert len(read.labels) == text.count("\n") - has_header
    assert any(note.startswith("header: line 1" if has_header else "header: none") for note in read.notes)


@pytest.mark.parametrize("text", ["sky,go\nclear,yes\nrain,no\n", "1.5,a\n2.5,b\n3.5,b\n"])
def test_words_that_never_recur_leave_the_header_in_doubt(table, text):
    with pytest.raises(InputError, match=r"may hold names or data.* --header.* --no-header"):
        table(text, target=2)
    assert [table(text, target=2, header=header).lines[0] for header in (True, False)] == [2, 1]


def test_a_title_as_wide_as_the_table_is_never_data(table):
    rows = "0;1\n1;0\n" * 2
    assert table("Survey; 2024\n\na;b\n" + rows).variables == ("a",)
    with pytest.raises(InputError, match=r"line 2.* may hold names, not data.* --skip-lines 1"):
        table("Survey; May\na;b\n" + rows)
    assert table("Survey; May\na;b\n" + rows, skip_lines=[1]).variables == ("a",)


def test_the_user_has_the_last_word_on_the_header(table):
    assert table("1,2\n3,4\n", header=True, target=2).variables == ("1",)
    assert len(table("a,b\nc,d\n", header=False, target=2).labels) == 2


def test_a_first_row_with_a_name_for_its_class_marks_the_target(table):
    read = table(" outcome 1 1 3\n 1 1 1 3\n 0 2 1 3\n 0 1 2 1\n")
    assert (read.target, read.classes, read.lines.tolist()) == ("col1", ("0", "1"), [2, 3, 4])


def test_a_comma_that_could_be_read_two_ways_needs_the_decimal_mark(table):
    text = "x\tclass\n1,234\ta\n999\tb\n"
    with pytest.raises(InputError, match=r"line 2: '1,234' .* --decimal point"):
        table(text, numeric="all")
    assert table(text, numeric="all", decimal="point").values.tolist() == [[1234], [999]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "1,Oslo,no\n", "line 7: this row has 3 cells, but most have 4"),
        (CLEAN + "1,5,Oslo,no,buys\n", "line 7: this row has 5 cells"),
        ("1,2\n" + BODY, "line 1: this row has 2 cells"),
        ("17,Köln,no\n" + BODY * 2, "first row has 3 cells"),
        (CLEAN.replace("buys", '"buys', 1), "line 2: a quote .* is not closed"),
        ("a,b\nunit,unit\n" + "x,p\ny,q\n" * 4, "line 2.* may hold names, not data"),
        ("size,class\n", "no rows"),
        ("class\na\nb\n", "two columns or more"),
        ("x,class\n5%,a\n0.5,b\n1.5,a\n", "line 2: .* '5%' is not a plain number"),
        ("x;class\n1,5;a\n2,5;b\nabout 3;a\n", "line 4: .* 'about 3' is not a plain number"),
    ],
    ids=range(10),
)
def test_a_fault_is_named(table, text, message):
    with pytest.raises(InputError, match=f"^t.csv.*{message}"):
        table(text)
