from oracle.v1 import answer_pb2 as _answer_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FitOptions(_message.Message):
    __slots__ = ("degree", "time_limit", "memory_limit", "packed")
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    degree: int
    time_limit: float
    memory_limit: int
    packed: bool
    def __init__(self, degree: _Optional[int] = ..., time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., packed: _Optional[bool] = ...) -> None: ...

class Fit(_message.Message):
    __slots__ = ("name", "space", "classes", "rows", "order", "penalty", "held_out", "interactions", "curved", "model", "classifier", "reason", "notes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    PENALTY_FIELD_NUMBER: _ClassVar[int]
    HELD_OUT_FIELD_NUMBER: _ClassVar[int]
    INTERACTIONS_FIELD_NUMBER: _ClassVar[int]
    CURVED_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CLASSIFIER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    name: str
    space: _answer_pb2.Space
    classes: _containers.RepeatedScalarFieldContainer[str]
    rows: str
    order: int
    penalty: float
    held_out: _containers.RepeatedCompositeFieldContainer[OrderTrial]
    interactions: _containers.RepeatedCompositeFieldContainer[Gain]
    curved: _containers.RepeatedCompositeFieldContainer[Gain]
    model: FittedModel
    classifier: _answer_pb2.Classifier
    reason: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., space: _Optional[_Union[_answer_pb2.Space, _Mapping]] = ..., classes: _Optional[_Iterable[str]] = ..., rows: _Optional[str] = ..., order: _Optional[int] = ..., penalty: _Optional[float] = ..., held_out: _Optional[_Iterable[_Union[OrderTrial, _Mapping]]] = ..., interactions: _Optional[_Iterable[_Union[Gain, _Mapping]]] = ..., curved: _Optional[_Iterable[_Union[Gain, _Mapping]]] = ..., model: _Optional[_Union[FittedModel, _Mapping]] = ..., classifier: _Optional[_Union[_answer_pb2.Classifier, _Mapping]] = ..., reason: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class OrderTrial(_message.Message):
    __slots__ = ("order", "log_loss", "accuracy")
    ORDER_FIELD_NUMBER: _ClassVar[int]
    LOG_LOSS_FIELD_NUMBER: _ClassVar[int]
    ACCURACY_FIELD_NUMBER: _ClassVar[int]
    order: int
    log_loss: float
    accuracy: float
    def __init__(self, order: _Optional[int] = ..., log_loss: _Optional[float] = ..., accuracy: _Optional[float] = ...) -> None: ...

class Gain(_message.Message):
    __slots__ = ("columns", "gain")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    GAIN_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedScalarFieldContainer[str]
    gain: float
    def __init__(self, columns: _Optional[_Iterable[str]] = ..., gain: _Optional[float] = ...) -> None: ...

class FittedModel(_message.Message):
    __slots__ = ("factors", "terms")
    FACTORS_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    factors: _containers.RepeatedCompositeFieldContainer[Factor]
    terms: _containers.RepeatedCompositeFieldContainer[FittedTerm]
    def __init__(self, factors: _Optional[_Iterable[_Union[Factor, _Mapping]]] = ..., terms: _Optional[_Iterable[_Union[FittedTerm, _Mapping]]] = ...) -> None: ...

class Factor(_message.Message):
    __slots__ = ("column", "level", "missing", "origin", "unit", "fill")
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    FILL_FIELD_NUMBER: _ClassVar[int]
    column: int
    level: str
    missing: bool
    origin: float
    unit: float
    fill: float
    def __init__(self, column: _Optional[int] = ..., level: _Optional[str] = ..., missing: _Optional[bool] = ..., origin: _Optional[float] = ..., unit: _Optional[float] = ..., fill: _Optional[float] = ...) -> None: ...

class FittedTerm(_message.Message):
    __slots__ = ("factors", "coefficients")
    FACTORS_FIELD_NUMBER: _ClassVar[int]
    COEFFICIENTS_FIELD_NUMBER: _ClassVar[int]
    factors: _containers.RepeatedScalarFieldContainer[int]
    coefficients: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, factors: _Optional[_Iterable[int]] = ..., coefficients: _Optional[_Iterable[float]] = ...) -> None: ...
