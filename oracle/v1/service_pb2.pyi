from oracle.v1 import answer_pb2 as _answer_pb2
from oracle.v1 import concept_pb2 as _concept_pb2
from oracle.v1 import explanation_pb2 as _explanation_pb2
from oracle.v1 import fit_pb2 as _fit_pb2
from oracle.v1 import learning_pb2 as _learning_pb2
from oracle.v1 import prediction_pb2 as _prediction_pb2
from oracle.v1 import question_pb2 as _question_pb2
from oracle.v1 import separation_pb2 as _separation_pb2
from oracle.v1 import teaching_pb2 as _teaching_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_VALID: _ClassVar[Verdict]
    VERDICT_INVALID: _ClassVar[Verdict]
    VERDICT_UNDECIDED: _ClassVar[Verdict]
VERDICT_UNSPECIFIED: Verdict
VERDICT_VALID: Verdict
VERDICT_INVALID: Verdict
VERDICT_UNDECIDED: Verdict

class SolveRequest(_message.Message):
    __slots__ = ("concept", "options", "earlier")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    concept: _concept_pb2.Concept
    options: _question_pb2.Options
    earlier: _answer_pb2.Answer
    def __init__(self, concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., options: _Optional[_Union[_question_pb2.Options, _Mapping]] = ..., earlier: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ...) -> None: ...

class SolveResponse(_message.Message):
    __slots__ = ("answer",)
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    answer: _answer_pb2.Answer
    def __init__(self, answer: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ...) -> None: ...

class SolveBatchRequest(_message.Message):
    __slots__ = ("ids", "concepts", "options", "stacks", "max_response_bytes")
    IDS_FIELD_NUMBER: _ClassVar[int]
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    STACKS_FIELD_NUMBER: _ClassVar[int]
    MAX_RESPONSE_BYTES_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[int]
    concepts: _containers.RepeatedCompositeFieldContainer[_concept_pb2.Concept]
    options: _question_pb2.Options
    stacks: bool
    max_response_bytes: int
    def __init__(self, ids: _Optional[_Iterable[int]] = ..., concepts: _Optional[_Iterable[_Union[_concept_pb2.Concept, _Mapping]]] = ..., options: _Optional[_Union[_question_pb2.Options, _Mapping]] = ..., stacks: _Optional[bool] = ..., max_response_bytes: _Optional[int] = ...) -> None: ...

class SolveBatchResponse(_message.Message):
    __slots__ = ("ids", "answers", "stack", "shortened")
    IDS_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    SHORTENED_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[int]
    answers: _containers.RepeatedCompositeFieldContainer[_answer_pb2.Answer]
    stack: _answer_pb2.AnswerStack
    shortened: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, ids: _Optional[_Iterable[int]] = ..., answers: _Optional[_Iterable[_Union[_answer_pb2.Answer, _Mapping]]] = ..., stack: _Optional[_Union[_answer_pb2.AnswerStack, _Mapping]] = ..., shortened: _Optional[_Iterable[int]] = ...) -> None: ...

class SolveFileRequest(_message.Message):
    __slots__ = ("file", "options", "max_response_bytes", "stacks")
    FILE_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_RESPONSE_BYTES_FIELD_NUMBER: _ClassVar[int]
    STACKS_FIELD_NUMBER: _ClassVar[int]
    file: _concept_pb2.File
    options: _question_pb2.Options
    max_response_bytes: int
    stacks: bool
    def __init__(self, file: _Optional[_Union[_concept_pb2.File, _Mapping]] = ..., options: _Optional[_Union[_question_pb2.Options, _Mapping]] = ..., max_response_bytes: _Optional[int] = ..., stacks: _Optional[bool] = ...) -> None: ...

class SolveFileResponse(_message.Message):
    __slots__ = ("numbers", "answers", "stack", "shortened", "names", "first_named")
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    SHORTENED_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    FIRST_NAMED_FIELD_NUMBER: _ClassVar[int]
    numbers: _containers.RepeatedScalarFieldContainer[int]
    answers: _containers.RepeatedCompositeFieldContainer[_answer_pb2.Answer]
    stack: _answer_pb2.AnswerStack
    shortened: _containers.RepeatedScalarFieldContainer[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    first_named: int
    def __init__(self, numbers: _Optional[_Iterable[int]] = ..., answers: _Optional[_Iterable[_Union[_answer_pb2.Answer, _Mapping]]] = ..., stack: _Optional[_Union[_answer_pb2.AnswerStack, _Mapping]] = ..., shortened: _Optional[_Iterable[int]] = ..., names: _Optional[_Iterable[str]] = ..., first_named: _Optional[int] = ...) -> None: ...

class ClassifyRequest(_message.Message):
    __slots__ = ("answer", "answer_json", "concept", "fit", "options", "points", "file", "unseen", "target", "keep", "why")
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    ANSWER_JSON_FIELD_NUMBER: _ClassVar[int]
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    FIT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    UNSEEN_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    WHY_FIELD_NUMBER: _ClassVar[int]
    answer: _answer_pb2.Answer
    answer_json: str
    concept: _concept_pb2.Concept
    fit: _fit_pb2.Fit
    options: _question_pb2.Options
    points: _prediction_pb2.Points
    file: _concept_pb2.File
    unseen: _prediction_pb2.Unseen
    target: str
    keep: _containers.RepeatedScalarFieldContainer[str]
    why: int
    def __init__(self, answer: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ..., answer_json: _Optional[str] = ..., concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., fit: _Optional[_Union[_fit_pb2.Fit, _Mapping]] = ..., options: _Optional[_Union[_question_pb2.Options, _Mapping]] = ..., points: _Optional[_Union[_prediction_pb2.Points, _Mapping]] = ..., file: _Optional[_Union[_concept_pb2.File, _Mapping]] = ..., unseen: _Optional[_Union[_prediction_pb2.Unseen, str]] = ..., target: _Optional[str] = ..., keep: _Optional[_Iterable[str]] = ..., why: _Optional[int] = ...) -> None: ...

class ClassifyResponse(_message.Message):
    __slots__ = ("classes", "predictions", "errors", "reason", "answer", "score", "why", "kept_columns", "notes")
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    PREDICTIONS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    WHY_FIELD_NUMBER: _ClassVar[int]
    KEPT_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    classes: _containers.RepeatedScalarFieldContainer[str]
    predictions: _containers.RepeatedCompositeFieldContainer[_prediction_pb2.Prediction]
    errors: int
    reason: str
    answer: _answer_pb2.Answer
    score: _prediction_pb2.Score
    why: _prediction_pb2.Why
    kept_columns: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, classes: _Optional[_Iterable[str]] = ..., predictions: _Optional[_Iterable[_Union[_prediction_pb2.Prediction, _Mapping]]] = ..., errors: _Optional[int] = ..., reason: _Optional[str] = ..., answer: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ..., score: _Optional[_Union[_prediction_pb2.Score, _Mapping]] = ..., why: _Optional[_Union[_prediction_pb2.Why, _Mapping]] = ..., kept_columns: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ("concept", "options", "max_response_bytes", "earlier")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_RESPONSE_BYTES_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    concept: _concept_pb2.Concept
    options: _question_pb2.Options
    max_response_bytes: int
    earlier: _answer_pb2.Answer
    def __init__(self, concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., options: _Optional[_Union[_question_pb2.Options, _Mapping]] = ..., max_response_bytes: _Optional[int] = ..., earlier: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ...) -> None: ...

class WatchResponse(_message.Message):
    __slots__ = ("answer", "last")
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    answer: _answer_pb2.Answer
    last: bool
    def __init__(self, answer: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ..., last: _Optional[bool] = ...) -> None: ...

class VerifyRequest(_message.Message):
    __slots__ = ("concept", "answer", "time_limit", "separation")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    SEPARATION_FIELD_NUMBER: _ClassVar[int]
    concept: _concept_pb2.Concept
    answer: _answer_pb2.Answer
    time_limit: float
    separation: _separation_pb2.Separation
    def __init__(self, concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., answer: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ..., time_limit: _Optional[float] = ..., separation: _Optional[_Union[_separation_pb2.Separation, _Mapping]] = ...) -> None: ...

class VerifyResponse(_message.Message):
    __slots__ = ("verdict", "reason", "unchecked")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    UNCHECKED_FIELD_NUMBER: _ClassVar[int]
    verdict: Verdict
    reason: str
    unchecked: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, verdict: _Optional[_Union[Verdict, str]] = ..., reason: _Optional[str] = ..., unchecked: _Optional[_Iterable[str]] = ...) -> None: ...

class LearnRequest(_message.Message):
    __slots__ = ("concept", "options")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    concept: _concept_pb2.Concept
    options: _learning_pb2.LearnOptions
    def __init__(self, concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., options: _Optional[_Union[_learning_pb2.LearnOptions, _Mapping]] = ...) -> None: ...

class LearnResponse(_message.Message):
    __slots__ = ("learning",)
    LEARNING_FIELD_NUMBER: _ClassVar[int]
    learning: _learning_pb2.Learning
    def __init__(self, learning: _Optional[_Union[_learning_pb2.Learning, _Mapping]] = ...) -> None: ...

class TeachRequest(_message.Message):
    __slots__ = ("concept", "options")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    concept: _concept_pb2.Concept
    options: _teaching_pb2.TeachOptions
    def __init__(self, concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., options: _Optional[_Union[_teaching_pb2.TeachOptions, _Mapping]] = ...) -> None: ...

class TeachResponse(_message.Message):
    __slots__ = ("teaching",)
    TEACHING_FIELD_NUMBER: _ClassVar[int]
    teaching: _teaching_pb2.Teaching
    def __init__(self, teaching: _Optional[_Union[_teaching_pb2.Teaching, _Mapping]] = ...) -> None: ...

class ExplainRequest(_message.Message):
    __slots__ = ("concept", "options")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    concept: _concept_pb2.Concept
    options: _explanation_pb2.ExplainOptions
    def __init__(self, concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., options: _Optional[_Union[_explanation_pb2.ExplainOptions, _Mapping]] = ...) -> None: ...

class ExplainResponse(_message.Message):
    __slots__ = ("explanation",)
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    explanation: _explanation_pb2.Explanation
    def __init__(self, explanation: _Optional[_Union[_explanation_pb2.Explanation, _Mapping]] = ...) -> None: ...

class FindSeparationRequest(_message.Message):
    __slots__ = ("concept", "options")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    concept: _concept_pb2.Concept
    options: _separation_pb2.SeparationOptions
    def __init__(self, concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., options: _Optional[_Union[_separation_pb2.SeparationOptions, _Mapping]] = ...) -> None: ...

class FindSeparationResponse(_message.Message):
    __slots__ = ("separation",)
    SEPARATION_FIELD_NUMBER: _ClassVar[int]
    separation: _separation_pb2.Separation
    def __init__(self, separation: _Optional[_Union[_separation_pb2.Separation, _Mapping]] = ...) -> None: ...

class FitRequest(_message.Message):
    __slots__ = ("concept", "options")
    CONCEPT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    concept: _concept_pb2.Concept
    options: _fit_pb2.FitOptions
    def __init__(self, concept: _Optional[_Union[_concept_pb2.Concept, _Mapping]] = ..., options: _Optional[_Union[_fit_pb2.FitOptions, _Mapping]] = ...) -> None: ...

class FitResponse(_message.Message):
    __slots__ = ("fit",)
    FIT_FIELD_NUMBER: _ClassVar[int]
    fit: _fit_pb2.Fit
    def __init__(self, fit: _Optional[_Union[_fit_pb2.Fit, _Mapping]] = ...) -> None: ...

class GetInfoRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetInfoResponse(_message.Message):
    __slots__ = ("version", "workers", "max_time_limit", "memory_limit", "max_message_bytes", "max_batch_items", "max_truth_table_variables", "max_formula_variables", "max_formula_nesting", "max_table_rows", "max_table_columns")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    WORKERS_FIELD_NUMBER: _ClassVar[int]
    MAX_TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MAX_MESSAGE_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_BATCH_ITEMS_FIELD_NUMBER: _ClassVar[int]
    MAX_TRUTH_TABLE_VARIABLES_FIELD_NUMBER: _ClassVar[int]
    MAX_FORMULA_VARIABLES_FIELD_NUMBER: _ClassVar[int]
    MAX_FORMULA_NESTING_FIELD_NUMBER: _ClassVar[int]
    MAX_TABLE_ROWS_FIELD_NUMBER: _ClassVar[int]
    MAX_TABLE_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    version: str
    workers: int
    max_time_limit: float
    memory_limit: int
    max_message_bytes: int
    max_batch_items: int
    max_truth_table_variables: int
    max_formula_variables: int
    max_formula_nesting: int
    max_table_rows: int
    max_table_columns: int
    def __init__(self, version: _Optional[str] = ..., workers: _Optional[int] = ..., max_time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., max_message_bytes: _Optional[int] = ..., max_batch_items: _Optional[int] = ..., max_truth_table_variables: _Optional[int] = ..., max_formula_variables: _Optional[int] = ..., max_formula_nesting: _Optional[int] = ..., max_table_rows: _Optional[int] = ..., max_table_columns: _Optional[int] = ...) -> None: ...
