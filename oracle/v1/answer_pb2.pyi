from oracle.v1 import concept_pb2 as _concept_pb2
from oracle.v1 import numbers_pb2 as _numbers_pb2
from oracle.v1 import question_pb2 as _question_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Status(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STATUS_UNSPECIFIED: _ClassVar[Status]
    STATUS_SOLVED: _ClassVar[Status]
    STATUS_INSEPARABLE: _ClassVar[Status]
    STATUS_UNDECIDED: _ClassVar[Status]
    STATUS_ERROR: _ClassVar[Status]

class Rung(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RUNG_UNSPECIFIED: _ClassVar[Rung]
    RUNG_CONSTANT: _ClassVar[Rung]
    RUNG_SHARED_COVARIANCE: _ClassVar[Rung]
    RUNG_NAIVE_BAYES: _ClassVar[Rung]
    RUNG_FULL_COVARIANCE: _ClassVar[Rung]

class Axes(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AXES_UNSPECIFIED: _ClassVar[Axes]
    AXES_COLUMNS: _ClassVar[Axes]
    AXES_GROUPS: _ClassVar[Axes]
STATUS_UNSPECIFIED: Status
STATUS_SOLVED: Status
STATUS_INSEPARABLE: Status
STATUS_UNDECIDED: Status
STATUS_ERROR: Status
RUNG_UNSPECIFIED: Rung
RUNG_CONSTANT: Rung
RUNG_SHARED_COVARIANCE: Rung
RUNG_NAIVE_BAYES: Rung
RUNG_FULL_COVARIANCE: Rung
AXES_UNSPECIFIED: Axes
AXES_COLUMNS: Axes
AXES_GROUPS: Axes

class Answer(_message.Message):
    __slots__ = ("name", "status", "degree", "lower_bound", "upper_bound", "space", "classes", "question", "polynomial", "witness", "classifier", "conflicts", "rung", "objective", "wrong", "errors_by_degree", "sign_polynomial", "obstructions", "reason", "message", "notes", "set_aside", "posterior", "chance", "certificates", "other_polynomials", "trade", "held_out")
    NAME_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    LOWER_BOUND_FIELD_NUMBER: _ClassVar[int]
    UPPER_BOUND_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    POLYNOMIAL_FIELD_NUMBER: _ClassVar[int]
    WITNESS_FIELD_NUMBER: _ClassVar[int]
    CLASSIFIER_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    RUNG_FIELD_NUMBER: _ClassVar[int]
    OBJECTIVE_FIELD_NUMBER: _ClassVar[int]
    WRONG_FIELD_NUMBER: _ClassVar[int]
    ERRORS_BY_DEGREE_FIELD_NUMBER: _ClassVar[int]
    SIGN_POLYNOMIAL_FIELD_NUMBER: _ClassVar[int]
    OBSTRUCTIONS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    SET_ASIDE_FIELD_NUMBER: _ClassVar[int]
    POSTERIOR_FIELD_NUMBER: _ClassVar[int]
    CHANCE_FIELD_NUMBER: _ClassVar[int]
    CERTIFICATES_FIELD_NUMBER: _ClassVar[int]
    OTHER_POLYNOMIALS_FIELD_NUMBER: _ClassVar[int]
    TRADE_FIELD_NUMBER: _ClassVar[int]
    HELD_OUT_FIELD_NUMBER: _ClassVar[int]
    name: str
    status: Status
    degree: int
    lower_bound: int
    upper_bound: int
    space: Space
    classes: _containers.RepeatedScalarFieldContainer[str]
    question: _question_pb2.Question
    polynomial: Polynomial
    witness: Witness
    classifier: Classifier
    conflicts: _containers.RepeatedCompositeFieldContainer[_numbers_pb2.Integers]
    rung: Rung
    objective: Objective
    wrong: _numbers_pb2.Integers
    errors_by_degree: _containers.RepeatedCompositeFieldContainer[Objective]
    sign_polynomial: Polynomial
    obstructions: _containers.RepeatedCompositeFieldContainer[Obstruction]
    reason: str
    message: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    set_aside: _numbers_pb2.Integers
    posterior: Posterior
    chance: Chance
    certificates: _containers.RepeatedCompositeFieldContainer[Certificate]
    other_polynomials: _containers.RepeatedCompositeFieldContainer[Polynomial]
    trade: Witness
    held_out: HeldOut
    def __init__(self, name: _Optional[str] = ..., status: _Optional[_Union[Status, str]] = ..., degree: _Optional[int] = ..., lower_bound: _Optional[int] = ..., upper_bound: _Optional[int] = ..., space: _Optional[_Union[Space, _Mapping]] = ..., classes: _Optional[_Iterable[str]] = ..., question: _Optional[_Union[_question_pb2.Question, _Mapping]] = ..., polynomial: _Optional[_Union[Polynomial, _Mapping]] = ..., witness: _Optional[_Union[Witness, _Mapping]] = ..., classifier: _Optional[_Union[Classifier, _Mapping]] = ..., conflicts: _Optional[_Iterable[_Union[_numbers_pb2.Integers, _Mapping]]] = ..., rung: _Optional[_Union[Rung, str]] = ..., objective: _Optional[_Union[Objective, _Mapping]] = ..., wrong: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., errors_by_degree: _Optional[_Iterable[_Union[Objective, _Mapping]]] = ..., sign_polynomial: _Optional[_Union[Polynomial, _Mapping]] = ..., obstructions: _Optional[_Iterable[_Union[Obstruction, _Mapping]]] = ..., reason: _Optional[str] = ..., message: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ..., set_aside: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., posterior: _Optional[_Union[Posterior, _Mapping]] = ..., chance: _Optional[_Union[Chance, _Mapping]] = ..., certificates: _Optional[_Iterable[_Union[Certificate, _Mapping]]] = ..., other_polynomials: _Optional[_Iterable[_Union[Polynomial, _Mapping]]] = ..., trade: _Optional[_Union[Witness, _Mapping]] = ..., held_out: _Optional[_Union[HeldOut, _Mapping]] = ...) -> None: ...

class HeldOut(_message.Message):
    __slots__ = ("rows", "accuracy", "commonest_accuracy", "lower_accuracy", "lower_degree")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    ACCURACY_FIELD_NUMBER: _ClassVar[int]
    COMMONEST_ACCURACY_FIELD_NUMBER: _ClassVar[int]
    LOWER_ACCURACY_FIELD_NUMBER: _ClassVar[int]
    LOWER_DEGREE_FIELD_NUMBER: _ClassVar[int]
    rows: str
    accuracy: float
    commonest_accuracy: float
    lower_accuracy: float
    lower_degree: int
    def __init__(self, rows: _Optional[str] = ..., accuracy: _Optional[float] = ..., commonest_accuracy: _Optional[float] = ..., lower_accuracy: _Optional[float] = ..., lower_degree: _Optional[int] = ...) -> None: ...

class Chance(_message.Message):
    __slots__ = ("rows", "terms", "terms_is_bound", "probability", "uneven")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    TERMS_IS_BOUND_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    UNEVEN_FIELD_NUMBER: _ClassVar[int]
    rows: int
    terms: int
    terms_is_bound: bool
    probability: float
    uneven: bool
    def __init__(self, rows: _Optional[int] = ..., terms: _Optional[int] = ..., terms_is_bound: _Optional[bool] = ..., probability: _Optional[float] = ..., uneven: _Optional[bool] = ...) -> None: ...

class AnswerStack(_message.Message):
    __slots__ = ("verdicts", "choices", "term_masks", "polynomials", "witnesses", "parameters", "log_tables", "methods", "method_choices")
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    TERM_MASKS_FIELD_NUMBER: _ClassVar[int]
    POLYNOMIALS_FIELD_NUMBER: _ClassVar[int]
    WITNESSES_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    LOG_TABLES_FIELD_NUMBER: _ClassVar[int]
    METHODS_FIELD_NUMBER: _ClassVar[int]
    METHOD_CHOICES_FIELD_NUMBER: _ClassVar[int]
    verdicts: _containers.RepeatedCompositeFieldContainer[Answer]
    choices: _containers.RepeatedScalarFieldContainer[int]
    term_masks: _numbers_pb2.Integers
    polynomials: _numbers_pb2.Integers
    witnesses: _numbers_pb2.Integers
    parameters: _numbers_pb2.Reals
    log_tables: _numbers_pb2.Reals
    methods: _containers.RepeatedScalarFieldContainer[str]
    method_choices: _numbers_pb2.Integers
    def __init__(self, verdicts: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ..., choices: _Optional[_Iterable[int]] = ..., term_masks: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., polynomials: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., witnesses: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., parameters: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., log_tables: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., methods: _Optional[_Iterable[str]] = ..., method_choices: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ...) -> None: ...

class Space(_message.Message):
    __slots__ = ("axes", "variables", "columns", "groups", "reading")
    AXES_FIELD_NUMBER: _ClassVar[int]
    VARIABLES_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    axes: Axes
    variables: _containers.RepeatedScalarFieldContainer[str]
    columns: _containers.RepeatedCompositeFieldContainer[_concept_pb2.Column]
    groups: _containers.RepeatedCompositeFieldContainer[Group]
    reading: _concept_pb2.Reading
    def __init__(self, axes: _Optional[_Union[Axes, str]] = ..., variables: _Optional[_Iterable[str]] = ..., columns: _Optional[_Iterable[_Union[_concept_pb2.Column, _Mapping]]] = ..., groups: _Optional[_Iterable[_Union[Group, _Mapping]]] = ..., reading: _Optional[_Union[_concept_pb2.Reading, _Mapping]] = ...) -> None: ...

class Group(_message.Message):
    __slots__ = ("members", "negated")
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    NEGATED_FIELD_NUMBER: _ClassVar[int]
    members: _containers.RepeatedScalarFieldContainer[int]
    negated: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, members: _Optional[_Iterable[int]] = ..., negated: _Optional[_Iterable[int]] = ...) -> None: ...

class Term(_message.Message):
    __slots__ = ("factors",)
    FACTORS_FIELD_NUMBER: _ClassVar[int]
    factors: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, factors: _Optional[_Iterable[int]] = ...) -> None: ...

class Polynomial(_message.Message):
    __slots__ = ("text", "terms", "term_masks", "weights", "method")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    TERM_MASKS_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    text: str
    terms: _containers.RepeatedCompositeFieldContainer[Term]
    term_masks: _numbers_pb2.Integers
    weights: _numbers_pb2.Integers
    method: str
    def __init__(self, text: _Optional[str] = ..., terms: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., term_masks: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., weights: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., method: _Optional[str] = ...) -> None: ...

class Witness(_message.Message):
    __slots__ = ("degree", "points", "weights", "rivals", "method")
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    RIVALS_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    degree: int
    points: _numbers_pb2.Integers
    weights: _numbers_pb2.Integers
    rivals: _numbers_pb2.Integers
    method: str
    def __init__(self, degree: _Optional[int] = ..., points: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., weights: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., rivals: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., method: _Optional[str] = ...) -> None: ...

class Classifier(_message.Message):
    __slots__ = ("log_priors", "log_linear", "gaussian", "space", "classes")
    LOG_PRIORS_FIELD_NUMBER: _ClassVar[int]
    LOG_LINEAR_FIELD_NUMBER: _ClassVar[int]
    GAUSSIAN_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    log_priors: _numbers_pb2.Reals
    log_linear: LogLinear
    gaussian: Gaussian
    space: Space
    classes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, log_priors: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., log_linear: _Optional[_Union[LogLinear, _Mapping]] = ..., gaussian: _Optional[_Union[Gaussian, _Mapping]] = ..., space: _Optional[_Union[Space, _Mapping]] = ..., classes: _Optional[_Iterable[str]] = ...) -> None: ...

class LogLinear(_message.Message):
    __slots__ = ("terms", "term_masks", "parameters", "tables")
    TERMS_FIELD_NUMBER: _ClassVar[int]
    TERM_MASKS_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    terms: _containers.RepeatedCompositeFieldContainer[Term]
    term_masks: _numbers_pb2.Integers
    parameters: _numbers_pb2.Reals
    tables: _containers.RepeatedCompositeFieldContainer[ProbabilityTable]
    def __init__(self, terms: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., term_masks: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., parameters: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., tables: _Optional[_Iterable[_Union[ProbabilityTable, _Mapping]]] = ...) -> None: ...

class ProbabilityTable(_message.Message):
    __slots__ = ("parent", "log_probabilities")
    PARENT_FIELD_NUMBER: _ClassVar[int]
    LOG_PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    parent: int
    log_probabilities: _numbers_pb2.Reals
    def __init__(self, parent: _Optional[int] = ..., log_probabilities: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ...) -> None: ...

class Gaussian(_message.Message):
    __slots__ = ("means", "covariances", "scale", "floor")
    MEANS_FIELD_NUMBER: _ClassVar[int]
    COVARIANCES_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    FLOOR_FIELD_NUMBER: _ClassVar[int]
    means: _numbers_pb2.Reals
    covariances: _numbers_pb2.Reals
    scale: float
    floor: float
    def __init__(self, means: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., covariances: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., scale: _Optional[float] = ..., floor: _Optional[float] = ...) -> None: ...

class Posterior(_message.Message):
    __slots__ = ("scale", "naive_bayes", "floor")
    SCALE_FIELD_NUMBER: _ClassVar[int]
    NAIVE_BAYES_FIELD_NUMBER: _ClassVar[int]
    FLOOR_FIELD_NUMBER: _ClassVar[int]
    scale: str
    naive_bayes: MixedNaiveBayes
    floor: float
    def __init__(self, scale: _Optional[str] = ..., naive_bayes: _Optional[_Union[MixedNaiveBayes, _Mapping]] = ..., floor: _Optional[float] = ...) -> None: ...

class MixedNaiveBayes(_message.Message):
    __slots__ = ("log_priors", "log_probabilities", "means", "variances")
    LOG_PRIORS_FIELD_NUMBER: _ClassVar[int]
    LOG_PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    MEANS_FIELD_NUMBER: _ClassVar[int]
    VARIANCES_FIELD_NUMBER: _ClassVar[int]
    log_priors: _numbers_pb2.Reals
    log_probabilities: _numbers_pb2.Reals
    means: _numbers_pb2.Reals
    variances: _numbers_pb2.Reals
    def __init__(self, log_priors: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., log_probabilities: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., means: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ..., variances: _Optional[_Union[_numbers_pb2.Reals, _Mapping]] = ...) -> None: ...

class Objective(_message.Message):
    __slots__ = ("value", "bound", "rests_on_solver", "degree", "certified")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    BOUND_FIELD_NUMBER: _ClassVar[int]
    RESTS_ON_SOLVER_FIELD_NUMBER: _ClassVar[int]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    CERTIFIED_FIELD_NUMBER: _ClassVar[int]
    value: str
    bound: str
    rests_on_solver: bool
    degree: int
    certified: bool
    def __init__(self, value: _Optional[str] = ..., bound: _Optional[str] = ..., rests_on_solver: _Optional[bool] = ..., degree: _Optional[int] = ..., certified: _Optional[bool] = ...) -> None: ...

class Certificate(_message.Message):
    __slots__ = ("degree", "tree", "order", "examples", "witnesses")
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    WITNESSES_FIELD_NUMBER: _ClassVar[int]
    degree: int
    tree: _containers.RepeatedCompositeFieldContainer[Node]
    order: _numbers_pb2.Integers
    examples: _numbers_pb2.Integers
    witnesses: _containers.RepeatedCompositeFieldContainer[Witness]
    def __init__(self, degree: _Optional[int] = ..., tree: _Optional[_Iterable[_Union[Node, _Mapping]]] = ..., order: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., examples: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., witnesses: _Optional[_Iterable[_Union[Witness, _Mapping]]] = ...) -> None: ...

class Node(_message.Message):
    __slots__ = ("unknown", "at_most", "rows", "multipliers", "scale")
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    AT_MOST_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    MULTIPLIERS_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    unknown: int
    at_most: str
    rows: _numbers_pb2.Integers
    multipliers: _numbers_pb2.Integers
    scale: str
    def __init__(self, unknown: _Optional[int] = ..., at_most: _Optional[str] = ..., rows: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., multipliers: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., scale: _Optional[str] = ...) -> None: ...

class Obstruction(_message.Message):
    __slots__ = ("pairs", "witness")
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    WITNESS_FIELD_NUMBER: _ClassVar[int]
    pairs: _numbers_pb2.Integers
    witness: Witness
    def __init__(self, pairs: _Optional[_Union[_numbers_pb2.Integers, _Mapping]] = ..., witness: _Optional[_Union[Witness, _Mapping]] = ...) -> None: ...
