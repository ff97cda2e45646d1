"""`predict`: the one path by which the library, the command line and the service classify new rows."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np

from oracle.answer.answer import Answer
from oracle.answer.prediction import NO_CLASS, Predictions, Unseen
from oracle.concept.notes import ReadingWarning
from oracle.errors import InputError
from oracle.formats.columns.choices import Choices, ColumnRef, column_refs
from oracle.formats.stream import Expected, RowStream, open_rows
from oracle.formats.table.splitting import Row
from oracle.prediction.cells import Encoder, read_labels
from oracle.prediction.columns import find, given_columns, match, with_bits_apart
from oracle.prediction.scoring import Scorer

_BLOCK_CELLS = 100_000
_FEWEST_ROWS, _MOST_ROWS = 256, 8192
_MOST_CELLS = 4_000_000
"""Each column has a cost for each block, so blocks of wide rows are larger, up to this size."""
_NO_CLASSIFIER = ReadingWarning(
    "the answer has no classifier, so the class that its polynomial gives has probability 1",
    "for graded probabilities, solve again at the full detail",
)


class PredictKeywords(TypedDict, total=False):
    unseen: str
    target: ColumnRef | None
    keep: Sequence[ColumnRef] | None
    why: int | None
    format: str | None
    header: bool | None
    sheet: str | int | None
    decimal: str | None


@dataclass(frozen=True)
class PredictOptions:
    """The keywords of `predict`, checked."""

    unseen: str = Unseen.ERROR
    target: ColumnRef | None = None
    keep: Sequence[ColumnRef] | None = None
    why: int | None = None
    format: str | None = None
    header: bool | None = None
    sheet: str | int | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if self.unseen not in list(Unseen):
            raise InputError(f"unseen must be one of {', '.join(Unseen)}, not {self.unseen!r}")
        if self.why is not None and (not isinstance(self.why, int | np.integer) or self.why < 1):
            raise InputError(f"why must be a row's line, or its position from 1, not {self.why!r}")


def predict(
    answer: Answer, rows: str | os.PathLike[str] | Any, **options: Unpack[PredictKeywords]
) -> Predictions:
    """A class and probabilities for each row. A row that cannot be classified gets an error of its own.

    Args:
        answer: any answer that has a polynomial.
        rows: a path, a binary stream, strings such as "011", or whatever `from_rows` takes. Columns are
            matched by name, and others are passed over.
        unseen: for a level that the answer does not know, an "error"; or the "average" of the polynomial
            over that column's levels.
        target: the column of true labels. By default, the one named as the solved table's target was.
        keep: columns, such as an id, whose cells are to come back with the predictions.
        why: the line of one row, or its position from 1, whose class is to be traced to its terms.
        format: as for `read`.
        header: as for `read`.
        sheet: as for `read`.
        decimal: as for `read`.

    Raises:
        InputError: the answer has no polynomial, the rows lack a column, or the file cannot be read.
    """
    return Predictions.joined(list(predict_blocks(answer, rows, PredictOptions(**options))))


def predict_blocks(answer: Answer, rows: Any, options: PredictOptions) -> Iterator[Predictions]:
    """`predict` in constant memory. There is at least one block, and each has the notes so far."""
    if not isinstance(answer, Answer):
        raise InputError(f"expected an answer, as solve or from_json gives it, not {type(answer).__name__}")
    scorer, columns = Scorer(answer), given_columns(answer)
    levels = {level for column in columns for level in column.levels} | set(map(str, answer.classes))
    expected = Expected([column.name for column in columns], levels)
    choices = Choices(header=options.header, sheet=options.sheet, decimal=options.decimal)
    with open_rows(rows, expected, options.format, choices) as stream:
        if not stream.width and stream.source is None:  # an empty list, which shows no columns
            stream.width, stream.names = len(columns), list(expected.names)
        stream = with_bits_apart(stream, columns)
        stream.notes += [_NO_CLASSIFIER.note] * (scorer.scale is None)
        run, explained = _Run(answer, scorer, stream, options), options.why is None
        for block in _blocks(stream, max(stream.width, len(answer.classes))):
            predictions = run.classify(block)
            explained |= predictions.why is not None
            yield predictions
        if not explained:
            raise InputError(f"there is no {'row' if stream.source is None else 'row on line'} {options.why}")


class _Run:
    """One answer applied to one stream."""

    def __init__(self, answer: Answer, scorer: Scorer, stream: RowStream, options: PredictOptions) -> None:
        self._classes, self._scorer, self._stream, self._why = answer.classes, scorer, stream, options.why
        self._match = match(answer, stream, options.target)
        self._encoder = Encoder(answer, stream, self._match.places, Unseen(options.unseen))
        kept = [find(stream, wanted, "keep") for wanted in column_refs(options.keep)]
        self._kept = {(stream.names and stream.names[i]) or f"col{i + 1}": i for i in kept}

    def classify(self, block: list[Row]) -> Predictions:
        lines = [number for number, _ in block]
        cells: list[Sequence[str]] = list(zip(*(row for _, row in block), strict=True))
        cells = cells or [()] * self._stream.width
        choices, probabilities = np.zeros(0, np.int64), np.zeros((0, len(self._classes)))
        errors, why = {}, None
        if block:
            space, points, faults = self._encoder.encode(cells, len(block))
            unsplit = self._stream.faults
            faults |= {
                row: unsplit.pop(line) for row, line in enumerate(lines if unsplit else []) if line in unsplit
            }
            choices, probabilities = self._scorer.classify(space, points)
            choices[list(faults)], probabilities[list(faults)] = NO_CLASS, np.nan
            errors = {lines[row]: faults[row] for row in sorted(faults)}
            if self._why is not None and self._why in lines:
                if self._why in errors:
                    raise InputError(f"this row cannot be classified: {errors[self._why]}", line=self._why)
                why = self._scorer.why(space, points[[lines.index(self._why)]], int(self._why))
        target = self._match.target
        return Predictions(
            self._classes,
            np.array(lines, np.int64),
            choices,
            probabilities,
            errors,
            None if target is None else read_labels(cells[target], self._classes),
            {name: [cell.strip() for cell in cells[i]] for name, i in self._kept.items()},
            tuple(self._stream.notes),
            why,
        )


def _blocks(stream: RowStream, width: int) -> Iterator[list[Row]]:
    """The last block may be empty. If the file turns out to be damaged, the rows before that still come."""
    size = min(max(_BLOCK_CELLS // width, _FEWEST_ROWS), _MOST_ROWS, 1 + _MOST_CELLS // width)
    block: list[Row] = []
    try:
        for row in stream.rows:
            block.append(row)
            if len(block) == size:
                yield block
                block = []
    except InputError:
        yield block
        raise
    yield block
