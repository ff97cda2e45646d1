"""The check of a log-linear classifier: its signs under a bound on rounding error, and its sums to 1e-9."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import reduce

import numpy as np

from oracle.arithmetic.integers import Floats, Ints, integers, largest
from oracle.check.classifier.tables import (
    check_distributions,
    distance_from_parameters,
    multiplied_out,
    plain_rounding,
)
from oracle.check.multiples import is_near_multiple
from oracle.check.polynomial import check_polynomial, check_terms
from oracle.classifier.base import Classifier
from oracle.classifier.blocks import (
    LISTED_CELLS,
    MOST_CELLS,
    axis_basis,
    listed_cells,
    log_cell_sizes,
    log_irrelevant,
    log_multiplicities,
    orders,
    oversized_axes,
    split,
)
from oracle.classifier.log_linear import LogLinearClassifier
from oracle.classifier.numbers import UNIT_ROUNDOFF, Reals, as_fractions, exact_decimals, log_sum_exp
from oracle.concept.kinds import Concept, without
from oracle.concept.space import Space
from oracle.concept.table import Table
from oracle.concept.terms import Terms, in_order
from oracle.concept.truth_table import TruthTable, point_text
from oracle.errors import ProofError
from oracle.limits import Budget
from oracle.proof.bases import from_sign_basis
from oracle.proof.polynomial import Polynomial

TOLERANCE = 1e-9
LARGEST_TERM = 10**290
_BLOCK_CELLS = 1 << 20
_LARGEST_FLOAT_SUM = 2.0**19
"""Beyond this, terms that cancel to a log-probability lose more than the tolerance in float64."""
_LARGEST_PARAMETER_SUM = 2.0**24
"""Without groups, constructed parameters stay below this. Any others are summed in exact decimals."""


def check_classifier(
    concept: Concept, model: LogLinearClassifier, budget: Budget, separator: Polynomial | None = None
) -> None:
    """Raise `ProofError` unless these are probability distributions that recognise the concept.

    A `separator` that has passed its own check can save checking a wide concept's points a second time.
    """
    check_priors(model)
    check_terms(model.space, model.terms)
    if largest(term_peaks(model.space, model.terms)) > LARGEST_TERM:
        raise ProofError("the classifier has a term whose values are too large to sum")
    if not model.space.finite:
        raise ProofError("a log-linear classifier cannot have numeric columns")
    if model.parameters.shape != (len(model.classes), len(model.terms)) or list(model.terms[:1]) != [()]:
        raise ProofError("the classifier needs a parameter for each class and term, the empty term first")
    if (
        model.parameters.dtype != model.log_priors.dtype
        or not np.isfinite(model.parameters.astype(float)).all()
    ):
        raise ProofError("the classifier's parameters must be finite numbers of the same kind as its priors")
    masses, omitted = log_masses(model)
    if not np.abs(masses).max() + omitted <= TOLERANCE + _drift(model):
        raise ProofError("a class distribution does not sum to 1")
    if model.tables:
        _check_with_tables(concept, model, budget)
    else:
        check_decisions(concept, model, budget, separator=separator)


def _drift(model: LogLinearClassifier) -> float:
    """What a running sum of the parameters may lose. Release 1 took its normalisers so, off the listed cube."""
    size = np.abs(model.parameters.astype(float)).sum(axis=1).max()
    exempt = model.space.listable or model.space.grouped or size > _LARGEST_PARAMETER_SUM
    return 0.0 if exempt else float(len(model.terms) * UNIT_ROUNDOFF * size)


def check_priors(model: Classifier) -> None:
    logs = model.log_priors.astype(float)
    if logs.shape != (len(model.classes),) or not (
        np.isfinite(logs).all() and abs(log_sum_exp(logs)) <= TOLERANCE
    ):
        raise ProofError("the priors are not a positive distribution")


def term_peaks(space: Space, terms: Terms) -> Ints:
    """The largest magnitude of each term."""
    if not space.grouped:
        return np.ones(len(terms), np.int64)
    return np.asarray(space.design(np.array([space.sizes], np.int64) - 1, terms)[0])


def cancels(model: LogLinearClassifier) -> bool:
    """Whether terms on counts are too large for float64 to give the probabilities to within the tolerance."""
    if not model.space.grouped:
        return False
    sizes = np.abs(model.parameters.astype(float)) @ term_peaks(model.space, model.terms).astype(float)
    return bool(sizes.max() > _LARGEST_FLOAT_SUM)


def rounding_error(model: LogLinearClassifier) -> float:
    """A bound on the error of any log-odds summed in float64, in any order or by a fast transform."""
    if model.high_precision:
        return 0.0
    sizes = np.abs(model.parameters) @ term_peaks(model.space, model.terms).astype(float) - model.log_priors
    return float(4 * (len(model.terms) + 256) * UNIT_ROUNDOFF * sizes.max())


def check_decisions(
    concept: Concept,
    model: LogLinearClassifier,
    budget: Budget,
    spare: float = 0.0,
    separator: Polynomial | None = None,
) -> None:
    """The true class must lead by more than rounding can account for, with so much to spare."""
    error = rounding_error(model) + spare
    if isinstance(concept, TruthTable) and not model.high_precision:
        negative, positive = model.on_cube()
        odds = positive - negative + (model.log_priors[1] - model.log_priors[0])
        wrong = np.flatnonzero((odds * concept.labels <= error) & (concept.labels != 0))
        if len(wrong):
            raise ProofError(f"the classifier gets {point_text(int(wrong[0]), len(concept.variables))} wrong")
        return
    if isinstance(concept, Table) and isinstance(concept.values, np.ndarray) and not model.high_precision:
        # A lead of twice the error in float64 is a true lead of the error, so few rows need an exact check.
        clear = _leads(concept, model, budget) > 2 * error
        if clear.all():
            return
        concept = without(concept, concept.lines[clear].tolist())
    if len(model.classes) == 1:
        return
    polynomial, margin = _log_odds(model, model.terms, model.parameters, error)
    if model.space.boolean:
        polynomial = from_sign_basis(polynomial, len(model.space.variables))
        if separator is not None and is_near_multiple(polynomial, dict(separator.items()), margin):
            return
    try:
        check_polynomial(concept, model.space, polynomial, budget, margin)
    except ProofError as fault:
        raise ProofError(f"the classifier does not recognise the concept: as log-odds, {fault}") from None


def _log_odds(model: LogLinearClassifier, terms: Terms, logs: Reals, lead: float) -> tuple[Polynomial, int]:
    """The log-odds of these log-likelihoods, and a lead, both scaled to integers. Floats are rationals too."""
    scores = as_fractions(logs)
    scores[:, 0] += as_fractions(model.log_priors)
    scale = math.lcm(*(value.denominator for value in scores.ravel()))
    weights = integers([int(value * scale) for value in row] for row in scores - scores[0])
    return Polynomial(terms, weights[1] if len(weights) == 2 else weights), math.floor(Fraction(lead) * scale)


def _leads(table: Table, model: LogLinearClassifier, budget: Budget) -> Floats:
    """Each row's log-odds against its best rival, in float64. A term is the AND of some indicators."""
    axes, levels = np.array(model.space.factors, np.int64).reshape(-1, 2).T
    always, order = len(axes), max(1, model.order)
    factors = np.array([(*term, *[always] * (order - len(term))) for term in model.terms]).T
    leads, step = [], 1 + _BLOCK_CELLS // (len(model.terms) + always)
    for start in range(0, len(table.labels), step):
        budget.check()
        values, labels = table.values[start : start + step], table.labels[start : start + step]
        indicators = np.vstack([values.T[axes] == levels[:, None], np.ones(len(values), bool)])
        design = reduce(np.logical_and, (indicators[row] for row in factors))
        joint = model.parameters @ design.astype(float) + model.log_priors[:, None]
        own = joint[labels, np.arange(len(labels))]
        joint[labels, np.arange(len(labels))] = -np.inf
        leads.append(own - joint.max(axis=0))
    return np.concatenate(leads)


def log_masses(model: LogLinearClassifier) -> tuple[Floats, float]:
    """log Σ_x P(x | class) for each class, and a bound on the share of any of these sums that was left out."""
    space, parameters = model.space, model.parameters.astype(float)
    pinned, omitted = _negligible_values(space, model.terms, parameters)
    huge = not space.grouped and np.abs(parameters).sum(axis=1).max() > _LARGEST_PARAMETER_SUM
    if huge and max(listed_cells(space, model.terms, pinned), default=0) > LISTED_CELLS:
        raise ProofError("the classifier's parameters are too large to sum over so many points")
    if exact := huge or cancels(model):
        parameters = np.array([[Decimal(x) for x in row] for row in model.parameters.tolist()])
    with exact_decimals():
        constants, blocks = split(space, model.terms, parameters, pinned)
        logs = []
        for block in blocks:
            values = block.values
            if exact:
                constants = constants + values.max(axis=1)
                values = (values - values.max(axis=1, keepdims=True)).astype(float)
            logs.append(log_sum_exp(values + log_cell_sizes(space, block.axes)))
    unlisted = log_irrelevant(space) + sum(log_multiplicities(space, a)[value] for a, value in pinned.items())
    return np.array([math.fsum(row) for row in np.transpose([constants, *logs])]) + unlisted, omitted


def _negligible_values(space: Space, terms: Terms, parameters: Floats) -> tuple[dict[int, int], float]:
    """Axes of oversized components on which one value holds all but a provably tiny share of the mass.

    Moving an axis off its best value changes the log-probability by its own terms' loss, plus at most
    twice the magnitudes of the terms that it shares. The product of (1 + share) over the axes bounds the rest.
    """
    if space.listable:
        return {}, 0.0
    own = {
        axis: np.tile(log_multiplicities(space, axis), (len(parameters), 1))
        for axis in oversized_axes(space, terms)
    }
    swing = {axis: np.zeros(len(parameters)) for axis in own}
    for term, column, peak in zip(terms, parameters.T, term_peaks(space, terms).astype(float), strict=True):
        for axis, j in (shape := orders(space, term)).items():
            if axis in own:
                swing[axis] += 32 * UNIT_ROUNDOFF * peak * np.abs(column)  # large terms may cancel
            if axis in own and len(shape) == 1:
                own[axis] += np.outer(column, axis_basis(space, axis, j)[:, j].astype(float))
            elif axis in own:
                swing[axis] += 2 * peak * np.abs(column)
    pinned, growth = {}, 0.0
    for axis, logs in own.items():
        best = int(logs[0].argmax())
        log_share = (log_sum_exp(np.delete(logs, best, axis=1)) - logs[:, best] + swing[axis]).max()
        if log_share < -35:
            pinned[axis], growth = best, growth + math.exp(log_share)
    if max(listed_cells(space, terms, pinned), default=0) > MOST_CELLS:
        raise ProofError("the classifier's distributions are too large to sum, and not concentrated")
    return pinned, math.expm1(growth)


def _check_with_tables(concept: Concept, model: LogLinearClassifier, budget: Budget) -> None:
    """The parameters and the tables must each decide rightly. Nearly always one pass shows both."""
    tolerance = 2 * TOLERANCE + rounding_error(model)
    check_distributions(model, tolerance)
    tables, plain = multiplied_out(model), 2 * plain_rounding(model)
    if (distance := distance_from_parameters(model, tables)) > tolerance:
        raise ProofError("the probability tables do not multiply out to the classifier")
    try:
        check_decisions(concept, model, budget, spare=2 * distance + plain)
    except ProofError:
        check_decisions(concept, model, budget)
        terms = Terms(in_order(tables[0]))
        logs = np.array([[own[term] for term in terms] for own in tables], object)
        odds, margin = _log_odds(model, terms, logs, plain)
        try:
            check_polynomial(concept, model.space.ungrouped, odds, budget, margin)
        except ProofError as fault:
            raise ProofError(
                f"the probability tables do not recognise the concept: as log-odds, {fault}"
            ) from None
