from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Detail(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DETAIL_UNSPECIFIED: _ClassVar[Detail]
    DETAIL_DEGREE: _ClassVar[Detail]
    DETAIL_PROOF: _ClassVar[Detail]
    DETAIL_FULL: _ClassVar[Detail]

class Model(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MODEL_UNSPECIFIED: _ClassVar[Model]
    MODEL_POLYNOMIAL: _ClassVar[Model]
    MODEL_TAN: _ClassVar[Model]
    MODEL_GAUSSIAN: _ClassVar[Model]

class Minimise(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MINIMISE_UNSPECIFIED: _ClassVar[Minimise]
    MINIMISE_WEIGHTS: _ClassVar[Minimise]
    MINIMISE_TERMS: _ClassVar[Minimise]
    MINIMISE_ERRORS: _ClassVar[Minimise]

class Basis(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BASIS_UNSPECIFIED: _ClassVar[Basis]
    BASIS_BINARY: _ClassVar[Basis]
    BASIS_SIGN: _ClassVar[Basis]

class Conflicts(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CONFLICTS_UNSPECIFIED: _ClassVar[Conflicts]
    CONFLICTS_REFUSE: _ClassVar[Conflicts]
    CONFLICTS_MAJORITY: _ClassVar[Conflicts]

class Backend(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BACKEND_UNSPECIFIED: _ClassVar[Backend]
    BACKEND_ORTOOLS: _ClassVar[Backend]
    BACKEND_CBC: _ClassVar[Backend]

class Method(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    METHOD_UNSPECIFIED: _ClassVar[Method]
    METHOD_AUTO: _ClassVar[Method]
    METHOD_LP: _ClassVar[Method]
DETAIL_UNSPECIFIED: Detail
DETAIL_DEGREE: Detail
DETAIL_PROOF: Detail
DETAIL_FULL: Detail
MODEL_UNSPECIFIED: Model
MODEL_POLYNOMIAL: Model
MODEL_TAN: Model
MODEL_GAUSSIAN: Model
MINIMISE_UNSPECIFIED: Minimise
MINIMISE_WEIGHTS: Minimise
MINIMISE_TERMS: Minimise
MINIMISE_ERRORS: Minimise
BASIS_UNSPECIFIED: Basis
BASIS_BINARY: Basis
BASIS_SIGN: Basis
CONFLICTS_UNSPECIFIED: Conflicts
CONFLICTS_REFUSE: Conflicts
CONFLICTS_MAJORITY: Conflicts
BACKEND_UNSPECIFIED: Backend
BACKEND_ORTOOLS: Backend
BACKEND_CBC: Backend
METHOD_UNSPECIFIED: Method
METHOD_AUTO: Method
METHOD_LP: Method

class Options(_message.Message):
    __slots__ = ("question", "detail", "time_limit", "memory_limit", "backend", "packed", "method", "strict")
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    question: Question
    detail: Detail
    time_limit: float
    memory_limit: int
    backend: Backend
    packed: bool
    method: Method
    strict: bool
    def __init__(self, question: _Optional[_Union[Question, _Mapping]] = ..., detail: _Optional[_Union[Detail, str]] = ..., time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., backend: _Optional[_Union[Backend, str]] = ..., packed: _Optional[bool] = ..., method: _Optional[_Union[Method, str]] = ..., strict: _Optional[bool] = ...) -> None: ...

class Question(_message.Message):
    __slots__ = ("degree", "terms", "model", "minimise", "basis", "conflicts", "all_degrees")
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    MINIMISE_FIELD_NUMBER: _ClassVar[int]
    BASIS_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    ALL_DEGREES_FIELD_NUMBER: _ClassVar[int]
    degree: int
    terms: Family
    model: Model
    minimise: Minimise
    basis: Basis
    conflicts: Conflicts
    all_degrees: bool
    def __init__(self, degree: _Optional[int] = ..., terms: _Optional[_Union[Family, _Mapping]] = ..., model: _Optional[_Union[Model, str]] = ..., minimise: _Optional[_Union[Minimise, str]] = ..., basis: _Optional[_Union[Basis, str]] = ..., conflicts: _Optional[_Union[Conflicts, str]] = ..., all_degrees: _Optional[bool] = ...) -> None: ...

class Family(_message.Message):
    __slots__ = ("products",)
    PRODUCTS_FIELD_NUMBER: _ClassVar[int]
    products: _containers.RepeatedCompositeFieldContainer[Product]
    def __init__(self, products: _Optional[_Iterable[_Union[Product, _Mapping]]] = ...) -> None: ...

class Product(_message.Message):
    __slots__ = ("names",)
    NAMES_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, names: _Optional[_Iterable[str]] = ...) -> None: ...
