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
    __slots__ = ("question", "time_limit", "memory_limit", "packed", "reference", "products_alone")
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    PRODUCTS_ALONE_FIELD_NUMBER: _ClassVar[int]
    question: _question_pb2.Question
    time_limit: float
    memory_limit: int
    packed: bool
    reference: str
    products_alone: bool
    def __init__(self, question: _Optional[_Union[_question_pb2.Question, _Mapping]] = ..., time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., packed: _Optional[bool] = ..., reference: _Optional[str] = ..., products_alone: _Optional[bool] = ...) -> None: ...

class Separation(_message.Message):
    __slots__ = ("name", "space", "classes", "question", "separation", "predicted", "partly_predicted", "coefficients", "directions", "overlap", "reason", "notes")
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
    def __init__(self, name: _Optional[str] = ..., space: _Optional[_Union[_answer_pb2.Space, _Mapping]] = ..., classes: _Optional[_Iterable[str]] = ..., question: _Optional[_Union[_question_pb2.Question, _Mapping]] = ..., separation: _Optional[_Union[SeparationKind, str]] = ..., predicted: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., partly_predicted: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., coefficients: _Optional[_Iterable[_Union[Coefficient, _Mapping]]] = ..., directions: _Optional[_Iterable[_Union[_answer_pb2.Polynomial, _Mapping]]] = ..., overlap: _Optional[_Union[_answer_pb2.Witness, _Mapping]] = ..., reason: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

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
