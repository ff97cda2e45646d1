"""What is asked of `learn`, and what it reports: the fitted classifier beside the constructed one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeAlias, TypedDict, Unpack

from oracle.answers.annotations import BigInt, Examples
from oracle.answers.answer import Answer, Status
from oracle.answers.question import normalise_limits, refuse_unknown
from oracle.base.errors import InputError
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.studies.learn.fitted import FittedGaussian, FittedLogLinear, FittedNaiveBayes

Fitted: TypeAlias = FittedNaiveBayes | FittedLogLinear | FittedGaussian

_MOST_SMOOTHING = 10**18
_SMOOTHING_RANGE = "the smoothing must be a number from 0 to 10^18"
_NUMBER = re.compile(r"(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][-+]?\d{1,3})?|\d{1,2000}/[1-9]\d{0,2000}")


class LearnKeywords(TypedDict, total=False):
    """The keyword arguments that `learn` takes."""

    order: int
    smoothing: float | Fraction
    counts: str | Iterable[int] | None
    time_limit: float
    memory_limit: int | None


@dataclass(frozen=True, slots=True)
class LearnOptions:
    """What is asked of `learn`. `counts` is the name of a table's column, or a number for each of its rows."""

    order: int = 1
    smoothing: Fraction = Fraction(0)
    counts: str | tuple[int, ...] | None = None
    time_limit: float = DEFAULT_TIME_LIMIT
    memory_limit: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.order, Integral) or not 1 <= self.order < 2**31:
            raise InputError(f"the order must be a whole number from 1 to {2**31 - 1}, not {self.order!r}")
        object.__setattr__(self, "order", int(self.order))  # NumPy's integers cannot be written as JSON
        if not 0 <= self.smoothing <= _MOST_SMOOTHING:
            raise InputError(_SMOOTHING_RANGE)
        normalise_limits(self)

    @classmethod
    def of(cls, **given: Unpack[LearnKeywords]) -> LearnOptions:
        refuse_unknown(given, LearnKeywords)
        counts = given.get("counts")
        return cls(
            given.get("order", 1),
            as_smoothing(given.get("smoothing", 0)),
            counts if counts is None or isinstance(counts, str) else _whole_numbers(counts),
            given.get("time_limit", DEFAULT_TIME_LIMIT),
            given.get("memory_limit"),
        )


def as_smoothing(smoothing: object) -> Fraction:
    """A float stands for the decimal that was typed: 0.1 is a tenth."""
    if isinstance(smoothing, int) and abs(smoothing) > _MOST_SMOOTHING:  # it may be too long for `str`
        raise InputError(_SMOOTHING_RANGE)
    if not _NUMBER.fullmatch(text := str(smoothing)):
        raise InputError(f"{_SMOOTHING_RANGE}, not {smoothing!r}")
    return Fraction(text)


def _whole_numbers(counts: Iterable[Any]) -> tuple[int, ...]:
    if not isinstance(counts, Iterable):
        raise InputError(f"counts must be a column's name or a number for each row, not {counts!r}")
    listed = list(counts)
    for row, count in enumerate(listed, 1):
        if not isinstance(count, Real) or count % 1 != 0:
            raise InputError(f"the count of row {row} must be a whole number, not {count}")
    return tuple(map(int, listed))


class DataKind(StrEnum):
    """The paper's kinds of data set. Each of the last three is a special case of the one before it."""

    NOISY = "noisy"
    NOISE_FREE = "noise_free"
    DESCRIPTION = "description"
    ENUMERATION = "enumeration"


@dataclass(frozen=True, slots=True)
class Mistakes:
    """How many rows one rule gets wrong, and how many, right or wrong, it settles by breaking a tie.

    `first_wrong` names up to ten of them: lines of a table, or points (bit i is variable i).
    """

    errors: BigInt
    ties: BigInt
    first_wrong: Examples


@dataclass(frozen=True, slots=True)
class Convergence:
    """The end of iterative fitting: the most Newton steps that a class took, and the largest `gap` left.

    The gap is between a term's mean in the data and in the model, relative to the term's size.
    """

    converged: bool
    iterations: int
    gap: float


@dataclass(frozen=True, slots=True)
class Learning:
    """What maximum likelihood learns from a data set, beside what can be constructed for it.

    Attributes:
        constructed: the checked answer for the same rows. When it is solved, it makes no error.
        rows: how many rows there are, counts included.
        fitted: the maximum-likelihood classifier of this `order`.
        bayesian: the fitted classifier's mistakes on the rows, with learned priors.
        classical: its mistakes without priors.
        convergence: present where the fit has no closed form.
        reason: which limit stopped the fit. What was not reached is None.
    """

    constructed: Answer
    order: int
    smoothing: Fraction
    kind: DataKind | None = None
    rows: BigInt | None = None
    fitted: Fitted | None = None
    bayesian: Mistakes | None = None
    classical: Mistakes | None = None
    convergence: Convergence | None = None
    reason: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.constructed.name

    @property
    def status(self) -> Status:
        """Undecided if a limit stopped either side; otherwise solved."""
        stopped = self.reason is not None or self.constructed.status is Status.UNDECIDED
        return Status.UNDECIDED if stopped else Status.SOLVED
