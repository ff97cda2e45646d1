from oracle.v1 import answer_pb2 as _answer_pb2
from oracle.v1 import fit_pb2 as _fit_pb2
from oracle.v1 import numbers_pb2 as _numbers_pb2
from oracle.v1 import question_pb2 as _question_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Trend(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TREND_UNSPECIFIED: _ClassVar[Trend]
    TREND_FLAT: _ClassVar[Trend]
    TREND_INCREASING: _ClassVar[Trend]
    TREND_DECREASING: _ClassVar[Trend]
    TREND_ORDERED: _ClassVar[Trend]
    TREND_BINATE: _ClassVar[Trend]

class Part(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PART_UNSPECIFIED: _ClassVar[Part]
    PART_SYMMETRY: _ClassVar[Part]
    PART_UNATENESS: _ClassVar[Part]
    PART_UNATE_FORMULA: _ClassVar[Part]
    PART_GENERALITY: _ClassVar[Part]
    PART_COMPONENTS: _ClassVar[Part]
    PART_GEODETIC: _ClassVar[Part]
    PART_DEPENDENCE: _ClassVar[Part]
    PART_ERRORS: _ClassVar[Part]
    PART_SHUFFLES: _ClassVar[Part]
    PART_CROSS_VALIDATION: _ClassVar[Part]
    PART_INTERACTIONS: _ClassVar[Part]
TREND_UNSPECIFIED: Trend
TREND_FLAT: Trend
TREND_INCREASING: Trend
TREND_DECREASING: Trend
TREND_ORDERED: Trend
TREND_BINATE: Trend
PART_UNSPECIFIED: Part
PART_SYMMETRY: Part
PART_UNATENESS: Part
PART_UNATE_FORMULA: Part
PART_GENERALITY: Part
PART_COMPONENTS: Part
PART_GEODETIC: Part
PART_DEPENDENCE: Part
PART_ERRORS: Part
PART_SHUFFLES: Part
PART_CROSS_VALIDATION: Part
PART_INTERACTIONS: Part

class ExplainOptions(_message.Message):
    __slots__ = ("model", "time_limit", "memory_limit", "packed", "shuffles", "folds")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    SHUFFLES_FIELD_NUMBER: _ClassVar[int]
    FOLDS_FIELD_NUMBER: _ClassVar[int]
    model: _question_pb2.Model
    time_limit: float
    memory_limit: int
    packed: bool
    shuffles: int
    folds: int
    def __init__(self, model: _Optional[_Union[_question_pb2.Model, str]] = ..., time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., packed: _Optional[bool] = ..., shuffles: _Optional[int] = ..., folds: _Optional[int] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("answer", "irrelevant", "interchangeable", "unateness", "unate", "unate_formula", "general", "regions", "unlabelled", "dependences", "model_sizes", "errors", "left_out", "shuffles", "cross_validation", "interactions", "curved", "majority")
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    IRRELEVANT_FIELD_NUMBER: _ClassVar[int]
    INTERCHANGEABLE_FIELD_NUMBER: _ClassVar[int]
    UNATENESS_FIELD_NUMBER: _ClassVar[int]
    UNATE_FIELD_NUMBER: _ClassVar[int]
    UNATE_FORMULA_FIELD_NUMBER: _ClassVar[int]
    GENERAL_FIELD_NUMBER: _ClassVar[int]
    REGIONS_FIELD_NUMBER: _ClassVar[int]
    UNLABELLED_FIELD_NUMBER: _ClassVar[int]
    DEPENDENCES_FIELD_NUMBER: _ClassVar[int]
    MODEL_SIZES_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    SHUFFLES_FIELD_NUMBER: _ClassVar[int]
    CROSS_VALIDATION_FIELD_NUMBER: _ClassVar[int]
    INTERACTIONS_FIELD_NUMBER: _ClassVar[int]
    CURVED_FIELD_NUMBER: _ClassVar[int]
    MAJORITY_FIELD_NUMBER: _ClassVar[int]
    answer: _answer_pb2.Answer
    irrelevant: Indices
    interchangeable: Groups
    unateness: Trends
    unate: bool
    unate_formula: str
    general: Indices
    regions: _containers.RepeatedCompositeFieldContainer[Region]
    unlabelled: str
    dependences: _containers.RepeatedCompositeFieldContainer[Dependence]
    model_sizes: _containers.RepeatedCompositeFieldContainer[ModelSize]
    errors: _containers.RepeatedCompositeFieldContainer[_answer_pb2.Objective]
    left_out: _containers.RepeatedCompositeFieldContainer[Omission]
    shuffles: Shuffles
    cross_validation: CrossValidation
    interactions: Gains
    curved: _containers.RepeatedCompositeFieldContainer[_fit_pb2.Gain]
    majority: _answer_pb2.Answer
    def __init__(self, answer: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ..., irrelevant: _Optional[_Union[Indices, _Mapping]] = ..., interchangeable: _Optional[_Union[Groups, _Mapping]] = ..., unateness: _Optional[_Union[Trends, _Mapping]] = ..., unate: _Optional[bool] = ..., unate_formula: _Optional[str] = ..., general: _Optional[_Union[Indices, _Mapping]] = ..., regions: _Optional[_Iterable[_Union[Region, _Mapping]]] = ..., unlabelled: _Optional[str] = ..., dependences: _Optional[_Iterable[_Union[Dependence, _Mapping]]] = ..., model_sizes: _Optional[_Iterable[_Union[ModelSize, _Mapping]]] = ..., errors: _Optional[_Iterable[_Union[_answer_pb2.Objective, _Mapping]]] = ..., left_out: _Optional[_Iterable[_Union[Omission, _Mapping]]] = ..., shuffles: _Optional[_Union[Shuffles, _Mapping]] = ..., cross_validation: _Optional[_Union[CrossValidation, _Mapping]] = ..., interactions: _Optional[_Union[Gains, _Mapping]] = ..., curved: _Optional[_Iterable[_Union[_fit_pb2.Gain, _Mapping]]] = ..., majority: _Optional[_Union[_answer_pb2.Answer, _Mapping]] = ...) -> None: ...

class Gains(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedCompositeFieldContainer[_fit_pb2.Gain]
    def __init__(self, values: _Optional[_Iterable[_Union[_fit_pb2.Gain, _Mapping]]] = ...) -> None: ...

class Shuffles(_message.Message):
    __slots__ = ("actual", "shuffled")
    ACTUAL_FIELD_NUMBER: _ClassVar[int]
    SHUFFLED_FIELD_NUMBER: _ClassVar[int]
    actual: DegreeRange
    shuffled: _containers.RepeatedCompositeFieldContainer[DegreeRange]
    def __init__(self, actual: _Optional[_Union[DegreeRange, _Mapping]] = ..., shuffled: _Optional[_Iterable[_Union[DegreeRange, _Mapping]]] = ...) -> None: ...

class DegreeRange(_message.Message):
    __slots__ = ("lower", "upper")
    LOWER_FIELD_NUMBER: _ClassVar[int]
    UPPER_FIELD_NUMBER: _ClassVar[int]
    lower: int
    upper: int
    def __init__(self, lower: _Optional[int] = ..., upper: _Optional[int] = ...) -> None: ...

class CrossValidation(_message.Message):
    __slots__ = ("folds", "examples", "order_to_use", "fits")
    FOLDS_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    ORDER_TO_USE_FIELD_NUMBER: _ClassVar[int]
    FITS_FIELD_NUMBER: _ClassVar[int]
    folds: int
    examples: str
    order_to_use: int
    fits: _containers.RepeatedCompositeFieldContainer[OrderFit]
    def __init__(self, folds: _Optional[int] = ..., examples: _Optional[str] = ..., order_to_use: _Optional[int] = ..., fits: _Optional[_Iterable[_Union[OrderFit, _Mapping]]] = ...) -> None: ...

class OrderFit(_message.Message):
    __slots__ = ("order", "parameters", "training_errors", "held_out_errors", "standard_error", "held_out_log_loss")
    ORDER_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    TRAINING_ERRORS_FIELD_NUMBER: _ClassVar[int]
    HELD_OUT_ERRORS_FIELD_NUMBER: _ClassVar[int]
    STANDARD_ERROR_FIELD_NUMBER: _ClassVar[int]
    HELD_OUT_LOG_LOSS_FIELD_NUMBER: _ClassVar[int]
    order: int
    parameters: str
    training_errors: str
    held_out_errors: str
    standard_error: float
    held_out_log_loss: float
    def __init__(self, order: _Optional[int] = ..., parameters: _Optional[str] = ..., training_errors: _Optional[str] = ..., held_out_errors: _Optional[str] = ..., standard_error: _Optional[float] = ..., held_out_log_loss: _Optional[float] = ...) -> None: ...

class Indices(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, values: _Optional[_Iterable[int]] = ...) -> None: ...

class Groups(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedCompositeFieldContainer[_answer_pb2.Group]
    def __init__(self, values: _Optional[_Iterable[_Union[_answer_pb2.Group, _Mapping]]] = ...) -> None: ...

class Trends(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedCompositeFieldContainer[Unateness]
    def __init__(self, values: _Optional[_Iterable[_Union[Unateness, _Mapping]]] = ...) -> None: ...

class Unateness(_message.Message):
    __slots__ = ("trend", "counterexample", "order", "compared", "unknown")
    TREND_FIELD_NUMBER: _ClassVar[int]
    COUNTEREXAMPLE_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    COMPARED_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    trend: Trend
    counterexample: _numbers_pb2.Integers
    order: _containers.RepeatedScalarFieldContainer[str]
    compared: str
    unknown: bool
    def __init__(self, trend: _Optional[_Union[Trend, str]] = ..., counterexample: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., order: _Optional[_Iterable[str]] = ..., compared: _Optional[str] = ..., unknown: _Optional[bool] = ...) -> None: ...

class Region(_message.Message):
    __slots__ = ("size", "components", "geodetic", "detour")
    SIZE_FIELD_NUMBER: _ClassVar[int]
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    GEODETIC_FIELD_NUMBER: _ClassVar[int]
    DETOUR_FIELD_NUMBER: _ClassVar[int]
    size: str
    components: str
    geodetic: bool
    detour: _numbers_pb2.Integers
    def __init__(self, size: _Optional[str] = ..., components: _Optional[str] = ..., geodetic: _Optional[bool] = ..., detour: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ...) -> None: ...

class Dependence(_message.Message):
    __slots__ = ("first", "second", "bits", "chance")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    BITS_FIELD_NUMBER: _ClassVar[int]
    CHANCE_FIELD_NUMBER: _ClassVar[int]
    first: int
    second: int
    bits: float
    chance: float
    def __init__(self, first: _Optional[int] = ..., second: _Optional[int] = ..., bits: _Optional[float] = ..., chance: _Optional[float] = ...) -> None: ...

class ModelSize(_message.Message):
    __slots__ = ("model", "order", "parameters")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    model: str
    order: int
    parameters: str
    def __init__(self, model: _Optional[str] = ..., order: _Optional[int] = ..., parameters: _Optional[str] = ...) -> None: ...

class Omission(_message.Message):
    __slots__ = ("part", "reason")
    PART_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    part: Part
    reason: str
    def __init__(self, part: _Optional[_Union[Part, str]] = ..., reason: _Optional[str] = ...) -> None: ...
