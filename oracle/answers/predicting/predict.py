"""`predict`: the one path by which the library, the command line and the service classify new rows."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.predicting.matching import find, match, read_labels, with_bits_apart
from oracle.answers.predicting.numerals import Numerals
from oracle.answers.predicting.predictions import NO_CLASS, TOO_FAR, Predictions, Unseen
from oracle.answers.predicting.scoring import Predictor, Scorer, Scoring
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import InputError
from oracle.base.wording import listing, quote
from oracle.concepts.formats.columns.choices import Choices, ColumnRef, column_refs
from oracle.concepts.formats.encoding import Encoder, given_columns
from oracle.concepts.formats.new_rows import Expected, RowStream, open_rows
from oracle.concepts.formats.recorded import recorded_in
from oracle.concepts.formats.table.splitting import Row
from oracle.concepts.reading import DecimalMark, Reading
from oracle.concepts.space import own_labels

_BLOCK_CELLS = 100_000
_FEWEST_ROWS, _MOST_ROWS = 256, 8192
_MOST_CELLS = 4_000_000
"""Each column has a cost for each block, so blocks of wide rows are larger, up to this size."""
NO_CLASSIFIER = (
    "the answer has no classifier, so the class that its polynomial gives has probability 1;"
    " for graded probabilities and a polynomial that is chosen to predict, solve again at the full detail"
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
    answer: Answer | Predictor, rows: str | os.PathLike[str] | Any, **options: Unpack[PredictKeywords]
) -> Predictions:
    """A class and probabilities for each row. A row that cannot be classified gets an error of its own.

    Args:
        answer: any answer that has a polynomial, or the result of `fit`.
        rows: a path, a binary stream, strings such as "011", or whatever `from_rows` takes. Columns are
            matched by name, and others are passed over.
        unseen: for a level that the answer does not know, an "error"; or the "average" of the polynomial
            over that column's levels.
        target: the column of true labels. By default, the one named as the solved table's target was.
            With "", any labels are passed over.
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


def predict_blocks(answer: Answer | Predictor, rows: Any, options: PredictOptions) -> Iterator[Predictions]:
    """`predict` in constant memory. There is at least one block, and each has the notes so far."""
    if not isinstance(answer, Answer | Predictor):
        raise InputError(
            f"expected an answer, as solve or from_json gives it, or a fit, not {type(answer).__name__}"
        )
    scorer: Scoring = Scorer(answer) if isinstance(answer, Answer) else answer.scorer()
    columns = given_columns(answer.space)
    reading = (recorded_in(answer) if isinstance(answer, Answer) else answer.space).reading or Reading()
    levels = {level for column in columns for level in column.levels} | set(map(str, answer.classes))
    expected = Expected(
        [column.name for column in columns], levels, (options.decimal or reading.decimal) == DecimalMark.COMMA
    )
    choices = Choices(header=options.header, sheet=options.sheet, decimal=options.decimal)
    with open_rows(rows, expected, options.format, choices) as stream:
        if not stream.width and stream.source is None:  # an empty list, which shows no columns
            stream.width, stream.names = len(columns), list(expected.names)
        stream = with_bits_apart(stream, columns)
        stream.as_given |= (
            answer.space.tabular and answer.space.reading is None
        )  # as it was when that was saved
        stream.notes += [NO_CLASSIFIER] * (scorer.scale is None)
        run, explained = _Run(answer, reading, scorer, stream, options), options.why is None
        for block in _blocks(stream, max(stream.width, len(answer.classes))):
            predictions = run.classify(block)
            explained |= predictions.why is not None
            yield predictions
        if not explained:
            raise InputError(f"there is no {'row' if stream.source is None else 'row on line'} {options.why}")


class _Run:
    """One answer applied to one stream."""

    def __init__(
        self,
        answer: Answer | Predictor,
        reading: Reading,
        scorer: Scoring,
        stream: RowStream,
        options: PredictOptions,
    ) -> None:
        self._classes, self._scorer, self._stream, self._why = answer.classes, scorer, stream, options.why
        self._answer, self._reading = answer, reading
        self._match = match(answer, reading, stream, options.target)
        self._encoder = Encoder(answer.space, options.unseen == Unseen.AVERAGE, bool(stream.delimiter))
        in_text = self._encoder.given if stream.delimiter else []
        self._numerals = Numerals(
            in_text, reading, options.decimal, answer.space.reading is not None, stream.of_workbook
        )
        self._has_known_label = False
        kept = [find(stream, wanted, "keep") for wanted in column_refs(options.keep)]
        self._kept = {(stream.names and stream.names[i]) or f"col{i + 1}": i for i in kept}

    def classify(self, block: list[Row]) -> Predictions:
        lines = [number for number, _ in block]
        cells: list[Sequence[str]] = list(zip(*(row for _, row in block), strict=True))
        cells = cells or [()] * self._stream.width
        choices, probabilities = np.zeros(0, np.int64), np.zeros((0, len(self._classes)))
        errors, why, target = {}, None, self._match.target
        labels = None if target is None else read_labels(self._answer, self._reading, cells[target])
        if block:
            unsure: dict[int, str] = {}
            given = self._numerals.plain([cells[i] for i in self._match.places], unsure)
            space, points, faults = self._encoder.encode(given, len(block))
            if target is not None and labels is not None:
                faults = self._unknown_labels(labels, cells[target], lines) | faults
            faults, unsplit = faults | unsure, self._stream.faults
            faults |= {
                row: unsplit.pop(line) for row, line in enumerate(lines if unsplit else []) if line in unsplit
            }
            choices, probabilities = self._scorer.classify(space, points)
            faults = dict.fromkeys(np.flatnonzero(np.isnan(probabilities[:, 0])).tolist(), TOO_FAR) | faults
            choices[list(faults)], probabilities[list(faults)] = NO_CLASS, np.nan
            errors = {lines[row]: faults[row] for row in sorted(faults)}
            if self._why is not None and self._why in lines:
                if self._why in errors:
                    raise InputError(f"this row cannot be classified: {errors[self._why]}", line=self._why)
                why = self._scorer.why(space, points[[lines.index(self._why)]], int(self._why))
        return Predictions(
            self._classes,
            np.array(lines, np.int64),
            choices,
            probabilities,
            errors,
            labels,
            {name: [cell.strip() for cell in cells[i]] for name, i in self._kept.items()},
            tuple(self._stream.notes),
            why,
            tuple(own_labels(self._answer.space, self._classes)),
        )

    def _unknown_labels(self, labels: Ints, cells: Sequence[str], lines: list[int]) -> dict[int, str]:
        """A fault for each row whose label is no class.

        If no label so far is one, the column is the wrong one.
        """
        unknown = np.flatnonzero(labels == len(self._classes)).tolist()
        self._has_known_label |= bool(((labels != NO_CLASS) & (labels < len(self._classes))).any())
        way_out = "target=''" if self._stream.source is None else "--no-target"
        advice = (
            f"is none of the classes {listing(map(str, self._classes))}; to pass over the labels give {way_out}"
        )
        faults = {row: f"the label {quote(cells[row].strip())} {advice}" for row in unknown}
        if unknown and not self._has_known_label:
            raise InputError(faults[unknown[0]], line=lines[unknown[0]])
        return faults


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
