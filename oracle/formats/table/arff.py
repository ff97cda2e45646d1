"""Weka's ARFF files, dense or sparse. Declared kinds are obeyed, and values must be among those declared."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from oracle.errors import InputError
from oracle.formats.cells.levels import MISSING, find_level
from oracle.formats.cells.sheet import Cells, ColumnKind, Sheet, check_size, gather
from oracle.formats.names import distinct
from oracle.formats.table.splitting import Row, table_lines
from oracle.formats.text import Text
from oracle.formats.wording import count, listing, quote

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*+(?:({_QUOTED})\s*+|([^,]*+))(,|$)")
_WORD = re.compile(rf"{_QUOTED}|\S+")
_PAIR = re.compile(rf"\s*+([0-9]{{1,9}})\s++({_QUOTED}|[^,]*+)\s*+(?:,|$)")
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|\\.|[^%]|(?<=[^\s,])%)*+")
_NEEDS_CARE = re.compile(r"""['"%{]""")
_NUMERIC = re.compile(r"(?:numeric|real|integer)\b", re.IGNORECASE)
_FREE_TEXT = re.compile(r"(?:string|date)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: ColumnKind
    levels: tuple[str, ...] = ()


def has_signature(lines: list[str]) -> bool:
    return bool(re.match(r"@(?:relation|attribute)\b", lines[0], re.IGNORECASE))


def read_arff(text: Text) -> Sheet:
    attributes, rows = split_arff(table_lines(text))
    columns, numbers = gather(rows, len(attributes))
    sheet = Sheet(
        names=distinct(attribute.name for attribute in attributes),
        columns=columns,
        lines=numbers,
        has_names=True,
        source=text.source,
        notes=["header: the ARFF declarations, whose kinds are obeyed", *text.notes],
        declared={i: attribute.kind for i, attribute in enumerate(attributes)},
    )
    sheet.columns = [
        _as_declared(sheet, cells, attribute) if attribute.levels else cells
        for cells, attribute in zip(columns, attributes, strict=True)
    ]
    return sheet


def split_arff(
    lines: Iterable[str], faults: dict[int, str] | None = None
) -> tuple[list[_Attribute], Iterator[Row]]:
    """The declarations, and then the rows, lazily.

    A malformed row is an error; or, given `faults`, it comes with blank cells and is recorded there by line.
    """
    statements = _statements(lines)
    attributes = _declarations(statements)
    return attributes, _rows(statements, attributes, faults)


def _statements(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, whole in enumerate(lines, 1):
        uncommented = _UNCOMMENTED.match(whole) if "%" in whole else None
        if (line := (uncommented[0] if uncommented else whole).strip()) and not line.startswith("# "):
            yield number, line


def _declarations(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower() == "@data" and attributes:
            return attributes
        if declaration := _ATTRIBUTE.fullmatch(line):
            attributes.append(_attribute(_unquoted(declaration[1]), declaration[2], number))
            check_size(0, len(attributes))
        elif not line.lower().startswith("@relation"):
            raise InputError(f"expected @attribute, then @data, but found {quote(line)}", line=number)
    raise InputError("an ARFF file needs @attribute lines and then @data")


def _attribute(name: str, kind: str, number: int) -> _Attribute:
    if kind.startswith("{") and kind.endswith("}"):
        return _Attribute(name, ColumnKind.CATEGORICAL, tuple(dict.fromkeys(_values(kind[1:-1]))))
    if _NUMERIC.match(kind):
        return _Attribute(name, ColumnKind.NUMERIC)
    if _FREE_TEXT.match(kind):
        return _Attribute(name, ColumnKind.CATEGORICAL)
    cause = f"the type {quote(kind)} is not supported; it may be numeric, string, date or {{a, b, …}}"
    raise InputError(cause, line=number)


def _rows(
    lines: Iterator[tuple[int, str]], attributes: list[_Attribute], faults: dict[int, str] | None
) -> Iterator[Row]:
    for number, line in lines:
        try:
            cells = _row(line, attributes, number)
        except InputError as error:
            if faults is None:
                raise
            faults[number], cells = error.cause, [""] * len(attributes)
        yield number, cells


def _row(line: str, attributes: list[_Attribute], number: int) -> list[str]:
    cells, width = line.split(","), len(attributes)
    if len(cells) != width or _NEEDS_CARE.search(line):
        cells = _sparse(line, attributes, number) if line.startswith("{") else _values(line)
        if len(cells) == width + 1 and cells[-1][:1] in "{":  # the row's weight, or a trailing comma
            cells.pop()
    if len(cells) != width:
        raise InputError(f"this row has {count(len(cells), 'value')}, but {width} are declared", line=number)
    return cells


def _values(text: str) -> list[str]:
    """Values are separated by commas; or, if there is none, by white space."""
    if "," not in text:
        return [_unquoted(word) for word in _WORD.findall(text)]
    values = []
    for match in _VALUE.finditer(text):
        values.append(_unquoted(match[1]) if match[1] else match[2].strip())
        if not match[3]:
            break
    return values


def _sparse(line: str, attributes: list[_Attribute], number: int) -> list[str]:
    """A value that is left out is 0, or the first level declared."""
    cells = [attribute.levels[0] if attribute.levels else "0" for attribute in attributes]
    pairs, at = re.sub(r"\}\s*+(?:,\s*+\{[^{}]*+\})?$", "", line)[1:].strip(), 0
    while at < len(pairs):
        if not (pair := _PAIR.match(pairs, at)) or int(pair[1]) >= len(cells) or not line.endswith("}"):
            cause = f"a sparse row is like {{0 a, 3 b}}, with indices below {len(cells)}"
            raise InputError(cause, line=number)
        cells[int(pair[1])], at = _unquoted(pair[2].strip()), pair.end()
    return cells


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]).strip() if re.fullmatch(_QUOTED, word) else word


def _as_declared(sheet: Sheet, cells: Cells, attribute: _Attribute) -> Cells:
    spelling = {}
    column = cells.split()
    for cell in sorted(cells.distinct - {MISSING, "", *attribute.levels}):
        if (level := find_level(cell, attribute.levels)) is None:
            cause = f"{quote(cell)} is not declared for {quote(attribute.name)}"
            raise sheet.error(f"{cause}, which has {listing(attribute.levels)}", column.index(cell))
        spelling[cell] = attribute.levels[level]
    return Cells.of(spelling.get(cell, cell) for cell in column) if spelling else cells
