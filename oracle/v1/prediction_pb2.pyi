from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Unseen(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNSEEN_UNSPECIFIED: _ClassVar[Unseen]
    UNSEEN_ERROR: _ClassVar[Unseen]
    UNSEEN_AVERAGE: _ClassVar[Unseen]
UNSEEN_UNSPECIFIED: Unseen
UNSEEN_ERROR: Unseen
UNSEEN_AVERAGE: Unseen

class Points(_message.Message):
    __slots__ = ("columns", "rows", "bits")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    BITS_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedScalarFieldContainer[str]
    rows: _containers.RepeatedCompositeFieldContainer[Point]
    bits: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, columns: _Optional[_Iterable[str]] = ..., rows: _Optional[_Iterable[_Union[Point, _Mapping]]] = ..., bits: _Optional[_Iterable[str]] = ...) -> None: ...

class Point(_message.Message):
    __slots__ = ("values", "numbers")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[str]
    numbers: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, values: _Optional[_Iterable[str]] = ..., numbers: _Optional[_Iterable[float]] = ...) -> None: ...

class Prediction(_message.Message):
    __slots__ = ("line", "predicted", "probabilities", "error", "actual", "kept")
    LINE_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ACTUAL_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    line: int
    predicted: str
    probabilities: _containers.RepeatedScalarFieldContainer[float]
    error: str
    actual: str
    kept: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, line: _Optional[int] = ..., predicted: _Optional[str] = ..., probabilities: _Optional[_Iterable[float]] = ..., error: _Optional[str] = ..., actual: _Optional[str] = ..., kept: _Optional[_Iterable[str]] = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ("accuracy", "confusion")
    ACCURACY_FIELD_NUMBER: _ClassVar[int]
    CONFUSION_FIELD_NUMBER: _ClassVar[int]
    accuracy: float
    confusion: _containers.RepeatedCompositeFieldContainer[Confusion]
    def __init__(self, accuracy: _Optional[float] = ..., confusion: _Optional[_Iterable[_Union[Confusion, _Mapping]]] = ...) -> None: ...

class Confusion(_message.Message):
    __slots__ = ("actual", "predicted", "rows")
    ACTUAL_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    actual: str
    predicted: str
    rows: int
    def __init__(self, actual: _Optional[str] = ..., predicted: _Optional[str] = ..., rows: _Optional[int] = ...) -> None: ...

class Why(_message.Message):
    __slots__ = ("line", "choice", "rival", "lead", "terms", "in_log_odds")
    LINE_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    RIVAL_FIELD_NUMBER: _ClassVar[int]
    LEAD_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    IN_LOG_ODDS_FIELD_NUMBER: _ClassVar[int]
    line: int
    choice: int
    rival: int
    lead: float
    terms: _containers.RepeatedCompositeFieldContainer[Contribution]
    in_log_odds: bool
    def __init__(self, line: _Optional[int] = ..., choice: _Optional[int] = ..., rival: _Optional[int] = ..., lead: _Optional[float] = ..., terms: _Optional[_Iterable[_Union[Contribution, _Mapping]]] = ..., in_log_odds: _Optional[bool] = ...) -> None: ...

class Contribution(_message.Message):
    __slots__ = ("term", "value", "lead")
    TERM_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    LEAD_FIELD_NUMBER: _ClassVar[int]
    term: str
    value: float
    lead: float
    def __init__(self, term: _Optional[str] = ..., value: _Optional[float] = ..., lead: _Optional[float] = ...) -> None: ...
