from oracle.v1 import answer_pb2 as _answer_pb2
from oracle.v1 import numbers_pb2 as _numbers_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DataKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DATA_KIND_UNSPECIFIED: _ClassVar[DataKind]
    DATA_KIND_NOISY: _ClassVar[DataKind]
    DATA_KIND_NOISE_FREE: _ClassVar[DataKind]
    DATA_KIND_DESCRIPTION: _ClassVar[DataKind]
    DATA_KIND_ENUMERATION: _ClassVar[DataKind]
DATA_KIND_UNSPECIFIED: DataKind
DATA_KIND_NOISY: DataKind
DATA_KIND_NOISE_FREE: DataKind
DATA_KIND_DESCRIPTION: DataKind
DATA_KIND_ENUMERATION: DataKind

class LearnOptions(_message.Message):
    __slots__ = ("order", "smoothing", "counts_column", "row_counts", "time_limit", "memory_limit", "packed")
    ORDER_FIELD_NUMBER: _ClassVar[int]
    SMOOTHING_FIELD_NUMBER: _ClassVar[int]
    COUNTS_COLUMN_FIELD_NUMBER: _ClassVar[int]
    ROW_COUNTS_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    order: int
    smoothing: str
    counts_column: str
    row_counts: _numbers_pb2.Integers
    time_limit: float
    memory_limit: int
    packed: bool
    def __init__(self, order: _Optional[int] = ..., smoothing: _Optional[str] = ..., counts_column: _Optional[str] = ..., row_counts: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., packed: _Optional[bool] = ...) -> None: ...

class Learning(_message.Message):
    __slots__ = ("constructed", "order", "smoothing", "kind", "rows", "fitted", "bayesian", "classical", "convergence", "reason", "notes")
    CONSTRUCTED_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    SMOOTHING_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    FITTED_FIELD_NUMBER: _ClassVar[int]
    BAYESIAN_FIELD_NUMBER: _ClassVar[int]
    CLASSICAL_FIELD_NUMBER: _ClassVar[int]
    CONVERGENCE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    constructed: _answer_pb2.Answer
    order: int
    smoothing: str
    kind: DataKind
    rows: str
    fitted: Fitted
    bayesian: Mistakes
    classical: Mistakes
    convergence: Convergence
    reason: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, constructed: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ..., order: _Optional[int] = ..., smoothing: _Optional[str] = ..., kind: _Optional[_Union[DataKind, str]] = ..., rows: _Optional[str] = ..., fitted: _Optional[_Union[Fitted, _Mapping]] = ..., bayesian: _Optional[_Union[Mistakes, _Mapping]] = ..., classical: _Optional[_Union[Mistakes, _Mapping]] = ..., convergence: _Optional[_Union[Convergence, _Mapping]] = ..., reason: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Fitted(_message.Message):
    __slots__ = ("naive_bayes", "classifier", "margins")
    NAIVE_BAYES_FIELD_NUMBER: _ClassVar[int]
    CLASSIFIER_FIELD_NUMBER: _ClassVar[int]
    MARGINS_FIELD_NUMBER: _ClassVar[int]
    naive_bayes: NaiveBayes
    classifier: _answer_pb2.Classifier
    margins: _containers.RepeatedCompositeFieldContainer[Margin]
    def __init__(self, naive_bayes: _Optional[_Union[NaiveBayes, _Mapping]] = ..., classifier: _Optional[_Union[_answer_pb2.Classifier, _Mapping]] = ..., margins: _Optional[_Iterable[_Union[Margin, _Mapping]]] = ...) -> None: ...

class NaiveBayes(_message.Message):
    __slots__ = ("class_counts", "counts", "tables")
    CLASS_COUNTS_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    class_counts: _numbers_pb2.Integers
    counts: _containers.RepeatedCompositeFieldContainer[_numbers_pb2.Integers]
    tables: _containers.RepeatedCompositeFieldContainer[_answer_pb2.ProbabilityTable]
    def __init__(self, class_counts: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., counts: _Optional[_Iterable[_Union[_numbers_pb2.Integers, _Mapping]]] = ..., tables: _Optional[_Iterable[_Union[_answer_pb2.ProbabilityTable, _Mapping]]] = ...) -> None: ...

class Margin(_message.Message):
    __slots__ = ("axes", "seen")
    AXES_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    axes: _containers.RepeatedScalarFieldContainer[int]
    seen: _containers.RepeatedScalarFieldContainer[bool]
    def __init__(self, axes: _Optional[_Iterable[int]] = ..., seen: _Optional[_Iterable[bool]] = ...) -> None: ...

class Mistakes(_message.Message):
    __slots__ = ("errors", "ties", "first_wrong")
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    TIES_FIELD_NUMBER: _ClassVar[int]
    FIRST_WRONG_FIELD_NUMBER: _ClassVar[int]
    errors: str
    ties: str
    first_wrong: _numbers_pb2.Integers
    def __init__(self, errors: _Optional[str] = ..., ties: _Optional[str] = ..., first_wrong: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ...) -> None: ...

class Convergence(_message.Message):
    __slots__ = ("converged", "iterations", "gap")
    CONVERGED_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    GAP_FIELD_NUMBER: _ClassVar[int]
    converged: bool
    iterations: int
    gap: float
    def __init__(self, converged: _Optional[bool] = ..., iterations: _Optional[int] = ..., gap: _Optional[float] = ...) -> None: ...
