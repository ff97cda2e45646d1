"""Weka's ARFF files, dense or sparse. Declared kinds are obeyed, and values must be among those declared."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from oracle.base.errors import InputError
from oracle.base.wording import count, listing, quote
from oracle.concepts.formats.cells.levels import MISSING, find_level, value_of
from oracle.concepts.formats.cells.sheet import Cells, ColumnKind, Sheet, check_size, gather
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.names import distinct, repeated_names, unused_name
from oracle.concepts.formats.table.splitting import Row, table_lines
from oracle.concepts.formats.text import Text

_QUOTED = r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*+(?:({_QUOTED})\s*+|([^,]*+))(,|$)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_PAIR = re.compile(rf"\s*+([0-9]{{1,9}})\s++({_QUOTED}|[^,]*+)\s*+(?:,|$)")
_UNCOMMENTED = re.compile(rf"(?>(?:{_QUOTED}|\\.|[^%])*)")
_UNCOMMENTED_LOOSELY = re.compile(rf"(?>(?:{_QUOTED}|\\.|[^%]|(?<=[^\s,])%)*)")
"""Here a % that touches a value belongs to it, as in the level 10%."""
_LEVELS = re.compile(r"\{(.*?)\}\s*+(?:\{[-+.0-9eE ]++\}\s*+)?(?:%.*+)?")
_WEIGHT = re.compile(r"\{\s*+([0-9.]++(?:[eE][-+]?[0-9]{1,3})?)\s*+\}")
_ESCAPE = re.compile(r"\\(?:([0-3]?[0-7]{1,2})|u([0-9a-fA-F]{4})|(.))")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_QUOTED_MARK = "'?'"
"""A ? in quotes is a value, so it keeps them, to stay apart from the ? that means missing."""
_NEEDS_CARE = re.compile(r"""['"%{]""")
_NUMERIC = re.compile(r"(?:numeric|real|integer)\b", re.IGNORECASE)
_STRING = re.compile(r"string\b", re.IGNORECASE)
_DATE = re.compile(r"date\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: ColumnKind
    levels: tuple[str, ...] = ()


def has_signature(lines: list[str]) -> bool:
    return bool(re.match(r"@(?:relation|attribute)\b", lines[0], re.IGNORECASE))


def read_arff(text: Text, choices: Choices) -> Sheet:
    reader = ArffRows(table_lines(text), choices.recorded.literal)
    attributes = reader.attributes
    columns, numbers = gather(reader.rows(), len(attributes))
    sheet = Sheet(
        names=distinct(attribute.name for attribute in attributes),
        columns=columns,
        lines=numbers,
        has_names=True,
        source=text.source,
        notes=["format: ARFF"],
        repeated=repeated_names(attribute.name for attribute in attributes),
        declared={i: attribute.kind for i, attribute in enumerate(attributes)},
    )
    sheet.notes += ["header: the ARFF declarations, whose kinds are obeyed", *text.notes]
    sheet.columns = [
        _as_declared(sheet, cells, attribute) if attribute.levels or _QUOTED_MARK in cells.text else cells
        for cells, attribute in zip(columns, attributes, strict=True)
    ]
    if reader.weights and not choices.recorded.literal:
        _add_weights(sheet, reader.weights)
    return sheet


def _add_weights(sheet: Sheet, weights: dict[int, str]) -> None:
    """Whole weights are counts. Others cannot be, but a row of weight 0 is absent in any case."""
    cells = [weights.get(line, "1") for line in sheet.lines.tolist()]
    values = {cell: value_of(cell) for cell in set(cells)}
    if any(value is None or value.denominator > 1 for value in values.values()):
        sheet.notes.append("weights: not all are whole numbers, so each row counts once unless its weight is 0")
        cells = ["0" if values[cell] == 0 else "1" for cell in cells]
    if set(cells) != {"1"}:
        sheet.counts = len(sheet.names)
        sheet.names = [*sheet.names, unused_name("weight", sheet.names)]
        sheet.columns = [*sheet.columns, Cells.of(cells)]


class ArffRows:
    """Reads the declarations at once, and then `rows`. `weights` has those of the rows so far, by line."""

    def __init__(self, lines: Iterable[str], literal: bool = False) -> None:
        self._literal, self._uncommented = literal, _UNCOMMENTED_LOOSELY
        self._statements = self._without_comments(lines)
        self.weights: dict[int, str] = {}
        self.attributes: list[_Attribute] = []
        self._loose_percents = literal
        self._kept_in_quotes = {MISSING}  # values that would otherwise be taken for missing, or for another
        self._declare()
        if not self._loose_percents:
            self._uncommented = _UNCOMMENTED

    def _without_comments(self, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        for number, whole in enumerate(lines, 1):
            uncommented = self._uncommented.match(whole) if "%" in whole else None
            if (line := (uncommented[0] if uncommented else whole).strip()) and not line.startswith("# "):
                yield number, line

    def _declare(self) -> None:
        for number, line in self._statements:
            if line.lower().partition("%")[0] == "@data" and self.attributes:
                return
            if declaration := _ATTRIBUTE.fullmatch(line):
                self.attributes.append(self._attribute(self._unquoted(declaration[1]), declaration[2], number))
                check_size(0, len(self.attributes))
            elif not line.lower().startswith("@relation"):
                raise InputError(f"expected @attribute, then @data, but found {quote(line)}", line=number)
        raise InputError("an ARFF file needs @attribute lines and then @data")

    def _attribute(self, name: str, kind: str, number: int) -> _Attribute:
        """An attribute may have a weight after its type, which is of no account here."""
        if listed := _LEVELS.fullmatch(kind):
            self._loose_percents |= not _UNCOMMENTED.fullmatch(listed[1])
            quoted = {_unescaped(word) for word in re.findall(_QUOTED, listed[1])}
            uses = Counter(self._values(listed[1]))
            self._kept_in_quotes |= {
                v for v in quoted if not v.strip() or (v != v.strip() and uses[v.strip()] > 1)
            }
            return _Attribute(name, ColumnKind.CATEGORICAL, tuple(dict.fromkeys(self._values(listed[1]))))
        if _NUMERIC.match(kind):
            return _Attribute(name, ColumnKind.NUMERIC)
        if _DATE.match(kind):
            return _Attribute(name, ColumnKind.DATE)
        if _STRING.match(kind):
            return _Attribute(name, ColumnKind.CATEGORICAL)
        cause = f"the type {quote(kind)} is not supported; it may be numeric, string, date or {{a, b, …}}"
        raise InputError(cause, line=number)

    def rows(self, faults: dict[int, str] | None = None) -> Iterator[Row]:
        """A malformed row is an error; or, given `faults`, it comes with blank cells and is recorded there."""
        width = len(self.attributes)
        for number, line in self._statements:
            try:
                cells = line.split(",")
                if len(cells) != width or _NEEDS_CARE.search(line):
                    cells = self._cells(line, number)
                if len(cells) != width:
                    cause = f"this row has {count(len(cells), 'value')}, but {width} are declared"
                    raise InputError(cause, line=number)
            except InputError as error:
                if faults is None:
                    raise
                faults[number], cells = error.cause, [""] * width
            yield number, cells

    def _cells(self, line: str, number: int) -> list[str]:
        brace, width = line.rfind("{"), len(self.attributes)
        if brace > 0 and (weight := _WEIGHT.fullmatch(line, brace)):
            self.weights[number], line = weight[1], line[:brace].rstrip().removesuffix(",").rstrip()
        if line.startswith("{"):
            return self._sparse(line, number)
        cells = self._values(line)
        if len(cells) == width + 1 and not cells[-1]:  # a trailing comma
            cells.pop()
        words = _WORD.findall(line) if len(cells) < width else []  # to Weka, commas and spaces are alike
        return list(map(self._unquoted, words)) if len(words) == width else cells

    def _values(self, text: str) -> list[str]:
        """Values are separated by commas; or, if there is none outside quotes, by white space."""
        values = []
        for match in _VALUE.finditer(text):
            values.append(self._unquoted(match[1]) if match[1] else match[2].strip())
            if not match[3]:
                break
        return values if len(values) > 1 else list(map(self._unquoted, _WORD.findall(text)))

    def _sparse(self, line: str, number: int) -> list[str]:
        """A value that is left out is 0, or the first level declared."""
        cells = [attribute.levels[0] if attribute.levels else "0" for attribute in self.attributes]
        pairs, at = line[1:-1].strip(), 0
        while at < len(pairs):
            if not (pair := _PAIR.match(pairs, at)) or int(pair[1]) >= len(cells) or not line.endswith("}"):
                cause = f"a sparse row is like {{0 a, 3 b}}, with indices below {len(cells)}"
                raise InputError(cause, line=number)
            cells[int(pair[1])], at = self._unquoted(pair[2].strip()), pair.end()
        return cells

    def _unquoted(self, word: str) -> str:
        if not re.fullmatch(_QUOTED, word):
            return word
        if self._literal:
            return re.sub(r"\\(.)", r"\1", word[1:-1]).strip()
        value = _unescaped(word)
        return repr(value) if value in self._kept_in_quotes else value.strip()


def _unescaped(quoted: str) -> str:
    return _ESCAPE.sub(_character, quoted[1:-1])


def _character(escape: re.Match[str]) -> str:
    """An escape that stands for no character of text, such as NUL, stays as it is written."""
    octal, hexadecimal, other = escape.groups()
    if other:
        return _ESCAPED.get(other, other)
    code = int(octal, 8) if octal else int(hexadecimal, 16)
    return escape[0] if code == 0 or 0xD800 <= code < 0xE000 else chr(code)


def _as_declared(sheet: Sheet, cells: Cells, attribute: _Attribute) -> Cells:
    """Some writers put quotes round every cell, so a '?' that cannot be a value is missing."""
    if not attribute.levels:
        return (
            cells
            if attribute.kind is ColumnKind.CATEGORICAL
            else Cells(cells.text.replace(_QUOTED_MARK, MISSING))
        )
    spelling = {}
    column = cells.split()
    for cell in sorted(cells.distinct - {MISSING, "", *attribute.levels}):
        if cell == _QUOTED_MARK:
            spelling[cell] = MISSING
        elif (level := find_level(cell, attribute.levels)) is not None:
            spelling[cell] = attribute.levels[level]
        else:
            cause = f"{quote(cell)} is not declared for {quote(attribute.name)}"
            raise sheet.error(f"{cause}, which has {listing(attribute.levels)}", column.index(cell))
    return Cells.of(spelling.get(cell, cell) for cell in column) if spelling else cells
