import openpyxl

import oracle


def test_a_workbook_is_read_without_the_resource_module(tmp_path, monkeypatch):
    """Windows lacks it. The export's process gets this path, and so finds the stand-in first."""
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys; sys.modules['resource'] = None; open({str(tmp_path / 'hidden')!r}, 'w').close()"
    )
    monkeypatch.syspath_prepend(tmp_path)
    book = openpyxl.Workbook()
    for row in (["a", "b", "label"], [0, 0, "p"], [0, 1, "q"], [1, 0, "q"], [1, 1, "p"]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    [table] = oracle.read(tmp_path / "book.xlsx")
    assert oracle.solve(table).degree == 2 and (tmp_path / "hidden").exists()
