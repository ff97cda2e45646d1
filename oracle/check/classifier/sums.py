"""Checks that a classifier's priors, and each class's distribution, sum to 1 within a tolerance."""

import math
from decimal import Decimal

import numpy as np

from oracle.answers.classifiers.base import Classifier
from oracle.answers.classifiers.blocks import (
    LISTED_CELLS,
    MOST_CELLS,
    axis_function,
    listed_cells,
    log_cell_sizes,
    log_irrelevant,
    log_multiplicities,
    orders,
    oversized_axes,
    split,
)
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.classifiers.numbers import UNIT_ROUNDOFF, exact_decimals, log_sum_exp
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.errors import ProofError
from oracle.concepts.space import Space
from oracle.concepts.terms import Terms

TOLERANCE = 1e-9
_LARGEST_FLOAT_SUM = 2.0**19
"""Beyond this, terms that cancel to a log-probability lose more than the tolerance in float64."""
_LARGEST_PARAMETER_SUM = 2.0**24
"""Without groups, constructed parameters stay below this. Any others are summed in exact decimals."""


def check_priors(model: Classifier) -> None:
    logs = model.log_priors.astype(float)
    if logs.shape != (len(model.classes),) or not (
        np.isfinite(logs).all() and abs(log_sum_exp(logs)) <= TOLERANCE
    ):
        raise ProofError("the priors are not a positive distribution")


def check_sums(model: LogLinearClassifier, running_sums: bool = False) -> None:
    """Check that each class's distribution sums to 1. `running_sums` allows for normalisers taken that way."""
    masses, omitted = log_masses(model)
    if not np.abs(masses).max() + omitted <= TOLERANCE + (_drift(model) if running_sums else 0):
        raise ProofError("a class distribution does not sum to 1")


def _drift(model: LogLinearClassifier) -> float:
    """Return what a running sum of the parameters may lose, where the cube was too large to list."""
    size = np.abs(model.parameters.astype(float)).sum(axis=1).max()
    exempt = model.space.listable or model.space.grouped or size > _LARGEST_PARAMETER_SUM
    return 0.0 if exempt else float(len(model.terms) * UNIT_ROUNDOFF * size)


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
                own[axis] += np.outer(column, axis_function(space, axis, j).astype(float))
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
