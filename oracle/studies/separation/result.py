"""What is asked of `separation`, and what it finds: whether a regression has finite estimates.

A *pair* is a row and a rival class, and its *lead* is how far the row's own class scores above the rival.
A *direction* is a choice of coefficients that gives no pair a negative lead, so the likelihood never falls
along it. docs/separation.md says how the certificates prove each claim.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypedDict, Unpack

from oracle.answers.annotations import BigInts, Examples
from oracle.answers.answer import Status
from oracle.answers.printable import Printable
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import LEAST_DEGREE, Options, Question, normalise_limits, refuse_unknown
from oracle.base.errors import InputError
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.concepts.regression import Regression, RegressionFamily
from oracle.concepts.space import Space


class SeparationKeywords(TypedDict, total=False):
    """The keyword arguments that `separation` takes."""

    degree: int | None
    terms: Sequence[Sequence[str]] | None
    regression: str | None
    family: str | None
    trials: str | int | None
    order: Sequence[object] | None
    reference: object
    products_alone: bool
    time_limit: float
    memory_limit: int | None


@dataclass(frozen=True, slots=True)
class SeparationOptions:
    """The `question` gives the model's degree or its terms, or else `regression` does. The default is degree 1.

    `trials` is the column of which the target counts the successes. `order` ranks an ordinal model's classes.
    `reference` names the class against which the log-odds are taken, if that is not the table's first.
    `products_alone` says that a product among the terms is meant without its main effects.
    """

    question: Question = LEAST_DEGREE
    reference: str | None = None
    time_limit: float = DEFAULT_TIME_LIMIT
    memory_limit: int | None = None
    products_alone: bool = False
    regression: str | None = None
    family: RegressionFamily | None = None
    trials: str | None = None
    order: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        normalise_limits(self)
        if self.question != Question(self.question.degree, self.question.terms):
            raise InputError("a question about separation gives only a degree or terms")
        if self.question == Question() and self.regression is None:
            object.__setattr__(self, "question", Question(degree=1))
        if self.trials is not None and self.family is None:
            object.__setattr__(self, "family", RegressionFamily.BINOMIAL)
        classless = self.trials is not None or self.family in (
            RegressionFamily.ORDINAL,
            RegressionFamily.POISSON,
        )
        for clash, cause in (
            (
                self.regression is not None and self.question != Question(),
                "give a regression, a degree or terms; not two",
            ),
            (
                self.trials is not None and self.family is not RegressionFamily.BINOMIAL,
                "only the binomial family has trials",
            ),
            (
                self.order and self.family is not RegressionFamily.ORDINAL,
                "only the ordinal family has an order",
            ),
            (
                self.reference is not None and classless,
                "a model of counts, trials or ranks has no reference class",
            ),
            (
                self.products_alone and self.is_general,
                "in this model, write a product alone as a regression with a:b",
            ),
        ):
            if clash:
                raise InputError(cause)

    @property
    def is_general(self) -> bool:
        """Whether the model is other than a logistic regression on a degree or on listed terms."""
        return (self.regression, self.trials) != (None, None) or self.family in (
            RegressionFamily.ORDINAL,
            RegressionFamily.POISSON,
        )

    @classmethod
    def of(cls, **given: Unpack[SeparationKeywords]) -> SeparationOptions:
        refuse_unknown(given, SeparationKeywords)
        others: dict[str, Any] = dict(given)
        reference = None if (label := others.pop("reference", None)) is None else str(label)
        alone = bool(others.pop("products_alone", False))
        regression, family, trials, order = (
            others.pop(key, None) for key in ("regression", "family", "trials", "order")
        )
        if not isinstance(regression, str | None):
            raise InputError(f"a regression must be text, such as 'y ~ a + b', not {type(regression).__name__}")
        if family is not None and family not in list(RegressionFamily):
            raise InputError(f"family must be one of {', '.join(RegressionFamily)}, not {family!r}")
        if isinstance(order, str):
            raise InputError("the order must be a list of classes, from lowest to highest")
        options = Options.of(**others)
        return cls(
            options.question,
            reference,
            options.time_limit,
            options.memory_limit,
            alone,
            regression,
            None if family is None else RegressionFamily(family),
            None if trials is None else str(trials),
            () if order is None else tuple(map(str, order)),
        )


class SeparationKind(StrEnum):
    """Whether some direction gives a positive lead to every pair, to only some, or to none."""

    COMPLETE = "complete"
    QUASI = "quasi"
    NONE = "none"


class Estimate(StrEnum):
    """What becomes of a coefficient as the likelihood approaches its supremum.

    It goes to plus or to minus infinity only if it does so in every such approach. An indeterminate one can go
    to either, or be held at any value. An aliased term is a combination of other terms on these rows, and is
    left out of the model. An undecided one has no finite estimate, but a limit came before its sign was found.
    """

    FINITE = "finite"
    PLUS_INFINITY = "plus_infinity"
    MINUS_INFINITY = "minus_infinity"
    INDETERMINATE = "indeterminate"
    ALIASED = "aliased"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class Coefficient:
    """The coefficient of a `term` in the log-odds of the class `label` against the first class.

    In a model of counts, trials or ranks, `label` is the target's name.
    An infinite one has a `proof` of its sign: pairs whose weighted leads, in every direction, sum to a multiple
    of the coefficient that has this sign.
    """

    term: str
    label: str
    estimate: Estimate
    proof: Witness | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Direction:
    """The `weights` of some `coefficients`, which are given by index. All the others are 0."""

    coefficients: BigInts = ()
    weights: BigInts = ()


@dataclass(frozen=True, slots=True)
class Separation(Printable):
    """A checked diagnosis of a regression on a table.

    Attributes:
        classes: those of the model. The first is the reference class, or the lowest. Counts have none.
        separation: None if a limit came first.
        predicted: the lines whose own class gets a fitted probability that tends to 1. In a Poisson model,
            those whose fitted mean tends to 0.
        partly_predicted: the other lines at which the probability of some rival class tends to 0.
        coefficients: all of the model's, class by class, with the intercept first.
        directions: each gives a positive lead to every pair that can have one. The first proves the
            separation, and the others show which coefficients are indeterminate.
        overlap: weighted pairs that balance every term, and so have a lead of 0 in every direction.
        reason: the limit that left the separation, or some signs, undecided.
        family: None for a logistic regression whose family was not given.
        trials: the column of trials, if the target counts successes.
        regression: the model's terms, unless it is a logistic regression that `question` describes. With a
            regression, the next two fields stand in place of `directions` and `overlap`.
        sparse_directions: the directions.
        overlaps: each balances every term, once the pairs of the earlier ones have a lead of 0.
    """

    _WORDING = "oracle.studies.separation.findings"

    name: str
    space: Space = field(repr=False)
    classes: tuple[str, ...]
    question: Question
    separation: SeparationKind | None = None
    predicted: Examples = ()
    partly_predicted: Examples = ()
    coefficients: tuple[Coefficient, ...] = ()
    directions: tuple[Polynomial, ...] = field(default=(), repr=False)
    overlap: Witness | None = field(default=None, repr=False)
    reason: str | None = None
    notes: tuple[str, ...] = ()
    family: RegressionFamily | None = None
    trials: str | None = None
    regression: Regression | None = None
    sparse_directions: tuple[Direction, ...] = field(default=(), repr=False)
    overlaps: tuple[Witness, ...] = field(default=(), repr=False)

    @property
    def status(self) -> Status:
        open_signs = any(each.estimate is Estimate.UNDECIDED for each in self.coefficients)
        return Status.UNDECIDED if self.separation is None or open_signs else Status.SOLVED

    @property
    def infinite(self) -> tuple[Coefficient, ...]:
        """The coefficients that the separation leaves without a finite estimate. Aliased ones are apart."""
        apart = (Estimate.FINITE, Estimate.ALIASED)
        return tuple(each for each in self.coefficients if each.estimate not in apart)
