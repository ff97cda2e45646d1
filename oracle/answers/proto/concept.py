"""Concepts to and from protobuf. Whatever arrives is checked for size before it is unpacked."""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from oracle.answers.proto.fields import (
    at_most,
    choice_from_proto,
    choice_to_proto,
    field,
    optional,
    repeated,
    within,
)
from oracle.answers.proto.numbers import (
    integer_from_proto,
    integer_to_proto,
    integers_from_proto,
    integers_to_proto,
)
from oracle.answers.proto.space import (
    column_from_proto,
    column_to_proto,
    names_from_proto,
    reading_from_proto,
    reading_to_proto,
)
from oracle.answers.validate import FieldError
from oracle.base.arithmetic.sparse import Points, SparseValues
from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_VARIABLES, SPARSE_COLUMNS, SPARSE_ENTRIES, TABLE_COLUMNS, TABLE_ROWS
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.formats.boolean.values import from_hex, from_truth_table
from oracle.concepts.formats.formula.parser import from_formula, read_formula
from oracle.concepts.formats.read import read
from oracle.concepts.formats.recorded import Saved
from oracle.concepts.formula import Formula, Gate, Op
from oracle.concepts.kinds import Concept, Unreadable
from oracle.concepts.table import Table
from oracle.concepts.truth_table import TruthTable, check_listable, default_variables
from oracle.v1 import concept_pb2 as pb
from oracle.v1 import numbers_pb2

_Model = dict[str, Any] | None
_Terms: TypeAlias = tuple[tuple[str, ...], ...] | None

LABEL_BYTES = b"\x01\xff\x00"


def concept_to_proto(concept: Concept, named: bool = False) -> pb.Concept:
    """Unless `named`, the caller keeps the name: equal concepts then share an entry in a server's cache."""
    name = concept.name if named else None
    try:
        if isinstance(concept, TruthTable):
            return pb.Concept(name=name, notes=concept.notes, truth_table=_truth_table_to_proto(concept))
        if isinstance(concept, Table):
            return pb.Concept(name=name, notes=concept.notes, table=_table_to_proto(concept))
        return pb.Concept(name=name, notes=concept.notes, circuit=_circuit_to_proto(concept))
    except UnicodeEncodeError as fault:
        raise InputError(f"{fault.object[:60]!r} is not Unicode text, so it cannot be sent") from None


def concept_from_proto(
    message: pb.Concept, as_in: Saved | None = None, terms: _Terms = None, model: _Model = None
) -> Concept:
    """A file is read as it was for the answer `as_in`, if one is given.

    `terms` are those that are asked about. `model` has the `regression`, `family` and `trials` that are.
    """
    form = message.WhichOneof("form")
    if form is None:
        raise InputError(f"give one of {', '.join(_READERS)}")
    concept: Concept
    if form == "file":
        concept = field(message, form, _file, as_in, terms, model)
    elif form == "formula":
        concept = field(message, form, lambda text: read_formula(text, lenient=as_in is not None))
    else:
        concept = field(message, form, _READERS[form])
    if message.name or message.notes:
        return replace(concept, name=message.name or concept.name, notes=(*message.notes, *concept.notes))
    return concept


def _truth_table_to_proto(table: TruthTable) -> pb.TruthTable:
    return pb.TruthTable(variables=table.variables, conflicts=table.conflicts, labels=table.labels.tobytes())


def _truth_table(message: pb.TruthTable) -> TruthTable:
    data = message.labels
    n = len(message.variables) or max(0, len(data).bit_length() - 1)
    check_listable(n)
    if len(data) != 1 << n:
        raise FieldError(f"{n} variables need {1 << n:,} labels, not {len(data):,}", "labels")
    if data.translate(None, LABEL_BYTES):
        raise FieldError("each byte must be 1, -1 or 0", "labels")
    at_most(len(data), len(message.conflicts), "conflicts", "conflicts")
    if any(point >= len(data) or data[point] for point in message.conflicts):
        raise FieldError("each must be a point whose label is 0", "conflicts")
    variables = field(message, "variables", names_from_proto) or default_variables(n)
    return TruthTable(np.frombuffer(data, np.int8), variables, conflicts=tuple(message.conflicts))


def _table_to_proto(table: Table) -> pb.Table:
    sparse = isinstance(table.values, SparseValues)
    return pb.Table(
        columns=map(column_to_proto, table.columns),
        values=None if sparse else integers_to_proto(table.values.ravel(), packed=True),
        sparse=_sparse_to_proto(table.values) if sparse else None,
        counts=None if table.counts is None else integers_to_proto(table.counts, packed=True),
        classes=table.classes,
        labels=integers_to_proto(table.labels, packed=True),
        lines=integers_to_proto(table.lines, packed=True),
        target=table.target,
        reading=reading_to_proto(table.reading),
    )


def _sparse_to_proto(values: SparseValues) -> pb.SparseValues:
    return pb.SparseValues(
        starts=integers_to_proto(values.starts, packed=True),
        columns=integers_to_proto(values.columns, packed=True),
        entries=integers_to_proto(values.entries, packed=True),
    )


def _length(message: numbers_pb2.Integers) -> int:
    return len(message.values) or len(message.packed) // max(1, message.width)


def _sparse(message: pb.SparseValues, rows: int, width: int) -> SparseValues:
    at_most(SPARSE_ENTRIES, size := _length(message.entries), "entries", "entries")
    starts = field(message, "starts", integers_from_proto, rows + 1).ravel()
    if starts[0] != 0 or starts[-1] != size or (np.diff(starts) < 0).any():
        raise FieldError(f"must rise from 0 to the number of entries, {size:,}", "starts")
    columns = field(message, "columns", integers_from_proto, size).ravel()
    if ((columns < 0) | (columns >= width)).any():
        raise FieldError(f"must be indices below {width:,}", "columns")
    owners = np.repeat(np.arange(rows), np.diff(starts))
    if (np.diff(owners * width + columns) <= 0).any():
        raise FieldError("must increase within each row", "columns")
    entries = field(message, "entries", integers_from_proto).ravel()
    return SparseValues.of_entries(owners, columns, entries, (rows, width))


def _values(message: pb.Table, rows: int, width: int) -> Points:
    if not message.HasField("sparse"):
        return field(message, "values", integers_from_proto, rows * width).reshape(rows, width)
    if _length(message.values):
        raise InputError("give values or sparse, not both")
    return field(message, "sparse", _sparse, rows, width)


def _table(message: pb.Table) -> Table:
    rows, width = _length(message.labels), len(message.columns)
    at_most(TABLE_ROWS, rows, "rows", "labels")
    at_most(TABLE_ROWS, len(message.classes), "classes", "classes")
    at_most(SPARSE_COLUMNS if message.HasField("sparse") else TABLE_COLUMNS, width, "columns", "columns")
    labels = field(message, "labels", integers_from_proto).ravel()
    lines = optional(message, "lines", integers_from_proto, rows)
    if lines is not None and lines.dtype == object:
        raise FieldError("must be below 2^62", "lines")
    counts = optional(message, "counts", integers_from_proto, rows)
    if counts is not None and (counts < 1).any():
        raise FieldError("must be at least 1", "counts")
    return Table(
        repeated(message, "columns", column_from_proto),
        _values(message, rows, width),
        tuple(message.classes),
        labels,
        np.arange(1, rows + 1) if lines is None else lines.ravel(),
        message.target if message.HasField("target") else "class",
        counts=None if counts is None else counts.ravel(),
        reading=optional(message, "reading", reading_from_proto),
    )


def _circuit_to_proto(formula: Formula) -> pb.Circuit:
    gates = (
        pb.Gate(
            op=choice_to_proto(gate.op),
            inputs=gate.inputs,
            weights=map(integer_to_proto, gate.weights),
            threshold=integer_to_proto(gate.threshold) if gate.threshold else None,
        )
        for gate in formula.gates
    )
    return pb.Circuit(
        variables=formula.variables, gates=gates, positive=formula.positive, negative=formula.negative
    )


def _circuit(message: pb.Circuit) -> Formula:
    at_most(FORMULA_VARIABLES, len(message.variables), "variables", "variables")
    variables = field(message, "variables", names_from_proto)
    return Formula(
        variables, repeated(message, "gates", _gate), message.positive, optional(message, "negative", int)
    )


def _gate(message: pb.Gate) -> Gate:
    op = field(message, "op", choice_from_proto, Op)
    threshold = within("threshold", integer_from_proto, message.threshold or "0")
    return Gate(op, tuple(message.inputs), repeated(message, "weights", integer_from_proto), threshold)


def concepts_in(
    message: pb.File, as_in: Saved | None = None, terms: _Terms = None, model: _Model = None, **limits: Any
) -> Iterator[Concept | Unreadable]:
    return read(
        io.BytesIO(message.data or message.text.encode()),
        name=message.name or "file",
        as_in=as_in,
        **limits,
        format=optional(message, "format", str),
        header=optional(message, "header", bool),
        target=optional(message, "target", str),
        positive=optional(message, "positive", str),
        ignore=list(message.ignore),
        numeric=list(message.numeric),
        categorical=list(message.categorical),
        missing=optional(message, "missing", str),
        counts=optional(message, "counts", str),
        sheet=optional(message, "sheet", str),
        cuts=optional(message, "cuts", int),
        decimal=optional(message, "decimal", str),
        categorical_up_to=optional(message, "categorical_up_to", int),
        skip_lines=list(message.skip_lines),
        keep_lines=list(message.keep_lines),
        dates=optional(message, "dates", str),
        terms=terms,
        **model or {},
    )


def _file(message: pb.File, as_in: Saved | None = None, terms: _Terms = None, model: _Model = None) -> Concept:
    concepts, number = concepts_in(message, as_in, terms, model), message.concept_number
    found = list(islice(concepts, number - 1, number) if number else islice(concepts, 2))
    if len(found) != 1:
        cause = f"the file has no concept {number}" if number else "the file holds several concepts; choose one"
        raise FieldError(cause, "concept_number")
    return as_concept(found[0])


_READERS: dict[str, Callable[[Any], Concept]] = {
    "formula": from_formula,
    "truth": from_truth_table,
    "hex": from_hex,
    "file": _file,
    "truth_table": _truth_table,
    "table": _table,
    "circuit": _circuit,
}
