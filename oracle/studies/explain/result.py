"""The result of explaining one concept: its answer, and the structure that lies behind it.

Variables are given by their index in `answer.variables`. An *example* is a table's line, or a Boolean
point whose bit i is variable i. A part that was not worked out is None or empty, and `left_out` says why.
"""

from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral
from typing import TypedDict, Unpack, cast

from oracle.answers.annotations import BigInt, ExamplePair, Variable
from oracle.answers.answer import Answer, Objective, Status
from oracle.answers.printable import Printable
from oracle.answers.question import Keywords, Options, refuse_unknown
from oracle.answers.schema import Scope
from oracle.answers.validate import RULES, require_field
from oracle.base.errors import InputError
from oracle.concepts.space import Group
from oracle.studies.fit.result import Gain

_MOST_SHUFFLES = 1000
_MOST_FOLDS = 100


class ExplainKeywords(TypedDict, total=False):
    """The keyword arguments that `explain` takes."""

    model: str
    time_limit: float
    memory_limit: int | None
    shuffles: int
    folds: int


@dataclass(frozen=True, slots=True)
class ExplainOptions(Options):
    """What is asked of `explain`: a model, and the numbers of shuffles and of folds. 0 leaves that test out."""

    shuffles: int = 0
    folds: int = 0

    def __post_init__(self) -> None:
        Options.__post_init__(self)
        for name, least, most in (("shuffles", 1, _MOST_SHUFFLES), ("folds", 2, _MOST_FOLDS)):
            given = getattr(self, name)
            if not isinstance(given, Integral) or (given and not least <= int(given) <= most):
                raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {given!r}")
            object.__setattr__(self, name, int(given))

    @property
    def tests(self) -> tuple["Part", ...]:
        """Those of the `TESTS` that are asked for."""
        return tuple(part for part, size in zip(TESTS, (self.shuffles, self.folds), strict=True) if size)


def explain_options(**given: Unpack[ExplainKeywords]) -> ExplainOptions:
    """Make the options from the keywords of `explain`."""
    refuse_unknown(given, ExplainKeywords)
    shuffles, folds = given.pop("shuffles", 0), given.pop("folds", 0)
    plain = Options.of(**cast(Keywords, given))
    return ExplainOptions(
        plain.question,
        time_limit=plain.time_limit,
        memory_limit=plain.memory_limit,
        shuffles=shuffles,
        folds=folds,
    )


class Trend(StrEnum):
    """What changing one variable, and nothing else, does to the class; in a table, to its share of the rows.

    A column is flat only if it is irrelevant. If the rows show neither that nor a step, its trend is unknown.
    """

    FLAT = "flat"
    INCREASING = "increasing"
    DECREASING = "decreasing"
    ORDERED = "ordered"
    BINATE = "binate"
    UNKNOWN = "unknown"


class Part(StrEnum):
    """The parts of an explanation that can be left out."""

    SYMMETRY = "symmetry"
    UNATENESS = "unateness"
    UNATE_FORMULA = "unate_formula"
    GENERALITY = "generality"
    COMPONENTS = "components"
    GEODETIC = "geodetic"
    DEPENDENCE = "dependence"
    ERRORS = "errors"
    SHUFFLES = "shuffles"
    CROSS_VALIDATION = "cross_validation"
    INTERACTIONS = "interactions"


TESTS = (Part.SHUFFLES, Part.CROSS_VALIDATION)
"""The parts that are worked out only on request."""


@dataclass(frozen=True, slots=True)
class Step:
    """Two examples that differ in one variable alone, and in their class.

    In a table, the positive class has a larger share of the rows that equal the `positive` one.
    """

    negative: int
    positive: int


@dataclass(frozen=True, slots=True)
class Unateness:
    """The trend of one variable.

    Attributes:
        counterexample: for a binate variable, steps that no order of its values makes all go upwards.
        order: for an ordered column, the levels that take part in a step, from negative to positive.
        compared: in a table, how many rows differ from some other in this column alone. The trend is theirs.
    """

    trend: Trend
    counterexample: tuple[Step, ...] = ()
    order: tuple[str, ...] = ()
    compared: BigInt | None = None


@dataclass(frozen=True, slots=True)
class Region:
    """The examples of one class, as a graph in which neighbours differ in one variable.

    Attributes:
        size: the number of points, or of rows with their counts.
        geodetic: whether every two are joined within the class by a path that changes no variable twice.
        detour: two examples that have no such path, although the class is in one piece.
    """

    size: BigInt | None = None
    components: BigInt | None = None
    geodetic: bool | None = None
    detour: ExamplePair | None = None


@dataclass(frozen=True, slots=True)
class Dependence:
    """The mutual information of two columns given the class, and what chance alone would give, in bits."""

    columns: tuple[Variable, Variable]
    bits: float
    chance: float


@dataclass(frozen=True, slots=True)
class ModelSize:
    """The free parameters of a model, priors included. `order` is None for the mixed models."""

    model: str
    order: int | None
    parameters: BigInt


@dataclass(frozen=True, slots=True)
class DegreeRange:
    """Proved bounds on a least degree. They are equal unless a limit was reached."""

    lower: int
    upper: int | None


@dataclass(frozen=True, slots=True)
class Shuffles:
    """The least degree with the `actual` labels, and with each shuffle of them among the distinct examples.

    Of equal rows with different labels, the commonest label is taken.
    """

    actual: DegreeRange
    shuffled: tuple[DegreeRange, ...] = ()

    @property
    def higher(self) -> int:
        """How many shuffles are proved to need a higher degree than the actual labels."""
        upper = self.actual.upper
        return 0 if upper is None else sum(each.lower > upper for each in self.shuffled)

    @property
    def no_higher(self) -> int:
        """How many are proved not to."""
        return sum(each.upper is not None and each.upper <= self.actual.lower for each in self.shuffled)


@dataclass(frozen=True, slots=True)
class OrderFit:
    """How a regularised classifier of one order does.

    Attributes:
        parameters: a weight for each term up to that order, in each class but one.
        training_errors: when it is fitted to all the examples.
        held_out_errors: summed over the folds, each predicted by a fit to the others.
        standard_error: of that sum.
        held_out_log_loss: the mean for each held-out example.
    """

    order: int
    parameters: BigInt
    training_errors: BigInt
    held_out_errors: BigInt
    standard_error: float
    held_out_log_loss: float | None = None


@dataclass(frozen=True, slots=True)
class CrossValidation:
    """Regularised classifiers of each order from 0, on so many `examples` in so many `folds`.

    `order_to_use` is the lowest whose held-out log-loss is not clearly above the least.
    """

    folds: int
    examples: BigInt
    order_to_use: int
    fits: tuple[OrderFit, ...] = ()


@dataclass(frozen=True, slots=True)
class Omission:
    """A part of an explanation that was not worked out, and why."""

    part: Part
    reason: str


@dataclass(frozen=True, slots=True, repr=False)
class Explanation(Printable):
    """What `explain` found. docs/explain.md defines each property for each kind of concept.

    Attributes:
        answer: the checked answer, as `solve` gives it.
        irrelevant: the variables that the concept does not depend on.
        interchangeable: groups of two or more relevant variables that can be swapped.
        unateness: an entry for each variable.
        unate: whether the concept, or some completion of it, is unate in all variables at once.
        unate_formula: for a linear concept, a formula in which no variable is both plain and negated.
        general: the variables in which no class is constant (the paper's "general in a component").
        regions: an entry for each of `answer.classes`.
        unlabelled: how many points are in neither class; in a categorical table, how many no row has.
        dependences: the pairs of columns that depart most from independence given the class.
        model_sizes: from naive Bayes up to the full table.
        errors: the fewest examples that a classifier of each order gets wrong.
        shuffles: the least degree under shuffled labels, if that was asked for.
        cross_validation: the errors of regularised classifiers and the order to use, if folds were asked for.
        interactions: in a table, the sets of columns whose products help on held-out rows, best first.
        curved: its numeric columns whose own effect is not a straight line.
        majority: if equal rows of a table have different labels, the checked answer with
            `conflicts="majority"`.
    """

    _WORDING = "oracle.studies.explain.findings"

    answer: Answer
    irrelevant: tuple[Variable, ...] | None = None
    interchangeable: tuple[Group, ...] | None = None
    unateness: tuple[Unateness, ...] | None = None
    unate: bool | None = None
    unate_formula: str | None = None
    general: tuple[Variable, ...] | None = None
    regions: tuple[Region, ...] = ()
    unlabelled: BigInt | None = None
    dependences: tuple[Dependence, ...] = ()
    model_sizes: tuple[ModelSize, ...] = ()
    errors: tuple[Objective, ...] = ()
    left_out: tuple[Omission, ...] = ()
    shuffles: Shuffles | None = None
    cross_validation: CrossValidation | None = None
    interactions: tuple[Gain, ...] | None = None
    curved: tuple[Gain, ...] = ()
    majority: Answer | None = None

    @property
    def status(self) -> Status:
        return self.answer.status

    def __repr__(self) -> str:
        return f"<Explanation of {self.answer!r}>"


def _explanation(found: Explanation, scope: Scope) -> Explanation:
    n, classes = len(scope.space.variables), len(scope.classes)
    one_each = found.unateness is None or len(found.unateness) == n
    require_field(one_each, f"must have {n:,} entries, one for each variable", "unateness")
    require_field(
        len(found.regions) in (0, classes), f"must have {classes:,} entries, one for each class", "regions"
    )
    return found


def _shuffles(found: Shuffles, _: Scope) -> Shuffles:
    require_field(found.shuffled, "must not be empty", "shuffled")
    return found


def _cross_validation(found: CrossValidation, _: Scope) -> CrossValidation:
    orders = [fit.order for fit in found.fits]
    require_field(orders == list(range(len(orders))), "must have an entry for each order from 0", "fits")
    require_field(found.order_to_use in orders, "must be the order of one of the fits", "order_to_use")
    require_field(0 < found.examples < 1 << 63, "must be a positive number of examples", "examples")
    counts = [n for fit in found.fits for n in (fit.training_errors, fit.held_out_errors, fit.standard_error)]
    require_field(
        min(counts) >= 0 and 0 < max(counts) <= found.examples, "must count some of the examples", "fits"
    )
    return found


RULES.update({Explanation: _explanation, Shuffles: _shuffles, CrossValidation: _cross_validation})
