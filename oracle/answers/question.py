"""What is asked about a concept, and within which limits."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Integral, Real
from typing import Any, TypedDict, TypeVar, Unpack

from oracle.base.errors import InputError
from oracle.base.limits import DEFAULT_TIME_LIMIT, Budget

_HUGE = 1 << 62

_TERMS_FORM = 'each term must be a list of names, as in terms=[["a"], ["a", "b"]]'


class Detail(StrEnum):
    """How much of a checked answer is kept: k alone, its proof too, or also the classifier."""

    DEGREE = "degree"
    PROOF = "proof"
    FULL = "full"


class Model(StrEnum):
    POLYNOMIAL = "polynomial"
    TAN = "tan"
    GAUSSIAN = "gaussian"


class Minimise(StrEnum):
    WEIGHTS = "weights"
    TERMS = "terms"
    ERRORS = "errors"


class Basis(StrEnum):
    """Whether terms and weights are counted on products of 0/1 variables or of ±1 variables."""

    BINARY = "binary"
    SIGN = "sign"


class Backend(StrEnum):
    """The solver of the integer programs."""

    ORTOOLS = "ortools"
    CBC = "cbc"


class Method(StrEnum):
    """What proposes the proofs: whatever suits the concept, or one OR-Tools program for each degree."""

    AUTO = "auto"
    LP = "lp"


class Conflicts(StrEnum):
    """What becomes of equal rows with different labels: the answer is "inseparable", or the commonest stays."""

    REFUSE = "refuse"
    MAJORITY = "majority"


@dataclass(frozen=True, slots=True)
class Question:
    """The default asks for the least degree.

    `degree` asks about that degree alone. `terms` asks about one family: the constant and these products,
    each a tuple of variable or column names. With `Conflicts.MAJORITY`, the question is about the rows that
    the majority rule keeps. With `all_degrees`, terms or weights are minimised over every degree at once.
    """

    degree: int | None = None
    terms: tuple[tuple[str, ...], ...] | None = None
    model: Model = Model.POLYNOMIAL
    minimise: Minimise | None = None
    basis: Basis = Basis.BINARY
    conflicts: Conflicts = Conflicts.REFUSE
    all_degrees: bool = False

    def __post_init__(self) -> None:
        if self.degree is not None and not 0 <= self.degree < 2**31:
            raise InputError(f"the degree must be a whole number from 0 to {2**31 - 1}, not {self.degree}")
        if self.degree is not None and self.terms is not None:
            raise InputError("give a degree or a list of terms, not both")
        narrowed = any(part is not None for part in (self.degree, self.terms, self.minimise))
        if narrowed and self.model is not Model.POLYNOMIAL:
            raise InputError(f"model {self.model} cannot be combined with a degree, terms or minimise")
        if self.minimise not in (Minimise.TERMS, Minimise.WEIGHTS):
            if self.basis is Basis.SIGN:
                raise InputError("the sign basis applies only when minimising terms or weights")
            if self.all_degrees:
                raise InputError("all degrees can be asked for only when minimising terms or weights")
        if self.all_degrees and (self.degree, self.terms) != (None, None):
            raise InputError("all degrees cannot be combined with one degree, or with a list of terms")

    @property
    def optimises(self) -> bool:
        """Whether it asks for a best separator or a tree, which take integer programs."""
        return self.minimise is not None or self.model is Model.TAN

    @property
    def asks_linear_weights(self) -> bool:
        """Whether it asks for the least weights and quota at degree 1 alone."""
        return self.degree == 1 and self.minimise is Minimise.WEIGHTS and self.basis is Basis.BINARY


LEAST_DEGREE = Question()


class Keywords(TypedDict, total=False):
    """The keyword arguments that `solve` and `solve_many` take, here and on a client."""

    degree: int | None
    terms: Sequence[Sequence[str]] | None
    model: str
    minimise: str | None
    basis: str
    all_degrees: bool
    detail: str
    time_limit: float
    memory_limit: int | None
    backend: str
    method: str
    conflicts: str
    strict: bool | None


@dataclass(frozen=True, slots=True)
class Options:
    """A question, with `time_limit` in seconds and `memory_limit` in bytes, both per concept."""

    question: Question = LEAST_DEGREE
    detail: Detail = Detail.FULL
    time_limit: float = DEFAULT_TIME_LIMIT
    memory_limit: int | None = None
    backend: Backend = Backend.ORTOOLS
    method: Method = Method.AUTO

    def __post_init__(self) -> None:
        normalise_limits(self)
        if self.method is Method.LP and self.question.optimises:
            raise InputError(
                "method lp cannot be combined with minimise or model tan, which are integer programs"
            )

    @classmethod
    def of(cls, **given: Unpack[Keywords]) -> Options:
        if not given:
            return _DEFAULT_OPTIONS
        refuse_unknown(given, Keywords)
        degree, terms, minimise = given.get("degree"), given.get("terms"), given.get("minimise")
        if degree is not None and not isinstance(degree, Integral):
            raise InputError(f"the degree must be a whole number, not {degree!r}")
        if (all_degrees := given.get("all_degrees", False)) not in (False, True):
            raise InputError(f"all_degrees must be True or False, not {all_degrees!r}")
        question = Question(
            None if degree is None else int(degree),
            None if terms is None else tuple(map(_names, _listed(terms))),
            _choice(Model, given.get("model", Model.POLYNOMIAL)),
            None if minimise is None else _choice(Minimise, minimise),
            _choice(Basis, given.get("basis", Basis.BINARY)),
            _choice(Conflicts, given.get("conflicts", Conflicts.REFUSE)),
            bool(all_degrees),
        )
        return cls(
            question,
            _choice(Detail, given.get("detail", Detail.FULL)),
            given.get("time_limit", DEFAULT_TIME_LIMIT),
            given.get("memory_limit"),
            _choice(Backend, given.get("backend", Backend.ORTOOLS)),
            _choice(Method, given.get("method", Method.AUTO)),
        )

    def with_conflicts(self, conflicts: Conflicts) -> Options:
        if conflicts is self.question.conflicts:
            return self
        return replace(self, question=replace(self.question, conflicts=conflicts))

    def budget(self) -> Budget:
        """A budget whose clock starts now."""
        return Budget(self.time_limit, self.memory_limit)


def normalise_limits(options: Any) -> None:
    """Checks the limits of some frozen options, and converts them to a plain float and int.

    Callers may give any kind of real number. A time limit too large to matter becomes infinity.
    """
    seconds = _positive(options.time_limit, "time", "seconds")
    object.__setattr__(options, "time_limit", seconds if seconds < _HUGE else math.inf)
    if options.memory_limit is not None:
        size = _positive(options.memory_limit, "memory", "bytes")
        object.__setattr__(options, "memory_limit", math.ceil(min(size, _HUGE)))


def _positive(given: Any, what: str, unit: str) -> float:
    try:
        number = float(given) if isinstance(given, Real) else math.nan
    except OverflowError:
        number = math.inf if given > 0 else math.nan
    except TypeError:  # NumPy counts its time spans as integers
        number = math.nan
    if not number > 0:
        raise InputError(f"the {what} limit must be a positive number of {unit}, not {given!r}")
    return number


def refuse_unknown(given: Iterable[str], keywords: type) -> None:
    if unknown := set(given) - keywords.__annotations__.keys():
        known = ", ".join(keywords.__annotations__)
        raise TypeError(f"unknown option {min(unknown)!r}; the options are {known}")


def _listed(given: object) -> tuple[object, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(_TERMS_FORM)
    return tuple(given)


def _names(term: object) -> tuple[str, ...]:
    names = _listed(term)
    if not all(isinstance(name, str) for name in names):
        raise InputError(_TERMS_FORM)
    return tuple(map(str, names))


_Choice = TypeVar("_Choice", bound=StrEnum)


def _choice(kind: type[_Choice], value: str) -> _Choice:
    try:
        return kind(value)
    except ValueError:
        raise InputError(f"{kind.__name__.lower()} must be one of {', '.join(kind)}, not {value!r}") from None


_DEFAULT_OPTIONS = Options()
