"""The check of a posterior, and of the mixed naive Bayes model that may come with it."""

import numpy as np

from oracle.answers.classifiers.base import row_blocks
from oracle.answers.classifiers.mixed import MixedNaiveBayes
from oracle.answers.classifiers.mixed_parts import column_ranges, linear_parts, log_odds_at
from oracle.answers.classifiers.numbers import UNIT_ROUNDOFF
from oracle.answers.classifiers.posterior import LEAST_LOG_ODDS, MOST_FLOOR, PosteriorClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.errors import InputError, ProofError
from oracle.check.classifier.sums import TOLERANCE, check_priors
from oracle.concepts.kinds import Concept
from oracle.concepts.table import Table

LOG_ODDS_TOLERANCE = 1e-5
"""How far the naive Bayes model's log-odds may be from the posterior's, anywhere in the columns' ranges."""


def check_posterior(concept: Concept, model: PosteriorClassifier, checked: Polynomial | None) -> None:
    """`checked` is a polynomial that separates the concept. Any positive multiple of it decides as it does."""
    if model.polynomial != checked:
        raise ProofError("the posterior is not that of the answer's polynomial")
    if not (model.scale.is_finite() and model.scale > 0):
        raise ProofError("the posterior's scale is not a positive number")
    if not 0 <= model.floor <= MOST_FLOOR:
        raise ProofError(f"the posterior's floor is not from 0 to {MOST_FLOOR}")
    if (naive := model.naive_bayes) is None:
        return
    if not isinstance(concept, Table) or model.order > 1:
        raise ProofError("a mixed naive Bayes model needs a table and a polynomial of degree at most 1")
    if (naive.space, naive.classes) != (model.space, model.classes):
        raise ProofError("the naive Bayes model is for other data")
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            _check_distributions(naive)
            error = _log_odds_error(concept, model, naive)
    except (ArithmeticError, InputError):
        raise ProofError("the naive Bayes model has numbers beyond the range of float64") from None
    if not error <= LOG_ODDS_TOLERANCE:
        raise ProofError(f"the naive Bayes model's log-odds may differ from the polynomial's by {error:.1g}")


def naive_bayes_decides(concept: Concept, model: PosteriorClassifier) -> bool:
    """Whether the checked naive Bayes model is sure to give each row the class that the polynomial gives it."""
    if model.naive_bayes is None or not isinstance(concept, Table) or len(model.classes) < 2:
        return True
    error = max(_log_odds_error(concept, model, model.naive_bayes), LEAST_LOG_ODDS)
    return all(
        np.sort(model.log_odds(block))[:, -2].max() < -2 * error
        for block in row_blocks(concept.values, len(model.classes))
    )


def _check_distributions(model: MixedNaiveBayes) -> None:
    layout, classes = model.layout, len(model.classes)
    arrays = (model.log_priors, model.log_probabilities, model.means, model.variances)
    shapes = [(classes,), (classes, layout.sizes.sum()), (classes, len(layout.numeric)), layout.numeric.shape]
    if [array.shape for array in arrays] != shapes:
        raise ProofError("the naive Bayes model needs a distribution for each class and column")
    if not all(array.dtype == np.float64 and np.isfinite(array).all() for array in arrays):
        raise ProofError("the naive Bayes model's parameters must be finite floats")
    check_priors(model)
    if np.abs(layout.log_totals(model.log_probabilities)).max(initial=0) > TOLERANCE:
        raise ProofError("a probability table does not sum to 1")
    if (model.variances <= 0).any():
        raise ProofError("a variance is not positive")


def _log_odds_error(table: Table, posterior: PosteriorClassifier, model: MixedNaiveBayes) -> float:
    """A bound for any two classes. Both log-odds are linear, so they are compared at the middle of the columns'
    ranges and then slope by slope, with no pass over the rows."""
    layout, logs = model.layout, model.log_probabilities
    lowest, highest = column_ranges(table, layout.numeric)
    middle = (lowest + highest) // 2
    reach, centre = layout.in_user_units(highest - middle), layout.in_user_units(middle)
    point, odds = log_odds_at(posterior, layout, middle)
    slopes, levels = linear_parts(posterior, layout)

    own_slopes = (model.means - model.means[0]) / model.variances
    own_levels = logs - np.repeat(logs[:, layout.starts], layout.sizes, axis=1)
    at_middle = np.ptp(model.joint(point)[0] - odds)
    along_numbers = np.ptp(own_slopes - slopes, axis=0) @ reach
    among_levels = np.maximum.reduceat(np.ptp(own_levels - levels, axis=0), layout.starts).sum()

    # Rounding: of each value as it becomes a float, and then of the sums that make a log-likelihood.
    values = np.ptp(own_slopes, axis=0) @ (np.abs(centre) + reach)
    distances = ((np.abs(model.means - centre) + reach) ** 2 / model.variances).sum(axis=1)
    others = np.maximum.reduceat(-logs, layout.starts, axis=1).sum(axis=1) - model.log_priors
    sums = (distances + others).max() + np.abs(np.log(model.variances)).sum()
    return float(at_middle + along_numbers + among_levels + UNIT_ROUNDOFF * (4 * values + 256 * sums))
