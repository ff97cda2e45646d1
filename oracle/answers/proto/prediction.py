"""Rows to classify and their predictions, to and from protobuf."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from oracle.answers.predicting.predict import PredictOptions
from oracle.answers.predicting.predictions import NO_CLASS, Contribution, Predictions, Tally, Unseen, Why
from oracle.answers.proto.fields import choice_from_proto, field, optional
from oracle.answers.validate import FieldError
from oracle.base.errors import InputError
from oracle.base.wording import count
from oracle.concepts.formats.new_rows import RowStream
from oracle.concepts.formats.table.splitting import Row
from oracle.concepts.formats.table.typed import cell_text
from oracle.concepts.space import Classes
from oracle.v1 import concept_pb2
from oracle.v1 import prediction_pb2 as pb
from oracle.v1.service_pb2 import ClassifyRequest, ClassifyResponse

_FOR_ROWS = {"text", "data", "name", "format", "header", "sheet", "decimal", "target"}
"""The fields of a `File` that apply to rows which are to be classified."""


def rows_from_proto(request: ClassifyRequest) -> tuple[Any, PredictOptions]:
    """The arguments of `predict_blocks`, but for the answer."""
    unseen = field(request, "unseen", choice_from_proto, Unseen) if request.unseen else Unseen.ERROR
    options = PredictOptions(unseen, optional(request, "target", str), list(request.keep), request.why or None)
    if request.HasField("points"):
        return field(request, "points", _points), options
    if request.HasField("file"):
        return field(request, "file", _file, options)
    raise InputError("give the rows to classify, as points or as a file")


def _file(file: concept_pb2.File, options: PredictOptions) -> tuple[io.BytesIO, PredictOptions]:
    if extra := {described.name for described, _ in file.ListFields()} - _FOR_ROWS:
        raise FieldError("applies to a concept, not to rows that are to be classified", min(extra))
    stream = io.BytesIO(file.data or file.text.encode())
    stream.name = file.name or "file"
    return stream, replace(
        options,
        target=optional(file, "target", str) if options.target is None else options.target,
        format=optional(file, "format", str),
        header=optional(file, "header", bool),
        sheet=optional(file, "sheet", str),
        decimal=optional(file, "decimal", str),
    )


def _points(points: pb.Points) -> RowStream:
    if points.bits and (points.rows or points.columns):
        raise FieldError("takes no rows or columns beside it", "bits")
    lengths = [len(point.values) or len(point.numbers) for point in points.rows[:100]] or [
        int(bool(points.bits))
    ]
    width = len(points.columns) or max(lengths, key=lengths.count)
    faults: dict[int, str] = {}

    def rows() -> Iterator[Row]:
        yield from enumerate(([cell_text(word)] for word in points.bits), 1)
        for number, point in enumerate(points.rows, 1):
            cells = [*map(cell_text, point.values), *map(_number_text, point.numbers)]
            if point.values and point.numbers:
                faults[number] = "give values or numbers, not both"
            elif len(cells) != width:
                faults[number] = f"this row has {count(len(cells), 'value')}, not {width}"
            yield number, [""] * width if number in faults else cells

    return RowStream(rows(), width, list(points.columns) or None, faults=faults)


def _number_text(number: float) -> str:
    return cell_text(number).removesuffix(".0")


def points_to_proto(rows: RowStream) -> pb.Points:
    return pb.Points(columns=rows.names, rows=[pb.Point(values=cells) for _, cells in rows.rows])


def add_predictions(response: ClassifyResponse, blocks: Iterable[Predictions]) -> None:
    tally = Tally()
    for block in blocks:
        _add_rows(response, block)
        tally += block.tally
        response.classes[:], response.notes[:] = list(map(str, block.classes)), block.notes
        response.kept_columns[:] = block.kept
        if block.why is not None:
            response.why.CopyFrom(pb.Why(**asdict(block.why)))
        if block.labels is not None:
            response.score.SetInParent()
    response.errors = tally.errors
    if tally.accuracy is not None:
        response.score.accuracy = tally.accuracy
    for (actual, predicted), rows in tally.confusion.items():
        response.score.confusion.add(
            actual="" if actual is None else str(actual), predicted=str(predicted), rows=rows
        )


def _add_rows(response: ClassifyResponse, block: Predictions) -> None:
    names = [*map(str, block.classes), "", None]  # so that a label of −1 is None
    labels = [NO_CLASS] * len(block) if block.labels is None else block.labels.tolist()
    kept = zip(*block.kept.values(), strict=True) if block.kept else [()] * len(block)
    for line, choice, shares, label, cells in zip(
        block.lines.tolist(), block.choices.tolist(), block.probabilities.tolist(), labels, kept, strict=True
    ):
        if choice == NO_CLASS:
            response.predictions.add(line=line, error=block.errors[line], actual=names[label], kept=cells)
        else:
            response.predictions.add(
                line=line, predicted=names[choice], probabilities=shares, actual=names[label], kept=cells
            )


def predictions_from_proto(response: ClassifyResponse, classes: Classes) -> Predictions:
    rows, index = response.predictions, {str(label): i for i, label in enumerate(classes)}
    blank, why = [np.nan] * len(classes), response.why
    try:
        probabilities = np.array([blank if row.error else row.probabilities[:] for row in rows])
        labels = [index.get(row.actual, len(classes)) if row.HasField("actual") else NO_CLASS for row in rows]
        terms = tuple(Contribution(part.term, part.value, part.lead) for part in why.terms)
        return Predictions(
            classes,
            np.array([row.line for row in rows], np.int64),
            np.array([NO_CLASS if row.error else index[row.predicted] for row in rows], np.int64),
            probabilities.reshape(len(rows), len(classes)),
            {row.line: row.error for row in rows if row.error},
            np.array(labels, np.int64) if response.HasField("score") else None,
            {name: [row.kept[i] for row in rows] for i, name in enumerate(response.kept_columns)},
            tuple(response.notes),
            Why(why.line, why.choice, why.rival, why.lead, terms, why.in_log_odds) if why.line else None,
        )
    except (LookupError, ValueError, OverflowError):
        raise FieldError("do not fit the answer's classes", "predictions") from None
