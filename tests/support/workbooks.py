"""Workbooks in each format, written by the libraries that people use."""

import datetime
import io
import zipfile

import openpyxl
import xlwt
from odf import opendocument, table, text


def xlsx(sheets, merges=(), hidden=()):
    """`sheets` holds rows by title. `merges` are (top, left, bottom, right) from 0, in the first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for top, left, bottom, right in merges:
        book.worksheets[0].merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return _saved(book)


def xls(sheets, merges=()):
    book, dates = xlwt.Workbook(), xlwt.easyxf(num_format_str="DD.MM.YYYY")
    for title, rows in sheets.items():
        sheet = book.add_sheet(title, cell_overwrite_ok=True)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.write(i, j, value, *[dates] * isinstance(value, datetime.date))
    for top, left, bottom, right in merges:
        book.get_sheet(0).merge(top, bottom, left, right)
    return _saved(book)


def ods(sheets, merges=()):
    book = opendocument.OpenDocumentSpreadsheet()
    for title, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=title))
        for i, row in enumerate(rows):
            sheet.addElement(line := table.TableRow())
            for j, value in enumerate(row or [None]):
                line.addElement(cell := _ods_cell(value))
                for _, _, bottom, right in (merge for merge in merges if merge[:2] == (i, j)):
                    cell.setAttribute("numberrowsspanned", bottom - i + 1)
                    cell.setAttribute("numbercolumnsspanned", right - j + 1)
        merges = ()
    return _saved(book)


def _ods_cell(value):
    if isinstance(value, bool):
        return table.TableCell(valuetype="boolean", booleanvalue=value)
    if isinstance(value, int | float):
        return table.TableCell(valuetype="float", value=value)
    if isinstance(value, datetime.date):
        return table.TableCell(valuetype="date", datevalue=value.isoformat())
    cell = table.TableCell(**{} if value is None else {"valuetype": "string"})
    if value is not None:
        cell.addElement(text.P(text=value))
    return cell


def _saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def rezipped(data, name, change):
    """The archive with a function applied to one of its parts."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w", 8) as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return out.getvalue()
