from oracle.v1 import answer_pb2 as _answer_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Lesson(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LESSON_UNSPECIFIED: _ClassVar[Lesson]
    LESSON_NOISE_FREE: _ClassVar[Lesson]
    LESSON_DESCRIPTION: _ClassVar[Lesson]
    LESSON_NOISY: _ClassVar[Lesson]
    LESSON_MISLEADING: _ClassVar[Lesson]

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTCOME_UNSPECIFIED: _ClassVar[Outcome]
    OUTCOME_SOLVED: _ClassVar[Outcome]
    OUTCOME_INSEPARABLE: _ClassVar[Outcome]
    OUTCOME_IMPOSSIBLE: _ClassVar[Outcome]
    OUTCOME_UNDECIDED: _ClassVar[Outcome]
LESSON_UNSPECIFIED: Lesson
LESSON_NOISE_FREE: Lesson
LESSON_DESCRIPTION: Lesson
LESSON_NOISY: Lesson
LESSON_MISLEADING: Lesson
OUTCOME_UNSPECIFIED: Outcome
OUTCOME_SOLVED: Outcome
OUTCOME_INSEPARABLE: Outcome
OUTCOME_IMPOSSIBLE: Outcome
OUTCOME_UNDECIDED: Outcome

class TeachOptions(_message.Message):
    __slots__ = ("kind", "time_limit", "memory_limit", "packed")
    KIND_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    kind: Lesson
    time_limit: float
    memory_limit: int
    packed: bool
    def __init__(self, kind: _Optional[_Union[Lesson, str]] = ..., time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., packed: _Optional[bool] = ...) -> None: ...

class Teaching(_message.Message):
    __slots__ = ("name", "variables", "kind", "status", "examples", "order", "misclassified", "answer", "reason", "notes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VARIABLES_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    MISCLASSIFIED_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    name: str
    variables: _containers.RepeatedScalarFieldContainer[str]
    kind: Lesson
    status: Outcome
    examples: _containers.RepeatedCompositeFieldContainer[Example]
    order: int
    misclassified: str
    answer: _answer_pb2.Answer
    reason: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., variables: _Optional[_Iterable[str]] = ..., kind: _Optional[_Union[Lesson, str]] = ..., status: _Optional[_Union[Outcome, str]] = ..., examples: _Optional[_Iterable[_Union[Example, _Mapping]]] = ..., order: _Optional[int] = ..., misclassified: _Optional[str] = ..., answer: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ..., reason: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Example(_message.Message):
    __slots__ = ("point", "label", "count")
    POINT_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    point: str
    label: int
    count: str
    def __init__(self, point: _Optional[str] = ..., label: _Optional[int] = ..., count: _Optional[str] = ...) -> None: ...
