"""Parquet files, and folders of their parts, read by Arrow. A column that is left out is never decoded."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

from oracle.base.errors import InputError, MissingExtraError
from oracle.base.limits import TABLE_BYTES
from oracle.base.wording import as_unicode, listing, printable, quote, shorten
from oracle.concepts.formats.allowance import expect, hold
from oracle.concepts.formats.cells.sheet import BYTES_PER_CELL, END, Cells, Sheet, check_size
from oracle.concepts.formats.names import PAPERWORK
from oracle.concepts.formats.table.typed import (
    Decoded,
    Storage,
    cell_text,
    decode_arrow,
    held,
    is_arrow_text,
    sheet_of,
    undecoded,
)
from oracle.concepts.formats.text import Text, too_large

Unused: TypeAlias = Callable[[Sheet], Collection[int]]
"""From a sheet with just the names, the columns that need not be decoded."""

_ARROW_BYTES = 16
"""What Arrow takes for each value that it reads, with the buffers that it keeps afterwards."""
_COPIES_OF_TEXT = 4
"""A column is held so many times over while it is decoded."""
_UNNAMED_INDEX = "__index_level_"
_PART = re.compile(
    r"(?:(?:part|data|chunk)[-_.]?[0-9]+(?![0-9a-z]).*|[0-9a-f-]{32,}-[0-9]+|0*[0-9]{1,2}|0[0-9]+|.*-of-[0-9]{5}.*)"
    r"\.parquet"
)
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_SPLIT = re.compile(r"(.*?)-[0-9]{5}-of-([0-9]{5})")


def has_opening(head: bytes) -> bool:
    """A table of text may start with PAR1 too, but no control character follows there."""
    return head.startswith(b"PAR1\x15")


def holds_parts(folder: Path) -> bool:
    """Whether a folder is one table in parts, as Spark, Dask, DuckDB, pandas and Hugging Face write it."""
    entries = _entries(folder)
    if not entries or not any(folder.rglob("*.parquet")):
        return False
    if folder.suffix == ".parquet" or all(path.is_dir() and "=" in path.name for path in entries):
        return True
    if (folder / "_SUCCESS").exists() or (folder / "_metadata").exists():
        return all(path.suffix == ".parquet" for path in entries)
    numbers = [int(path.stem) for path in entries if path.stem.isdecimal()]
    return all(_PART.fullmatch(path.name) for path in entries) and not min(numbers, default=0)


def _entries(folder: Path) -> list[Path]:
    """Those that may hold rows."""
    paths = sorted(folder.iterdir())
    return [
        path
        for path in paths
        if not path.name.startswith(".")
        and ((path.is_dir() and "=" in path.name) or not (path.name[0] == "_" or PAPERWORK.match(path.name)))
    ]


def _parts(folder: Path, keys: dict[str, str]) -> Iterator[tuple[Path, dict[str, str]]]:
    """Each part, with the values that folders such as colour=red give to its partition columns."""
    for path in _entries(folder):
        if not path.is_dir():
            yield path, keys
        else:
            name, named, value = map(unquote, as_unicode(path.name).partition("="))
            yield from _parts(path, keys | ({name: value.replace(_NO_PARTITION, "")} if named else {}))


def read_parquet(text: Text, unused: Unused) -> Sheet:
    with _arrow() as pyarrow:
        if text.folder is not None:
            return _read_parts(text.folder, text.source, unused)
        data = pyarrow.py_buffer(text.data(TABLE_BYTES, "a table"))
        return _read([data], [{}], text.source, unused)


@contextmanager
def _arrow() -> Iterator[Any]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"it is Parquet, and {MissingExtraError('parquet')}") from None
    try:
        yield pyarrow
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        cause = printable(shorten(str(error).strip(), 200))
        raise InputError(f"the Parquet file is damaged or cut short: {cause}") from None


def _read_parts(folder: Path, source: str, unused: Unused) -> Sheet:
    if (folder / "_delta_log").exists() or (folder / ".hoodie").exists():
        raise InputError(
            "this table keeps a log, and some of its parts may be out of date; export it as Parquet"
        )
    parts = dict(_parts(folder, {}))
    splits = [found.groups() for part in parts if (found := _SPLIT.match(part.name))]
    if len(names := dict.fromkeys(name for name, _ in splits)) > 1:
        raise InputError(
            f"it holds the parts of several tables, {listing(names)}; give each a folder of its own"
        )
    if splits and len(splits) != int(splits[0][1]):
        raise InputError(f"it holds {len(splits):,} of the table's {int(splits[0][1]):,} parts")
    return _read(list(map(str, parts)), list(parts.values()), source, unused)


def _read(parts: list[Any], keys: list[dict[str, Any]], source: str, unused: Unused) -> Sheet:
    """`keys` has the values that each part's path gives to the partition columns."""
    import pyarrow.parquet

    metadata = [pyarrow.parquet.read_metadata(part) for part in parts]
    schemas = [each.schema.to_arrow_schema() for each in metadata]
    schema, sizes = schemas[0], list(map(_rows_in, metadata))
    if len(set(schema.names)) < len(schema.names):
        raise InputError("two of its columns have one name")
    for part, other in zip(parts, schemas, strict=True):
        if differing := set(other.names) ^ set(schema.names):
            raise InputError(
                f"the part {quote(as_unicode(Path(part).name))} differs from the first in"
                f" {listing(sorted(differing))}"
            )
    described = schema.pandas_metadata if isinstance(schema.pandas_metadata, dict) else {}
    index = [name for name in described.get("index_columns") or () if isinstance(name, str)]
    stored = [name for name in schema.names if not name.startswith(_UNNAMED_INDEX)]
    paths = [name for name in dict.fromkeys(name for own in keys for name in own) if name not in stored]
    # pandas stores its index last, where the target should be.
    names = paths + sorted(stored, key=lambda name: name not in index)
    titles = [" ".join(name.split()) or f"col{i}" for i, name in enumerate(names, 1)]
    check_size(0, len(names))
    passed = unused(sheet_of(titles, [undecoded(0)] * len(names), 0, True, source))
    wanted = [name for i, name in enumerate(names) if i not in passed]
    check_size(rows := sum(sizes), len(wanted))
    tables = _tables(parts, metadata, [name for name in wanted if name in stored])

    columns = dict.fromkeys(names, undecoded(rows))
    for name in wanted:
        if name in paths:
            texts = ((cell_text(own.get(name)) + END) * size for own, size in zip(keys, sizes, strict=True))
            columns[name] = Decoded(Cells("".join(texts)))
        else:
            columns[name] = _column([table.column(name) for table in tables], schema.field(name).type)
        column = _as_described(columns[name], name, described, _features(schema))
        columns[name] = held(column, rows * len(wanted))
    sheet = sheet_of(titles, list(columns.values()), rows, True, source)
    sheet.partitions = set(range(len(paths)))
    in_parts = f" in {len(parts):,} parts" * (len(parts) > 1)
    sheet.notes.append(f"cells: from Parquet{in_parts}, whose rows are numbered as lines from 1")
    sheet.notes += ["left out: the data frame's unnamed index"] * (len(stored) < len(schema.names))
    return sheet


def _rows_in(metadata: Any) -> int:
    return int(
        max(metadata.num_rows, sum(metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)))
    )


def _tables(parts: list[Any], metadata: list[Any], names: list[str]) -> list[Any]:
    """Text stays in its dictionaries until its size is known, since a small file can repeat a long string."""
    import pyarrow.parquet

    tables, packed, unpacked = [], 0, 0
    for part, own in zip(parts, metadata, strict=True):
        groups = [own.row_group(i) for i in range(own.num_row_groups)]
        chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
        chunks = [c for c in chunks if c.path_in_schema in names or c.path_in_schema.partition(".")[0] in names]
        if (packed := packed + sum(chunk.total_uncompressed_size for chunk in chunks)) > TABLE_BYTES:
            raise too_large(TABLE_BYTES, "a table")
        check_size(1, sum(chunk.num_values for chunk in chunks) // max(1, own.num_rows))
        values = sum(chunk.num_values for chunk in chunks)
        hold(_ARROW_BYTES * values + sum(chunk.total_uncompressed_size for chunk in chunks))
        expect(BYTES_PER_CELL * values)
        # Arrow cannot read text with a delta encoding into a dictionary.
        deltas = {chunk.path_in_schema for chunk in chunks if "DELTA" in "".join(chunk.encodings)}
        flat = [name for name in names if name in {chunk.path_in_schema for chunk in chunks} - deltas]
        tables.append(pyarrow.parquet.ParquetFile(part, read_dictionary=flat).read(names, use_threads=False))
        sizes = [sum(map(_expanded_size, column.chunks)) for column in tables[-1].columns]
        if (unpacked := unpacked + sum(sizes)) > TABLE_BYTES:
            raise too_large(TABLE_BYTES, "a table")
        expect(_COPIES_OF_TEXT * max(sizes, default=0))
    return tables


def _expanded_size(chunk: Any) -> int:
    import pyarrow.compute

    if not pyarrow.types.is_dictionary(chunk.type) or not is_arrow_text(chunk.type.value_type):
        return int(chunk.nbytes)
    lengths = pyarrow.compute.binary_length(chunk.dictionary)
    return int(pyarrow.compute.sum(lengths.take(chunk.indices)).as_py() or 0)


def _column(pieces: Sequence[Any], stored_as: Any) -> Decoded:
    """One column of all the parts, whose types may differ where a part has only nulls or whole numbers."""
    import pyarrow

    found, rows = list(map(decode_arrow, pieces)), sum(map(len, pieces))
    if fault := next((each.fault for each in found if each.fault), None):
        return undecoded(rows, fault)
    filled = [each for each, piece in zip(found, pieces, strict=True) if piece.null_count < len(piece)] or found
    if len({len(each.parts) for each in filled}) > 1:
        return undecoded(rows, "holds lists that differ in length")
    entries = zip(*(each.parts or [each.cells] * len(filled[0].parts) for each in found), strict=True)
    return Decoded(
        Cells("".join(each.cells.text for each in found)),
        Storage.TEXT if any(each.storage is Storage.TEXT for each in filled) else filled[0].storage,
        pyarrow.types.is_dictionary(stored_as),
        [Cells("".join(cells.text for cells in entry)) for entry in entries],
    )


def _features(schema: Any) -> dict[str, Any]:
    """What Hugging Face's datasets say of each column."""
    try:
        return dict(json.loads((schema.metadata or {})[b"huggingface"])["info"]["features"])
    except (LookupError, ValueError, TypeError):
        return {}


def _as_described(column: Decoded, name: str, by_pandas: dict[str, Any], features: dict[str, Any]) -> Decoded:
    """Only the metadata says that integers are categories. In Hugging Face's ClassLabel, −1 is no label."""
    if isinstance(features.get(name), dict) and features[name].get("_type") == "ClassLabel":
        return replace(column, cells=column.cells.mapped({"-1": ""}), has_levels=True)
    described = (own for own in by_pandas.get("columns") or () if isinstance(own, dict))
    kind = next((own.get("pandas_type") for own in described if own.get("field_name") == name), None)
    if kind == "categorical":
        return replace(column, has_levels=True)
    return column
