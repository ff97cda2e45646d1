"""Parquet files, read by Arrow. Each value is then read from its text, just as a CSV file's cell is."""

from typing import Any

import numpy as np

from oracle.errors import InputError, MissingExtraError
from oracle.formats.cells.sheet import END, Cells, ColumnKind, Sheet, check_size
from oracle.formats.names import distinct
from oracle.formats.text import Text, too_large
from oracle.formats.wording import listing, printable, quote, shorten
from oracle.limits import TABLE_BYTES

_UNNAMED_INDEX = "__index_level_"


def has_opening(head: bytes) -> bool:
    """A table of text may start with PAR1 too, but no control character follows there."""
    return head.startswith(b"PAR1\x15")


def read_parquet(text: Text) -> Sheet:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"it is Parquet, and {MissingExtraError('parquet')}") from None
    data = text.data(TABLE_BYTES, "a table")
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        _check_size(file.metadata)
        return _sheet(data, file.schema_arrow, text.source)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        cause = printable(shorten(str(error).strip(), 200))
        raise InputError(f"the Parquet file is damaged or cut short: {cause}") from None


def _check_size(metadata: Any) -> None:
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    check_size(max(metadata.num_rows, sum(group.num_rows for group in groups)), metadata.num_columns)
    if sum(group.total_byte_size for group in groups) > TABLE_BYTES:
        raise too_large(TABLE_BYTES, "a table")


def _sheet(data: bytes, schema: Any, source: str) -> Sheet:
    """Text stays in its dictionaries until its size is known, since a small file can repeat a long string."""
    import pyarrow.parquet

    nested = {field.name for field in schema if pyarrow.types.is_nested(field.type)}
    unnamed = {name for name in schema.names if name.startswith(_UNNAMED_INDEX)}
    fields = [field for field in schema if field.name not in nested | unnamed]
    names = list(dict.fromkeys(field.name for field in fields))
    if len(names) < len(fields):
        raise InputError("two of its columns have one name")
    table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data), read_dictionary=names).read(names, False)
    if sum(_expanded_size(chunk) for column in table.columns for chunk in column.chunks) > TABLE_BYTES:
        raise too_large(TABLE_BYTES, "a table")
    index = _pandas_index(schema)
    fields.sort(key=lambda field: field.name not in index)  # pandas stores it last, where the target should be
    sheet = Sheet(
        names=distinct(" ".join(field.name.split()) or f"col{i}" for i, field in enumerate(fields, 1)),
        columns=[_cells(table.column(field.name), field.name) for field in fields],
        lines=np.arange(1, table.num_rows + 1),
        has_names=True,
        source=source,
        notes=["cells: from Parquet, whose rows are numbered as lines from 1"],
        declared={
            i: ColumnKind.CATEGORICAL for i, f in enumerate(fields) if pyarrow.types.is_dictionary(f.type)
        },
    )
    if unnamed:
        sheet.notes.append("left out: the data frame's unnamed index")
    if nested:
        sheet.warn(
            f"{listing(sorted(nested))} holds lists or records, and was left out", "give each part a column"
        )
    return sheet


def _pandas_index(schema: Any) -> list[object]:
    described = schema.pandas_metadata
    index = described.get("index_columns") if isinstance(described, dict) else None
    return index if isinstance(index, list) else []


def _expanded_size(chunk: Any) -> int:
    import pyarrow.compute

    if not pyarrow.types.is_dictionary(chunk.type):
        return int(chunk.nbytes)
    lengths = pyarrow.compute.binary_length(chunk.dictionary.cast(pyarrow.large_string()))
    return int(pyarrow.compute.sum(lengths.take(chunk.indices)).as_py() or 0)


def _cells(column: Any, name: str) -> Cells:
    """Arrow writes a float as the shortest decimal that gives it back."""
    import pyarrow

    try:
        texts = column.cast(pyarrow.large_string()).fill_null("").to_pylist()
    except pyarrow.ArrowException:
        raise InputError(f"the column {quote(name)} holds neither numbers nor text; remove it") from None
    return Cells.of(text.replace(END, "") for text in texts).stripped()
