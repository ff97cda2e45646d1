"""What is asked of `fit`, and what it returns: a classifier for noisy rows, which is fitted and not proved."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, TypedDict, Unpack

import numpy as np

from oracle.answers.annotations import BigInt
from oracle.answers.answer import Status
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import log_softmax
from oracle.answers.predicting.predictions import TOO_FAR, Contribution, Why
from oracle.answers.printable import Printable
from oracle.answers.question import normalise_limits, refuse_unknown
from oracle.answers.schema import Scope
from oracle.answers.validate import RULES, require_field
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.errors import InputError
from oracle.base.limits import DEFAULT_TIME_LIMIT
from oracle.concepts.formats.cells.decimals import NUMBER
from oracle.concepts.formats.encoding import Encoder, cells_for, refuse_faults
from oracle.concepts.space import Space, own_labels
from oracle.studies.fit.model import Factor, FittedModel, cells_of

HIGHEST_ORDER = 8
FITTED = "fitted"
_MOST_WEIGHTS = 10**8


class FitKeywords(TypedDict, total=False):
    """The keyword arguments that `fit` takes."""

    degree: int | None
    time_limit: float
    memory_limit: int | None


@dataclass(frozen=True, slots=True)
class FitOptions:
    """What is asked of `fit`. Without a `degree`, the order is chosen by held-out log-loss."""

    degree: int | None = None
    time_limit: float = DEFAULT_TIME_LIMIT
    memory_limit: int | None = None

    def __post_init__(self) -> None:
        normalise_limits(self)
        if self.degree is not None:
            if not isinstance(self.degree, Integral) or not 0 <= self.degree <= HIGHEST_ORDER:
                raise InputError(
                    f"the degree must be a whole number from 0 to {HIGHEST_ORDER}, not {self.degree!r}"
                )
            object.__setattr__(self, "degree", int(self.degree))

    @classmethod
    def of(cls, **given: Unpack[FitKeywords]) -> FitOptions:
        """Make the options from the keywords of `fit`."""
        refuse_unknown(given, FitKeywords)
        return cls(**given)


@dataclass(frozen=True, slots=True)
class Gain:
    """Some columns, and how far their interaction or curve lowers the held-out log-loss of each row."""

    columns: tuple[str, ...]
    gain: float


@dataclass(frozen=True, slots=True)
class OrderTrial:
    """How the classifier of one order did on held-out rows. Order 0 quotes the classes' frequencies."""

    order: int
    log_loss: float
    accuracy: float


@dataclass(frozen=True, repr=False)
class Fit(Printable):
    """A regularised classifier for a table. Nothing in it is proved, and it holds no training row.

    Attributes:
        rows: how many rows it was fitted to, counts included.
        order: the most factors in a term. None if a limit came before there was a model.
        penalty: the fit minimised the mean log-loss plus half of this times the squared weights of scaled
            columns.
        held_out: an entry for each order that was tried.
        interactions: the sets of columns whose products help, best first.
        curved: the numeric columns whose own effect is not a straight line, best first.
        model: the terms and their coefficients.
        classifier: on categorical columns, a distribution for each class that gives the same probabilities.
        reason: the limit that left it without a model.
    """

    _WORDING = "oracle.studies.fit.findings"

    name: str
    space: Space
    classes: tuple[str, ...]
    rows: BigInt
    order: int | None = None
    penalty: float | None = None
    held_out: tuple[OrderTrial, ...] = ()
    interactions: tuple[Gain, ...] = ()
    curved: tuple[Gain, ...] = ()
    model: FittedModel | None = None
    classifier: LogLinearClassifier | None = field(default=None, compare=False)
    reason: str | None = None
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Fit of {self.name!r}: {self.status}, order {self.order}>"

    @property
    def status(self) -> str:
        """Either "fitted" or, if there is no model, "undecided"."""
        return Status.UNDECIDED if self.model is None else FITTED

    @property
    def terms(self) -> dict[str, tuple[float, ...]]:
        """Each term by its name, with its coefficient in the log-odds of each class but the first."""
        model = self.scorer().model
        return dict(zip(model.names(self.space), (term.coefficients for term in model.terms), strict=True))

    def predict_proba(self, rows: Iterable[Any]) -> Floats:
        """Return P(class | x), with a column for each class. `rows` are anything that `from_rows` takes."""
        space, points, faults = Encoder(self.space).encode(*cells_for(self.space, rows))
        refuse_faults(faults)
        probabilities = self.scorer().classify(space, points)[1]
        refuse_faults(dict.fromkeys(np.flatnonzero(np.isnan(probabilities[:, 0])).tolist(), TOO_FAR))
        return probabilities

    def predict(self, rows: Iterable[Any]) -> list[Any]:
        """Return the likeliest class of each row. `oracle.predict` also reads files and takes unseen levels."""
        labels = own_labels(self.space, self.classes)
        return [labels[best] for best in self.predict_proba(rows).argmax(axis=1)]

    def scorer(self) -> _Scorer:
        """Return what `oracle.predict` classifies encoded rows with."""
        if self.model is None:
            raise InputError(f"the fit of {self.name!r} cannot predict: it has no model, as {self.reason}")
        return _Scorer(self.model)


@dataclass(frozen=True)
class _Scorer:
    model: FittedModel
    scale = 1

    def classify(self, space: Space, points: Ints) -> tuple[Ints, Floats]:
        odds = self.model.log_odds(space, cells_of(space, points))
        lost = ~np.isfinite(odds).all(axis=1, keepdims=True)
        return odds.argmax(axis=1), np.where(lost, np.nan, np.exp(log_softmax(np.where(lost, 0, odds))))

    def why(self, space: Space, point: Ints, line: int) -> Why:
        model, cells = self.model, cells_of(space, point)
        [odds], [factors] = (
            model.log_odds(space, cells),
            model.factor_values(space, cells, range(len(model.factors))),
        )
        choice, rival = np.argsort(-odds, kind="stable")[:2].tolist()
        found = []
        for name, term in zip(model.names(space), model.terms, strict=True):
            value, weights = float(math.prod(factors[f] for f in term.factors)), (0, *term.coefficients)
            if lead := value * (weights[choice] - weights[rival]):
                found.append(Contribution(name, value, lead))
        found.sort(key=lambda part: -abs(part.lead))
        return Why(line, choice, rival, float(odds[choice] - odds[rival]), tuple(found), in_log_odds=True)


def _gain(found: Gain, scope: Scope) -> Gain:
    require_field(
        found.columns and {*found.columns} <= {*scope.space.variables}, "must name columns", "columns"
    )
    require_field(0 < found.gain < math.inf, "must be positive", "gain")
    return found


def _factor(factor: Factor, scope: Scope) -> Factor:
    levels = scope.space.all_columns[factor.column].levels
    is_level = factor.level in levels if levels else factor.level is None or NUMBER.fullmatch(factor.level)
    require_field(is_level, "must be one of the column's values", "level")
    require_field(
        factor.unit > 0 and math.isfinite(factor.unit + factor.origin + factor.fill),
        "must be positive and finite",
        "unit",
    )
    return factor


def _model(model: FittedModel, scope: Scope) -> FittedModel:
    width, terms = len(scope.classes) - 1, model.terms
    require_field(terms and width > 0, "must not be empty, and need two classes", "terms")
    for at, term in enumerate(terms):
        known = len(term.factors) <= HIGHEST_ORDER and all(0 <= f < len(model.factors) for f in term.factors)
        require_field(known, f"must be up to {HIGHEST_ORDER} indices of factors", f"terms[{at}].factors")
        whole = len(term.coefficients) == width and all(map(math.isfinite, term.coefficients))
        require_field(whole, "must be a number for each class but the first", f"terms[{at}].coefficients")
    products = [term.factors for term in terms if len(term.factors) > 1]
    size = len({own[:-1] for own in products}) * len({f for own in products for f in own}) * width
    require_field(size <= _MOST_WEIGHTS, "join too many factors to be held in memory", "terms")
    return model


def _fit(found: Fit, _: Scope) -> Fit:
    require_field((found.order is None) == (found.model is None), "goes with a model", "order")
    tried = found.order is None or {0, found.order} <= {entry.order for entry in found.held_out}
    require_field(tried, "must have entries for order 0 and for the model's", "held_out")
    return found


RULES.update({Gain: _gain, Factor: _factor, FittedModel: _model, Fit: _fit})
