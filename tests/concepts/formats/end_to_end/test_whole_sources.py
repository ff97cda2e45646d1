"""Workbooks, Parquet and frames are read whole, with the types that they declare, or are refused."""

import datetime
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import oracle
from tests.support.command import oracle as command
from tests.support.workbooks import ods, rezipped, xlsx

ROWS = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "g": ["a b", "c/d", None, "a b"], "class": [0, 0, 1, 1]})
TIMES = pd.to_datetime(["1970-01-02 01:00", "1970-01-02 02:00", "1970-01-02 03:00"])
SHEET = [["x", "p", "class"], [0.5, 1, "a"], [1.5, 7, "a"], [2.5, 4, "b"]]


def only(data, **keywords):
    (table,) = oracle.read(io.BytesIO(data), **keywords)
    return table


@pytest.mark.parametrize(
    ("column", "levels", "values"),
    [
        (TIMES, (), [90_000, 93_600, 97_200]),
        (TIMES.tz_localize("Europe/Berlin"), (), [86_400, 90_000, 93_600]),
        ([datetime.date(1970, 1, day) for day in (2, 3, 9)], (), [1, 2, 8]),
        (pd.to_timedelta([1, 2, 3], "min"), (), [60, 120, 180]),
        (pd.period_range("2024-01", periods=3, freq="M"), ("2024-01", "2024-02", "2024-03"), [0, 1, 2]),
        (pd.array([0.1, 0.2, 0.7], "Float32"), (), [1, 2, 7]),
        (pd.Categorical([3, 7, 5]), ("3", "5", "7"), [0, 2, 1]),
        (["3.1", "3.10", "3.1"], ("3.1", "3.10"), [0, 1, 0]),
        ([np.array([i, 0.5], np.float32) for i in (0.1, 0.2, 0.7)], (), [1, 2, 7]),
    ],
)
def test_a_typed_column_is_the_same_in_every_source(column, levels, values):
    frame = pd.DataFrame({"v": column, "class": [0, 0, 1]})
    for table in (oracle.from_rows(frame), oracle.from_rows(pa.table(frame)), only(frame.to_parquet())):
        assert (table.columns[0].levels, table.values[:, 0].tolist()) == (levels, values)


def test_an_infinity_among_few_numbers_is_no_level():
    with pytest.raises(oracle.InputError, match="'inf' is not a plain number"):
        oracle.from_rows(np.array([[0], [np.inf]]), [0, 1])


def test_delta_encoded_text_opens_and_an_ignored_column_is_not_decoded():
    table, data = pa.table(ROWS).append_column("raw", pa.array([b"\xff"] * 4)), io.BytesIO()
    pq.write_table(table, data, use_dictionary=False, column_encoding={"g": "DELTA_LENGTH_BYTE_ARRAY"})
    assert only(data.getvalue(), ignore="raw").columns[1].levels == ("a b", "c/d", "?")


def test_minus_one_is_no_class_in_a_class_label():
    described = json.dumps({"info": {"features": {"label": {"_type": "ClassLabel", "names": ["a", "b"]}}}})
    table, data = pa.table({"x": [0.5, 1.5, 2.5], "label": [0, 1, -1]}), io.BytesIO()
    pq.write_table(table.replace_schema_metadata({"huggingface": described}), data)
    assert only(data.getvalue()).classes == ("0", "1")


def assert_one_table(folder):
    out = folder.with_name("answers.jsonl")
    assert command("solve", folder, "-o", out).code == command("solve", folder, "-o", out, "--resume").code == 0
    assert command("verify", out, folder).code == 0
    answer = oracle.from_json(out.read_text())
    assert {column.name: column.levels for column in answer.space.columns} == {
        "x": (),
        "g": ("a b", "c/d", "?"),
    }
    predictions = oracle.predict(answer, folder)
    assert (len(predictions), predictions.accuracy) == (4, 1)


@pytest.mark.parametrize("by", [["g"], ["class"], ["class", "g"]])
def test_partitions_are_one_table(by, tmp_path):
    pq.write_to_dataset(pa.table(ROWS), tmp_path / "rows", partition_cols=by)
    assert_one_table(tmp_path / "rows")


@pytest.mark.parametrize(
    ("names", "beside"),
    [
        (["part-0", "part-1"], "README.md"),
        (["part0", "part1"], ".part0.crc"),
        (["00000000", "00000001"], "LICENSE"),
        (["train-00000-of-00002", "train-00001-of-00002"], "README.md"),
        (["north", "south"], "_SUCCESS"),
        (["k=1/0", "k=1/1"], "_metadata"),
    ],
)
def test_parts_are_one_table(names, beside, tmp_path):
    for name, rows in zip(names, (ROWS[:2], ROWS[2:]), strict=True):
        name = name.replace(
            "k=1", f"class={rows['class'].iloc[0]}"
        )  # as Polars does, the part keeps the column
        (path := tmp_path / "rows" / f"{name}.parquet").parent.mkdir(parents=True, exist_ok=True)
        rows.to_parquet(path, index=False)
    (tmp_path / "rows" / beside).touch()
    assert_one_table(tmp_path / "rows")


def test_files_named_for_years_are_separate_tables(tmp_path):
    for year in (2023, 2024):
        ROWS.to_parquet(tmp_path / f"{year}.parquet")
    assert len(list(oracle.read(tmp_path))) == 2


def with_zeros_stored(data):
    """As XlsxWriter stores formulas."""
    return rezipped(
        data,
        "xl/worksheets/sheet1.xml",
        lambda xml: (
            xml.replace(b"<v />", b"<v/>").replace(b"<v/>", b"<v>0</v>").replace(b"<v></v>", b"<v>0</v>")
        ),
    )


def ods_with_an_error():
    """As LibreOffice stores one."""
    marks = (
        b'xmlns:calcext="urn:calcext" table:formula="of:=1/0" office:value-type="string" office:string-value=""'
        b' calcext:value-type="error"><text:p>#DIV/0!'
    )
    data = ods({"s": [*SHEET, [3.5, "HERE", "b"]]})
    return rezipped(
        data, "content.xml", lambda xml: xml.replace(b'office:value-type="string"><text:p>HERE', marks)
    )


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: xlsx({"s": [*SHEET, [3.5, "#DIV/0!", "b"]]}), "#DIV/0!"),
        (ods_with_an_error, "#DIV/0!"),
        (lambda: xlsx({"s": [*SHEET, [3.5, "=A2", "b"]]}), "never calculated"),
        (lambda: with_zeros_stored(xlsx({"s": [*SHEET, [3.5, "=A2", "b"]]})), "never calculated"),
    ],
)
def test_a_cell_with_no_value_is_refused_unless_its_column_is_ignored(make, cause):
    with pytest.raises(oracle.InputError, match=f"line 5.*{cause}.*--ignore 2"):
        only(data := make(), missing="drop")
    assert len(only(data, ignore=[2]).lines) == 4


def test_a_last_row_of_formulas_is_not_lost():
    with pytest.raises(oracle.InputError, match=r"line 5.*never calculated"):
        only(xlsx({"s": [*SHEET, ["=A2", "=B2", "=C2"]]}))


def test_a_password_is_named():
    with pytest.raises(oracle.InputError, match="password"):
        only(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le"))
