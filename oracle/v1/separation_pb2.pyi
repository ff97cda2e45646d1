from oracle.v1 import answer_pb2 as _answer_pb2
from oracle.v1 import numbers_pb2 as _numbers_pb2
from oracle.v1 import question_pb2 as _question_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RegressionFamily(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REGRESSION_FAMILY_UNSPECIFIED: _ClassVar[RegressionFamily]
    REGRESSION_FAMILY_BINOMIAL: _ClassVar[RegressionFamily]
    REGRESSION_FAMILY_MULTINOMIAL: _ClassVar[RegressionFamily]
    REGRESSION_FAMILY_ORDINAL: _ClassVar[RegressionFamily]
    REGRESSION_FAMILY_POISSON: _ClassVar[RegressionFamily]

class SeparationKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SEPARATION_KIND_UNSPECIFIED: _ClassVar[SeparationKind]
    SEPARATION_KIND_COMPLETE: _ClassVar[SeparationKind]
    SEPARATION_KIND_QUASI: _ClassVar[SeparationKind]
    SEPARATION_KIND_NONE: _ClassVar[SeparationKind]

class Estimate(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ESTIMATE_UNSPECIFIED: _ClassVar[Estimate]
    ESTIMATE_FINITE: _ClassVar[Estimate]
    ESTIMATE_PLUS_INFINITY: _ClassVar[Estimate]
    ESTIMATE_MINUS_INFINITY: _ClassVar[Estimate]
    ESTIMATE_INDETERMINATE: _ClassVar[Estimate]
    ESTIMATE_ALIASED: _ClassVar[Estimate]
    ESTIMATE_UNDECIDED: _ClassVar[Estimate]
REGRESSION_FAMILY_UNSPECIFIED: RegressionFamily
REGRESSION_FAMILY_BINOMIAL: RegressionFamily
REGRESSION_FAMILY_MULTINOMIAL: RegressionFamily
REGRESSION_FAMILY_ORDINAL: RegressionFamily
REGRESSION_FAMILY_POISSON: RegressionFamily
SEPARATION_KIND_UNSPECIFIED: SeparationKind
SEPARATION_KIND_COMPLETE: SeparationKind
SEPARATION_KIND_QUASI: SeparationKind
SEPARATION_KIND_NONE: SeparationKind
ESTIMATE_UNSPECIFIED: Estimate
ESTIMATE_FINITE: Estimate
ESTIMATE_PLUS_INFINITY: Estimate
ESTIMATE_MINUS_INFINITY: Estimate
ESTIMATE_INDETERMINATE: Estimate
ESTIMATE_ALIASED: Estimate
ESTIMATE_UNDECIDED: Estimate

class SeparationOptions(_message.Message):
    __slots__ = ("question", "time_limit", "memory_limit", "packed", "reference", "products_alone", "regression", "family", "trials", "order")
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    PRODUCTS_ALONE_FIELD_NUMBER: _ClassVar[int]
    REGRESSION_FIELD_NUMBER: _ClassVar[int]
    FAMILY_FIELD_NUMBER: _ClassVar[int]
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    question: _question_pb2.Question
    time_limit: float
    memory_limit: int
    packed: bool
    reference: str
    products_alone: bool
    regression: str
    family: RegressionFamily
    trials: str
    order: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, question: _Optional[_Union[_question_pb2.Question, _Mapping]] = ..., time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., packed: _Optional[bool] = ..., reference: _Optional[str] = ..., products_alone: _Optional[bool] = ..., regression: _Optional[str] = ..., family: _Optional[_Union[RegressionFamily, str]] = ..., trials: _Optional[str] = ..., order: _Optional[_Iterable[str]] = ...) -> None: ...

class Regression(_message.Message):
    __slots__ = ("target", "effects")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    EFFECTS_FIELD_NUMBER: _ClassVar[int]
    target: str
    effects: _containers.RepeatedCompositeFieldContainer[RegressionEffect]
    def __init__(self, target: _Optional[str] = ..., effects: _Optional[_Iterable[_Union[RegressionEffect, _Mapping]]] = ...) -> None: ...

class RegressionEffect(_message.Message):
    __slots__ = ("regressors",)
    REGRESSORS_FIELD_NUMBER: _ClassVar[int]
    regressors: _containers.RepeatedCompositeFieldContainer[Regressor]
    def __init__(self, regressors: _Optional[_Iterable[_Union[Regressor, _Mapping]]] = ...) -> None: ...

class Regressor(_message.Message):
    __slots__ = ("column", "power", "categorical", "reference")
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    POWER_FIELD_NUMBER: _ClassVar[int]
    CATEGORICAL_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    column: str
    power: int
    categorical: bool
    reference: str
    def __init__(self, column: _Optional[str] = ..., power: _Optional[int] = ..., categorical: _Optional[bool] = ..., reference: _Optional[str] = ...) -> None: ...

class SparseDirection(_message.Message):
    __slots__ = ("coefficients", "weights")
    COEFFICIENTS_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    coefficients: _numbers_pb2.Integers
    weights: _numbers_pb2.Integers
    def __init__(self, coefficients: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., weights: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ...) -> None: ...

class Separation(_message.Message):
    __slots__ = ("name", "space", "classes", "question", "separation", "predicted", "partly_predicted", "coefficients", "directions", "overlap", "reason", "notes", "family", "trials", "regression", "sparse_directions", "overlaps")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    SEPARATION_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_FIELD_NUMBER: _ClassVar[int]
    PARTLY_PREDICTED_FIELD_NUMBER: _ClassVar[int]
    COEFFICIENTS_FIELD_NUMBER: _ClassVar[int]
    DIRECTIONS_FIELD_NUMBER: _ClassVar[int]
    OVERLAP_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    FAMILY_FIELD_NUMBER: _ClassVar[int]
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    REGRESSION_FIELD_NUMBER: _ClassVar[int]
    SPARSE_DIRECTIONS_FIELD_NUMBER: _ClassVar[int]
    OVERLAPS_FIELD_NUMBER: _ClassVar[int]
    name: str
    space: _answer_pb2.Space
    classes: _containers.RepeatedScalarFieldContainer[str]
    question: _question_pb2.Question
    separation: SeparationKind
    predicted: _numbers_pb2.Integers
    partly_predicted: _numbers_pb2.Integers
    coefficients: _containers.RepeatedCompositeFieldContainer[Coefficient]
    directions: _containers.RepeatedCompositeFieldContainer[_answer_pb2.Polynomial]
    overlap: _answer_pb2.Witness
    reason: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    family: RegressionFamily
    trials: str
    regression: Regression
    sparse_directions: _containers.RepeatedCompositeFieldContainer[SparseDirection]
    overlaps: _containers.RepeatedCompositeFieldContainer[_answer_pb2.Witness]
    def __init__(self, name: _Optional[str] = ..., space: _Optional[_Union[_answer_pb2.Space, _Mapping]] = ..., classes: _Optional[_Iterable[str]] = ..., question: _Optional[_Union[_question_pb2.Question, _Mapping]] = ..., separation: _Optional[_Union[SeparationKind, str]] = ..., predicted: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., partly_predicted: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., coefficients: _Optional[_Iterable[_Union[Coefficient, _Mapping]]] = ..., directions: _Optional[_Iterable[_Union[_answer_pb2.Polynomial, _Mapping]]] = ..., overlap: _Optional[_Union[_answer_pb2.Witness, _Mapping]] = ..., reason: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ..., family: _Optional[_Union[RegressionFamily, str]] = ..., trials: _Optional[str] = ..., regression: _Optional[_Union[Regression, _Mapping]] = ..., sparse_directions: _Optional[_Iterable[_Union[SparseDirection, _Mapping]]] = ..., overlaps: _Optional[_Iterable[_Union[_answer_pb2.Witness, _Mapping]]] = ...) -> None: ...

class Coefficient(_message.Message):
    __slots__ = ("term", "label", "estimate", "proof")
    TERM_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    PROOF_FIELD_NUMBER: _ClassVar[int]
    term: str
    label: str
    estimate: Estimate
    proof: _answer_pb2.Witness
    def __init__(self, term: _Optional[str] = ..., label: _Optional[str] = ..., estimate: _Optional[_Union[Estimate, str]] = ..., proof: _Optional[_Union[_answer_pb2.Witness, _Mapping]] = ...) -> None: ...
