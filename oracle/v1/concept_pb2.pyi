from oracle.v1 import numbers_pb2 as _numbers_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DateOrder(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DATE_ORDER_UNSPECIFIED: _ClassVar[DateOrder]
    DATE_ORDER_DMY: _ClassVar[DateOrder]
    DATE_ORDER_MDY: _ClassVar[DateOrder]

class DecimalMark(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DECIMAL_MARK_UNSPECIFIED: _ClassVar[DecimalMark]
    DECIMAL_MARK_POINT: _ClassVar[DecimalMark]
    DECIMAL_MARK_COMMA: _ClassVar[DecimalMark]

class MissingRule(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MISSING_RULE_UNSPECIFIED: _ClassVar[MissingRule]
    MISSING_RULE_REFUSE: _ClassVar[MissingRule]
    MISSING_RULE_DROP: _ClassVar[MissingRule]
    MISSING_RULE_INDICATOR: _ClassVar[MissingRule]

class Op(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OP_UNSPECIFIED: _ClassVar[Op]
    OP_NOT: _ClassVar[Op]
    OP_AND: _ClassVar[Op]
    OP_OR: _ClassVar[Op]
    OP_XOR: _ClassVar[Op]
    OP_AT_LEAST: _ClassVar[Op]
DATE_ORDER_UNSPECIFIED: DateOrder
DATE_ORDER_DMY: DateOrder
DATE_ORDER_MDY: DateOrder
DECIMAL_MARK_UNSPECIFIED: DecimalMark
DECIMAL_MARK_POINT: DecimalMark
DECIMAL_MARK_COMMA: DecimalMark
MISSING_RULE_UNSPECIFIED: MissingRule
MISSING_RULE_REFUSE: MissingRule
MISSING_RULE_DROP: MissingRule
MISSING_RULE_INDICATOR: MissingRule
OP_UNSPECIFIED: Op
OP_NOT: Op
OP_AND: Op
OP_OR: Op
OP_XOR: Op
OP_AT_LEAST: Op

class Concept(_message.Message):
    __slots__ = ("name", "notes", "formula", "truth", "hex", "file", "truth_table", "table", "circuit")
    NAME_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    FORMULA_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    HEX_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    TRUTH_TABLE_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    CIRCUIT_FIELD_NUMBER: _ClassVar[int]
    name: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    formula: str
    truth: str
    hex: str
    file: File
    truth_table: TruthTable
    table: Table
    circuit: Circuit
    def __init__(self, name: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ..., formula: _Optional[str] = ..., truth: _Optional[str] = ..., hex: _Optional[str] = ..., file: _Optional[_Union[File, _Mapping]] = ..., truth_table: _Optional[_Union[TruthTable, _Mapping]] = ..., table: _Optional[_Union[Table, _Mapping]] = ..., circuit: _Optional[_Union[Circuit, _Mapping]] = ...) -> None: ...

class TruthTable(_message.Message):
    __slots__ = ("variables", "conflicts", "labels")
    VARIABLES_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    variables: _containers.RepeatedScalarFieldContainer[str]
    conflicts: _containers.RepeatedScalarFieldContainer[int]
    labels: bytes
    def __init__(self, variables: _Optional[_Iterable[str]] = ..., conflicts: _Optional[_Iterable[int]] = ..., labels: _Optional[bytes] = ...) -> None: ...

class Column(_message.Message):
    __slots__ = ("name", "levels", "places", "indicates")
    NAME_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    INDICATES_FIELD_NUMBER: _ClassVar[int]
    name: str
    levels: _containers.RepeatedScalarFieldContainer[str]
    places: int
    indicates: str
    def __init__(self, name: _Optional[str] = ..., levels: _Optional[_Iterable[str]] = ..., places: _Optional[int] = ..., indicates: _Optional[str] = ...) -> None: ...

class Table(_message.Message):
    __slots__ = ("columns", "values", "classes", "labels", "lines", "target", "counts", "sparse", "guessed_levels", "reading")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    SPARSE_FIELD_NUMBER: _ClassVar[int]
    GUESSED_LEVELS_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[Column]
    values: _numbers_pb2.Integers
    classes: _containers.RepeatedScalarFieldContainer[str]
    labels: _numbers_pb2.Integers
    lines: _numbers_pb2.Integers
    target: str
    counts: _numbers_pb2.Integers
    sparse: SparseValues
    guessed_levels: _containers.RepeatedScalarFieldContainer[str]
    reading: Reading
    def __init__(self, columns: _Optional[_Iterable[_Union[Column, _Mapping]]] = ..., values: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., classes: _Optional[_Iterable[str]] = ..., labels: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., lines: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., target: _Optional[str] = ..., counts: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., sparse: _Optional[_Union[SparseValues, _Mapping]] = ..., guessed_levels: _Optional[_Iterable[str]] = ..., reading: _Optional[_Union[Reading, _Mapping]] = ...) -> None: ...

class Reading(_message.Message):
    __slots__ = ("target", "target_column", "format", "sheet", "delimiter", "named", "header_line", "first_line", "skipped_lines", "ignored", "counts", "positive", "declared_classes", "as_typed", "days", "seconds", "date_order", "decimal", "other_decimal", "percent", "missing", "incomplete", "labels", "trials")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    TARGET_COLUMN_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    SHEET_FIELD_NUMBER: _ClassVar[int]
    DELIMITER_FIELD_NUMBER: _ClassVar[int]
    NAMED_FIELD_NUMBER: _ClassVar[int]
    HEADER_LINE_FIELD_NUMBER: _ClassVar[int]
    FIRST_LINE_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_LINES_FIELD_NUMBER: _ClassVar[int]
    IGNORED_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    POSITIVE_FIELD_NUMBER: _ClassVar[int]
    DECLARED_CLASSES_FIELD_NUMBER: _ClassVar[int]
    AS_TYPED_FIELD_NUMBER: _ClassVar[int]
    DAYS_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    DATE_ORDER_FIELD_NUMBER: _ClassVar[int]
    DECIMAL_FIELD_NUMBER: _ClassVar[int]
    OTHER_DECIMAL_FIELD_NUMBER: _ClassVar[int]
    PERCENT_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    target: str
    target_column: int
    format: str
    sheet: str
    delimiter: str
    named: bool
    header_line: int
    first_line: int
    skipped_lines: _containers.RepeatedScalarFieldContainer[int]
    ignored: _containers.RepeatedScalarFieldContainer[str]
    counts: str
    positive: str
    declared_classes: bool
    as_typed: _containers.RepeatedScalarFieldContainer[str]
    days: _containers.RepeatedScalarFieldContainer[str]
    seconds: _containers.RepeatedScalarFieldContainer[str]
    date_order: DateOrder
    decimal: DecimalMark
    other_decimal: _containers.RepeatedScalarFieldContainer[str]
    percent: _containers.RepeatedScalarFieldContainer[str]
    missing: MissingRule
    incomplete: _containers.RepeatedScalarFieldContainer[str]
    labels: _containers.RepeatedCompositeFieldContainer[Label]
    trials: str
    def __init__(self, target: _Optional[str] = ..., target_column: _Optional[int] = ..., format: _Optional[str] = ..., sheet: _Optional[str] = ..., delimiter: _Optional[str] = ..., named: _Optional[bool] = ..., header_line: _Optional[int] = ..., first_line: _Optional[int] = ..., skipped_lines: _Optional[_Iterable[int]] = ..., ignored: _Optional[_Iterable[str]] = ..., counts: _Optional[str] = ..., positive: _Optional[str] = ..., declared_classes: _Optional[bool] = ..., as_typed: _Optional[_Iterable[str]] = ..., days: _Optional[_Iterable[str]] = ..., seconds: _Optional[_Iterable[str]] = ..., date_order: _Optional[_Union[DateOrder, str]] = ..., decimal: _Optional[_Union[DecimalMark, str]] = ..., other_decimal: _Optional[_Iterable[str]] = ..., percent: _Optional[_Iterable[str]] = ..., missing: _Optional[_Union[MissingRule, str]] = ..., incomplete: _Optional[_Iterable[str]] = ..., labels: _Optional[_Iterable[_Union[Label, _Mapping]]] = ..., trials: _Optional[str] = ...) -> None: ...

class Label(_message.Message):
    __slots__ = ("name", "text", "integer", "number", "truth")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    INTEGER_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: str
    integer: int
    number: float
    truth: bool
    def __init__(self, name: _Optional[str] = ..., text: _Optional[str] = ..., integer: _Optional[int] = ..., number: _Optional[float] = ..., truth: _Optional[bool] = ...) -> None: ...

class SparseValues(_message.Message):
    __slots__ = ("starts", "columns", "entries")
    STARTS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    starts: _numbers_pb2.Integers
    columns: _numbers_pb2.Integers
    entries: _numbers_pb2.Integers
    def __init__(self, starts: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., columns: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., entries: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ...) -> None: ...

class Circuit(_message.Message):
    __slots__ = ("variables", "gates", "positive", "negative")
    VARIABLES_FIELD_NUMBER: _ClassVar[int]
    GATES_FIELD_NUMBER: _ClassVar[int]
    POSITIVE_FIELD_NUMBER: _ClassVar[int]
    NEGATIVE_FIELD_NUMBER: _ClassVar[int]
    variables: _containers.RepeatedScalarFieldContainer[str]
    gates: _containers.RepeatedCompositeFieldContainer[Gate]
    positive: int
    negative: int
    def __init__(self, variables: _Optional[_Iterable[str]] = ..., gates: _Optional[_Iterable[_Union[Gate, _Mapping]]] = ..., positive: _Optional[int] = ..., negative: _Optional[int] = ...) -> None: ...

class Gate(_message.Message):
    __slots__ = ("op", "inputs", "weights", "threshold")
    OP_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    op: Op
    inputs: _containers.RepeatedScalarFieldContainer[int]
    weights: _containers.RepeatedScalarFieldContainer[str]
    threshold: str
    def __init__(self, op: _Optional[_Union[Op, str]] = ..., inputs: _Optional[_Iterable[int]] = ..., weights: _Optional[_Iterable[str]] = ..., threshold: _Optional[str] = ...) -> None: ...

class File(_message.Message):
    __slots__ = ("text", "data", "name", "format", "concept_number", "target", "ignore", "numeric", "categorical", "positive", "header", "missing", "counts", "sheet", "cuts", "decimal", "strict", "categorical_up_to", "skip_lines", "keep_lines", "dates")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    CONCEPT_NUMBER_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    IGNORE_FIELD_NUMBER: _ClassVar[int]
    NUMERIC_FIELD_NUMBER: _ClassVar[int]
    CATEGORICAL_FIELD_NUMBER: _ClassVar[int]
    POSITIVE_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    SHEET_FIELD_NUMBER: _ClassVar[int]
    CUTS_FIELD_NUMBER: _ClassVar[int]
    DECIMAL_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    CATEGORICAL_UP_TO_FIELD_NUMBER: _ClassVar[int]
    SKIP_LINES_FIELD_NUMBER: _ClassVar[int]
    KEEP_LINES_FIELD_NUMBER: _ClassVar[int]
    DATES_FIELD_NUMBER: _ClassVar[int]
    text: str
    data: bytes
    name: str
    format: str
    concept_number: int
    target: str
    ignore: _containers.RepeatedScalarFieldContainer[str]
    numeric: _containers.RepeatedScalarFieldContainer[str]
    categorical: _containers.RepeatedScalarFieldContainer[str]
    positive: str
    header: bool
    missing: str
    counts: str
    sheet: str
    cuts: int
    decimal: str
    strict: bool
    categorical_up_to: int
    skip_lines: _containers.RepeatedScalarFieldContainer[int]
    keep_lines: _containers.RepeatedScalarFieldContainer[int]
    dates: str
    def __init__(self, text: _Optional[str] = ..., data: _Optional[bytes] = ..., name: _Optional[str] = ..., format: _Optional[str] = ..., concept_number: _Optional[int] = ..., target: _Optional[str] = ..., ignore: _Optional[_Iterable[str]] = ..., numeric: _Optional[_Iterable[str]] = ..., categorical: _Optional[_Iterable[str]] = ..., positive: _Optional[str] = ..., header: _Optional[bool] = ..., missing: _Optional[str] = ..., counts: _Optional[str] = ..., sheet: _Optional[str] = ..., cuts: _Optional[int] = ..., decimal: _Optional[str] = ..., strict: _Optional[bool] = ..., categorical_up_to: _Optional[int] = ..., skip_lines: _Optional[_Iterable[int]] = ..., keep_lines: _Optional[_Iterable[int]] = ..., dates: _Optional[str] = ...) -> None: ...
