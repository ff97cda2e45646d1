"""LIBSVM's and SVMlight's sparse rows: a class, and then `index:value` for each value that is not 0."""

import re
from array import array
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from oracle.base.arithmetic.sparse import SparseValues
from oracle.base.errors import InputError
from oracle.base.limits import TABLE_BYTES
from oracle.base.wording import listing, quote
from oracle.concepts.formats.cells.sheet import Cells, ColumnKind
from oracle.concepts.formats.cells.sparse import MatrixColumns, MatrixSheet, check_sparse_size
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.text import Text

_NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?>(?:[eE][-+]?+[0-9]++)?)"
_ENTRY = re.compile(rf"[0-9]{{1,15}}+:{_NUMBER}")
_ROW = re.compile(
    rf"\s*+(?P<label>[^\s:,]++)(?>(?:\s++qid:[0-9]++)?)(?P<entries>(?>(?:\s++{_ENTRY.pattern})*))\s*+"
)
_LONG_INTEGER = re.compile(r":[-+]?+([0-9]{16,}+)(?!\S)")


def looks_sparse(lines: list[str]) -> bool:
    """Whether each line is a number and then entries. A long line may be cut short within one."""
    rows = [_ROW.fullmatch(line) or _ROW.fullmatch(line.rpartition(" ")[0]) for line in lines]
    labelled = all(row and re.fullmatch(_NUMBER, row["label"]) for row in rows)
    return labelled and any(row and row["entries"] for row in rows)


def read_libsvm(text: Text, choices: Choices) -> MatrixSheet:
    """Index i is the numeric column `xi`, and the classes come last."""
    if choices.target not in (None, "class"):
        raise InputError("in LIBSVM the target is always the first word of a row; leave out --target")
    labels: list[str] = []
    lines, sizes, numbers = array("q"), array("q"), array("d")
    for number, whole in text.statements_within(TABLE_BYTES, "a table"):
        line = whole.partition("#")[0]
        if not (row := _ROW.fullmatch(line)):
            raise InputError(_fault(line.split()), line=number)
        _check_exact(row["entries"], number)
        numbers.extend(map(float, words := row["entries"].replace(":", " ").split()))
        labels.append(row["label"])
        lines.append(number)
        sizes.append(len(words) // 2)
        check_sparse_size(len(lines), 0, len(numbers) // 2)
    indices, values = np.array(numbers).reshape(-1, 2).T
    rows, first = np.repeat(np.arange(len(lines)), sizes), int(indices.min(initial=1))
    columns, width = indices.astype(np.int64) - first, int(indices.max(initial=0)) + 1 - first
    check_sparse_size(len(lines), width, len(values))
    cells = np.sort(rows * width + columns)
    if len(twice := cells[1:][cells[1:] == cells[:-1]]):
        raise InputError(f"the index {twice[0] % width + first} occurs twice", line=lines[twice[0] // width])
    if len(huge := rows[np.isinf(values)]):
        raise InputError("a value is too large for a double", line=lines[huge[0]])
    return MatrixSheet(
        names=(*(f"x{i}" for i in range(first, first + width)), "class"),
        columns=MatrixColumns(
            SparseValues.of_entries(rows, columns, values, (len(lines), width)), [Cells.of(labels)]
        ),
        lines=np.array(lines, np.int64),
        has_names=True,
        source=text.source,
        notes=[*text.notes, f"cells: LIBSVM's index:value, with indices from {first}; all others are 0"],
        declared=dict.fromkeys(range(width), ColumnKind.NUMERIC),
        target=width,
    )


def written_out(text: Text, names: Sequence[str], faults: dict[int, str]) -> Iterator[tuple[int, list[str]]]:
    """Each line as a cell for each of these columns, and then its class. A bad line goes in `faults`."""
    places = {int(name[1:]): i for i, name in enumerate(names) if re.fullmatch("x[0-9]{1,15}", name)}
    if len(places) < len(names):
        raise InputError(f"LIBSVM's columns are x1, x2 and so on, but those needed are {listing(names)}")
    for number, whole in text.statements():
        cells, line = ["0"] * len(names), whole.partition("#")[0]
        if not (row := _ROW.fullmatch(line)):
            faults[number] = _fault(line.split())
        for entry in row["entries"].split() if row else ():
            index, _, value = entry.partition(":")
            if (place := places.get(int(index))) is not None:
                cells[place] = repr(float(value))
        yield number, [*cells, row["label"] if row else ""]


def _check_exact(entries: str, line: int) -> None:
    """Values are doubles, as in LIBSVM. Rounding a long integer could make two different rows equal."""
    for digits in _LONG_INTEGER.findall(entries):
        if Decimal(repr(float(digits))) != Decimal(digits):
            raise InputError(
                f"{quote(digits)} has too many digits for a double; save the table as CSV", line=line
            )


def _fault(words: list[str]) -> str:
    if ":" in words[0]:
        return (
            f"a row starts with its class, but this one with {quote(words[0])};"
            " if that is a class and a weight,"
            " remove the weights, or save the rows as CSV with a column for --counts"
        )
    if "," in words[0]:
        return f"a row may have one class, but this one has several: {quote(words[0])}"
    stray = next((word for word in words[1:] if not _ENTRY.fullmatch(word)), "")
    return f"expected index:value, as in 3:0.5, but found {quote(stray)}"
