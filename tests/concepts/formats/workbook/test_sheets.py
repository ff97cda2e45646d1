import datetime
import io
import zipfile

import openpyxl
import pytest

from oracle.base.errors import InputError
from tests.support.command import oracle
from tests.support.tables import contents
from tests.support.workbooks import ods, rezipped, xls, xlsx

MAY, JUNE = datetime.date(2024, 5, 1), datetime.date(2024, 6, 1)
ROWS = [
    ["site", "dose", "day", "fed", "class"],
    ["north", 0.1 + 0.2, MAY, True, 1],
    ["north", 1.234, JUNE, False, 0],
    ["north", 1e-7, MAY, None, 0],
    ['the "far"\tsouth', 12, JUNE, True, 1],
]
CSV = (
    "site,dose,day,fed,class\nnorth,0.3,2024-05-01,TRUE,1\nnorth,1.234,2024-06-01,FALSE,0\n"
    'north,0.0000001,2024-05-01,,0\n"the ""far"" south",12,2024-06-01,TRUE,1\n'
)
XOR = [["a", "b", "class"], [0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
NOTES = [["Exported in May"], ["Ask at the desk"]]
each_format = pytest.mark.parametrize("write", [xlsx, xls, ods])


@each_format
def test_a_sheet_as_people_lay_it_out_reads_like_clean_csv(table, write):
    body = [[None, *row] for row in ROWS]
    body[2][1] = body[3][1] = None
    rows = [[], [None, "Trial of 2024"], [], *body, [], [None, "Total", 13.5]]
    found = table(write({"Data": rows, "Notes": NOTES}, [(1, 1, 1, 5), (4, 1, 6, 1)]), "book")
    assert contents(found) == contents(table(CSV))
    assert (found.name, found.lines.tolist()) == ("book", [5, 6, 7, 8])
    assert "cells: the sheet 'Data', with merged cells filled in; not read: 'Notes'" in found.notes


@each_format
def test_a_heading_over_two_columns_and_a_value_across_two(table, write):
    rows = [
        ["Size", None, "class"],
        ["w", "h", None],
        [1.5, 2.5, "x"],
        [3.5, None, "y"],
        *[[4.5, 0.5, "x"]] * 3,
    ]
    found = table(write({"Data": rows}, [(0, 0, 0, 1), (0, 2, 1, 2), (3, 0, 3, 1)]))
    assert contents(found) == contents(table("w,h,class\n1.5,2.5,x\n3.5,3.5,y\n" + "4.5,0.5,x\n" * 3))


def test_a_true_number_is_not_misread_beside_decimal_commas(table):
    found = table(xlsx({"Data": [["a", "b", "class"], [1.234, "1,5", "x"], [2.345, "2,25", "y"]]}))
    assert contents(found)[1] == [[1234, 150], [2345, 225]]
    assert [column.places for column in found.columns] == [3, 2]


def test_several_sheets(read_text):
    book = xlsx({"Read me": NOTES, "Trial": ROWS, "XOR": XOR, "Old": XOR}, hidden=["Old"])
    assert [each.name for each in read_text(book, "b")] == ["b:Trial", "b:XOR"]
    lacking, _ = read_text(book, "b", target="a")
    assert lacking.message.startswith("b, sheet 'Trial': ") and lacking.message.endswith("give --sheet")
    assert [read_text(book, "b", sheet=sheet)[0].name for sheet in ("old", 2)] == ["b:Old", "b:Trial"]
    with pytest.raises(InputError, match="there is no sheet 'New'; there are 'Read me', 'Trial'"):
        read_text(book, sheet="New")


def test_the_command_solves_and_verifies_a_sheet(tmp_path):
    (path := tmp_path / "book.ods").write_bytes(ods({"Trial": ROWS, "XOR": XOR}))
    result = oracle("solve", path, "--sheet", "XOR", "--json")
    assert [answer["degree"] for answer in result.answers] == [2]
    (saved := tmp_path / "answers").write_text(result.out)
    assert oracle("verify", saved, path, "--sheet", "XOR").code == 0


def test_formulas_that_were_never_calculated_are_refused_unless_ignored(table):
    rows = [[row[0], "=A2+1" if i else "b", row[2]] for i, row in enumerate(XOR)]
    with pytest.raises(InputError, match=r"'b' .* a formula that was never calculated.* --ignore 2"):
        table(xlsx({"Data": rows}))
    assert table(xlsx({"Data": rows}), ignore=[2]).variables == ("a",)


def test_an_error_names_the_sheet_and_its_row(table):
    with pytest.raises(InputError, match=r"^b, line 5: in the sheet 'Data', .*'oops' is not a plain number"):
        table(xlsx({"Data": [[], *ROWS[:3], ["north", "oops", MAY, True, 1], ROWS[4]]}), "b")


def test_text_that_is_called_xls_is_read_as_text(table):
    assert contents(table(CSV, "export.xls")) == contents(table(CSV))


def test_archives_and_bombs_are_refused(table):
    book = xlsx({"Data": XOR})
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("table.csv", CSV)
    stray = openpyxl.load_workbook(io.BytesIO(book))
    stray.active["CU1000000"] = 1
    stray.save(far := io.BytesIO())
    for data, message in [
        (archive.getvalue(), "a zip archive, but no workbook"),
        (book[:-30], "cut short"),
        (xlsx({"Notes": NOTES}), "no visible sheet holds a table"),
        (rezipped(book, "xl/worksheets/sheet1.xml", lambda xml: xml + b" " * (40 << 20)), "zip bomb"),
        (far.getvalue(), "stray cell"),
    ]:
        with pytest.raises(InputError, match=message):
            table(data)


def test_entities_in_a_workbook_are_not_expanded(table):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    doctype = f'<!DOCTYPE x [<!ENTITY e0 "ha">{entities}]><office:document-content'.encode()

    def with_entities(xml):
        return xml.replace(b"<office:document-content", doctype).replace(b">class<", b">&e12;<")

    for merges in ([], [(1, 0, 2, 0)]):
        with pytest.raises(InputError, match="the workbook cannot be read"):
            table(rezipped(ods({"Data": XOR}, merges), "content.xml", with_entities))
